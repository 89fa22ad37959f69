package gpu

import (
	"context"
	"math"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Index implements pipeline.Device.
func (d *Device) Index(ctx context.Context, x *pipeline.Index, keys *memory.Column) error {
	j := d.newJob(ctx, "join index")
	defer j.close()
	kernel, size, width := "index_direct", x.Keys.Size(), int64(4)
	if x.Layout == pipeline.Hashed {
		// Half full, or emptier while the table stays small enough for the cache.
		kernel, size, width = "index_hashed", min(max(2*x.Rows, min(8*x.Rows, 1<<19)), math.MaxUint32), 8
	}
	slots := j.zeros(size * width)
	var next, block *memory.Buffer
	if !keys.Unique {
		next, block = j.alloc(4*x.Rows), j.zeros(int64(controlSize))
	}
	j.each(indexKernels, kernel, x.Rows, anyColumn(keys,
		uint64(x.Rows), x.Keys.Lo.Lo, address(slots), uint64(size), flag(codegen.ExactTags(x)), address(next), address(block))...)
	unique := keys.Unique || j.outcome(block).rows == 0
	if j.err != nil {
		return j.err
	}
	if x.Slots, x.Unique = slots.Retain(), unique; !unique {
		x.Next = next.Retain()
	}
	if x.Layout == pipeline.Hashed && !codegen.ExactTags(x) {
		x.KeyColumn = keys.Retain()
	}
	return nil
}

// KeySet implements pipeline.Device.
func (d *Device) KeySet(ctx context.Context, s *pipeline.KeySet, keys *memory.Column) error {
	j := d.newJob(ctx, "join filter")
	defer j.close()
	bits := s.Bits
	if bits == nil {
		bits = j.zeros(8 * s.Words)
	}
	j.each(indexKernels, "key_set", keys.Len, anyColumn(keys,
		uint64(keys.Len), s.Keys.Lo.Lo, address(bits), uint64(s.Words), flag(s.Exact), 0, 0)...)
	if j.err == nil && s.Bits == nil {
		s.Bits = bits.Retain()
	}
	return j.err
}
