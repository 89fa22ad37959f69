package gpu

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

var _ pipeline.Unpacker = (*Device)(nil)

var unpackKernels = []string{"values.cuh", "unpack.cu"}

// Unpack implements pipeline.Unpacker.
func (d *Device) Unpack(ctx context.Context, name string, c *memory.Column) (*memory.Column, error) {
	j := d.newJob(ctx, name)
	defer j.close()
	out, width := *c, c.Storage.Width()
	out.Data, out.Packing = j.alloc(c.Len*width), memory.Packing{}
	j.expect("unpack_blocks", load{bytes: c.Len * width})
	j.launch(unpackKernels, "unpack_blocks", 32*ceilDiv(c.Skip+c.Len, memory.PackedRows),
		address(c.Blocks), address(c.Data)-uint64(c.Origin*memory.PackedUnit), uint64(c.Skip), uint64(c.Len), address(out.Data), uint64(width))
	if j.err != nil {
		return nil, j.err
	}
	return out.Retain(), nil
}
