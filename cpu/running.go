package cpu

import (
	"context"
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Running implements pipeline.Device.
func (d *Device) Running(ctx context.Context, r pipeline.Running) (*memory.Column, error) {
	out, err := r.Result(d.Pool().Reserve("window"))
	if err != nil {
		return nil, err
	}
	switch in := r.Values; out.Storage {
	case memory.I64:
		load := func(to []int64, from int64) { integersIn(in).load(to, from, nil, 1, 0) }
		err = running(ctx, d, r, out, load, map[pipeline.Reduce]func(a, b int64) int64{
			pipeline.Sum: func(a, b int64) int64 { return a + b }, pipeline.BitXor: func(a, b int64) int64 { return a ^ b },
			pipeline.Min: func(a, b int64) int64 { return min(a, b) }, pipeline.Max: func(a, b int64) int64 { return max(a, b) },
			pipeline.BitAnd: func(a, b int64) int64 { return a & b }, pipeline.BitOr: func(a, b int64) int64 { return a | b },
			pipeline.Product: func(a, b int64) int64 { return a * b },
		})
	case memory.I128:
		ops := choosing(wide.Int.Less)
		ops[pipeline.Sum] = wide.Int.Add
		ops[pipeline.BitAnd] = func(a, b int128) int128 { return int128{Lo: a.Lo & b.Lo, Hi: a.Hi & b.Hi} }
		ops[pipeline.BitOr] = func(a, b int128) int128 { return int128{Lo: a.Lo | b.Lo, Hi: a.Hi | b.Hi} }
		ops[pipeline.BitXor] = func(a, b int128) int128 { return int128{Lo: a.Lo ^ b.Lo, Hi: a.Hi ^ b.Hi} }
		err = running(ctx, d, r, out, byRow(in.Int), ops)
	case memory.F64:
		if r.Reduce == pipeline.Decayed {
			err = d.decayed(ctx, r, out)
			break
		}
		ops := choosing(func(a, b float64) bool { return a < b || math.IsNaN(b) && !math.IsNaN(a) })
		ops[pipeline.Sum] = func(a, b float64) float64 { return a + b }
		ops[pipeline.Product] = func(a, b float64) float64 { return a * b }
		err = running(ctx, d, r, out, byRow(in.Float), ops)
	default:
		load := byRow(func(row int64) ref { return refOf(in.Str(row)) })
		err = running(ctx, d, r, out, load, choosing(func(a, b ref) bool { return a.str() < b.str() }))
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// decayed runs over pairs, of which out gets the sums.
func (d *Device) decayed(ctx context.Context, r pipeline.Running, out *memory.Column) error {
	room, err := d.Pool().Reserve("window").Alloc(2 * out.Len * out.Storage.Width())
	if err != nil {
		return err
	}
	defer room.Release()
	load := byRow(func(row int64) pipeline.Decay {
		return pipeline.Decay{Sum: r.Values.Float(row), Factor: r.Factors.Float(row)}
	})
	ops := map[pipeline.Reduce]func(a, b pipeline.Decay) pipeline.Decay{pipeline.Decayed: pipeline.Decay.Then}
	if err := running(ctx, d, r, &memory.Column{Len: out.Len, Data: room}, load, ops); err != nil {
		return err
	}
	pairs, sums := memory.View[pipeline.Decay](room), memory.View[float64](out.Data)
	return d.eachChunk(ctx, out.Len, func(_ int, from, to int64) {
		for row := from; row < to; row++ {
			sums[row] = pairs[row].Sum
		}
	})
}

func byRow[T any](at func(int64) T) func([]T, int64) {
	return func(to []T, from int64) {
		for i := range to {
			to[i] = at(from + int64(i))
		}
	}
}

func choosing[T any](less func(a, b T) bool) map[pipeline.Reduce]func(a, b T) T {
	either := func(second bool, a, b T) T {
		if second {
			return b
		}
		return a
	}
	return map[pipeline.Reduce]func(a, b T) T{
		pipeline.Min: func(a, b T) T { return either(less(b, a), a, b) },
		pipeline.Max: func(a, b T) T { return either(less(a, b), a, b) },
	}
}

// runner reduces a column in place.
type runner[T any] struct {
	values   []T
	valid    []byte // nil if every row is
	combine  func(a, b T) T
	step     int64 // 1, or -1 backward
	segments integers
}

// stretch is a chunk's rows in the direction of the run: so many from first, of which the leading ones continue the
// segment of the chunk before.
type stretch struct{ first, rows, leading int64 }

// running reduces each chunk by itself, then carries totals from one to the next, and then adds those in.
func running[T any](
	ctx context.Context, d *Device, r pipeline.Running, out *memory.Column, load func([]T, int64), ops map[pipeline.Reduce]func(a, b T) T,
) error {
	ops[pipeline.First] = func(a, _ T) T { return a }
	u := runner[T]{values: memory.View[T](out.Data), valid: out.Valid.Bytes(), combine: ops[r.Reduce], step: 1}
	if r.Backward {
		u.step = -1
	}
	if r.Segments != nil {
		u.segments = integersIn(r.Segments)
	}
	stretches := make([]stretch, d.chunks(out.Len))
	err := d.eachChunk(ctx, out.Len, func(chunk int, from, to int64) {
		if load(u.values[from:to], from); u.valid != nil {
			copy(u.valid[from:to], r.Values.Valid.Bytes()[from:])
		}
		stretches[chunk] = u.alone(from, to)
	})
	if err != nil {
		return err
	}
	for i := range stretches {
		if r.Backward {
			i = len(stretches) - 1 - i
		}
		if s := stretches[i]; s.leading == s.rows {
			u.carry(s.first-u.step, s.first+(s.rows-1)*u.step)
		}
	}
	return d.eachChunk(ctx, out.Len, func(chunk int, _, _ int64) {
		s := stretches[chunk]
		for i := range min(s.leading, s.rows-1) {
			u.carry(s.first-u.step, s.first+i*u.step)
		}
	})
}

// carry adds the total at one row to that at a later one.
func (u *runner[T]) carry(from, to int64) {
	switch {
	case u.valid == nil || u.valid[from]&u.valid[to] != 0:
		u.values[to] = u.combine(u.values[from], u.values[to])
	case u.valid[from] != 0:
		u.values[to], u.valid[to] = u.values[from], 1
	}
}

func (u *runner[T]) alone(from, to int64) stretch {
	s := stretch{first: from, rows: to - from}
	if u.step < 0 {
		s.first = to - 1
	}
	// The segments of the chunk's rows, and of one more on each side.
	low, high := max(from-1, 0), min(to+1, int64(len(u.values)))
	var ids []int64
	if u.segments != nil {
		ids = make([]int64, high-low)
		u.segments.load(ids, low, nil, 1, 0)
	}
	before := s.first - u.step
	continues := before >= low && before < high
	for i, row := int64(0), s.first; i < s.rows; i, row = i+1, row+u.step {
		if ids != nil && (i > 0 || continues) && ids[row-low] != ids[row-u.step-low] {
			continues = false
		} else if i > 0 {
			u.carry(row-u.step, row)
		}
		s.leading += int64(one(continues))
	}
	return s
}
