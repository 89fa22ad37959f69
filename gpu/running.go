package gpu

import (
	"cmp"
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Running implements pipeline.Device.
func (d *Device) Running(ctx context.Context, r pipeline.Running) (*memory.Column, error) {
	j := d.newJob(ctx, "window")
	defer j.close()
	out, err := r.Result(d.pool.Reserve(j.name))
	if err != nil {
		return nil, err
	}
	segments, factors := cmp.Or(r.Segments, &memory.Column{}), cmp.Or(r.Factors, &memory.Column{})
	const totalBytes = 24
	span := 32 * max(ceilDiv(out.Len, int64(d.info.Multiprocessors)*64*32), 16)
	warps := ceilDiv(out.Len, span)
	args := anyColumn(r.Values, anyColumn(segments, anyColumn(factors,
		address(out.Data), address(out.Valid), uint64(out.Storage), out.Range.Lo.Lo, uint64(out.Range.Lo.Hi), uint64(r.Reduce), flag(r.Backward),
		uint64(out.Len), uint64(span), uint64(warps), address(j.alloc(totalBytes*warps)))...)...)
	j.expect("running", load{bytes: r.Values.Data.Size() + out.Data.Size()})
	if warps > 1 {
		j.launch(runningKernels, "span_totals", 32*warps, args...)
		j.launch(runningKernels, "carry_totals", 32, args...)
	}
	if j.launch(runningKernels, "running", 32*warps, args...); j.err != nil {
		out.Release()
		return nil, j.err
	}
	return out, nil
}
