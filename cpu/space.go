package cpu

import (
	"context"
	"sort"

	"github.com/gqe/gqe/memory"
)

// stretchUnit is the bytes that count as a row when threads share out a copy or a fill.
const stretchUnit = 128

// eachStretch calls do, in parallel, for consecutive ranges that cover so many bytes.
func (d *Device) eachStretch(ctx context.Context, bytes int64, do func(from, to int64)) error {
	return d.eachChunk(ctx, ceilDiv(bytes, stretchUnit), func(_ int, from, to int64) { do(from*stretchUnit, min(to*stretchUnit, bytes)) })
}

// Move implements memory.Space, with all threads.
func (d *Device) Move(moves []memory.Move) error {
	starts := make([]int64, len(moves)+1)
	for i, m := range moves {
		starts[i+1] = starts[i] + m.Src.Size()
	}
	return d.eachStretch(context.Background(), starts[len(moves)], func(from, to int64) {
		for i := sort.Search(len(moves), func(i int) bool { return starts[i+1] > from }); starts[i] < to; i++ {
			m, lo, hi := moves[i], max(from, starts[i])-starts[i], min(to, starts[i+1])-starts[i]
			copy(m.Dst.Bytes()[m.Offset+lo:m.Offset+hi], m.Src.Bytes()[lo:hi])
		}
	})
}

// Fill implements memory.Space, with all threads.
func (d *Device) Fill(dst *memory.Buffer, value byte) error {
	return d.eachStretch(context.Background(), dst.Size(), func(from, to int64) {
		part := dst.Slice(from, to-from)
		defer part.Release()
		_ = d.Space.Fill(part, value) // which cannot fail on the host
	})
}

// zeros is a new buffer, cleared in parallel.
func (d *Device) zeros(ctx context.Context, name string, bytes int64) (*memory.Buffer, error) {
	b, err := d.Pool().Reserve(name).Alloc(bytes)
	if err != nil {
		return nil, err
	}
	if err := d.eachStretch(ctx, bytes, func(from, to int64) { clear(b.Bytes()[from:to]) }); err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}
