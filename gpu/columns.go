package gpu

import (
	"context"
	"math/bits"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/memory"
)

// words is count 64-bit words, all set to value.
func (j *job) words(count int64, value uint64) *memory.Buffer {
	if value == 0 {
		return j.zeros(8 * count)
	}
	b := j.alloc(8 * count)
	j.expect("fill_words", load{bytes: 8 * count})
	j.each(columnKernels, "fill_words", count, address(b), uint64(count), value)
	return b
}

// gather is the Data of a fixed-width column in another order.
func (j *job) gather(c *memory.Column, order *memory.Buffer) *memory.Buffer {
	width := c.Storage.Width()
	to := j.alloc(c.Len * width)
	j.expect("gather", load{bytes: c.Len * (4 + 2*width)})
	j.each(columnKernels, "gather", c.Len, address(c.Data), address(to), uint64(width), address(order), uint64(c.Len))
	return to
}

// prefixSums replaces each of count int64 values by the sum of those before it.
func (j *job) prefixSums(values *memory.Buffer, count int64) {
	const segment = 1024
	segments := ceilDiv(count, segment)
	var totals *memory.Buffer
	if segments > 1 {
		totals = j.alloc(8 * segments)
		j.launch(columnKernels, "segment_totals", 32*segments, address(values), uint64(count), segment, address(totals))
		j.prefixSums(totals, segments)
	}
	j.launch(columnKernels, "prefix_sums", 32*segments, address(values), uint64(count), segment, address(totals))
}

// Pack implements pipeline.Device.
func (d *Device) Pack(ctx context.Context, c *memory.Column) (*memory.Column, error) {
	j := d.newJob(ctx, "strings")
	defer j.close()
	offsets := j.alloc(8 * (c.Len + 1))
	j.each(columnKernels, "string_lengths", c.Len+1, anyColumn(c, uint64(c.Len), address(offsets), 0, 0)...)
	j.prefixSums(offsets, c.Len+1)
	size := make([]int64, 1)
	j.do(func() error { return j.Read(memory.AsBytes(size), offsets, 8*c.Len) })
	text := j.alloc(size[0])
	team := min(int64(1)<<bits.Len64(uint64(size[0]/max(c.Len, 1)/8)), codegen.Threads)
	j.expect("copy_strings", load{bytes: 2*size[0] + 8*c.Len + c.Data.Size()})
	j.each(columnKernels, "copy_strings", c.Len*team, anyColumn(c, uint64(c.Len), address(offsets), address(text), uint64(team))...)
	if j.err != nil {
		return nil, j.err
	}
	return (&memory.Column{Storage: memory.Text64, Len: c.Len, Data: offsets, Text: text, Valid: c.Valid, Tight: true}).Retain(), nil
}
