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
		}, plainInts[r.Reduce])
	case memory.I128:
		ops := choosing(wide.Int.Less)
		ops[pipeline.Sum] = wide.Int.Add
		ops[pipeline.BitAnd] = func(a, b int128) int128 { return int128{Lo: a.Lo & b.Lo, Hi: a.Hi & b.Hi} }
		ops[pipeline.BitOr] = func(a, b int128) int128 { return int128{Lo: a.Lo | b.Lo, Hi: a.Hi | b.Hi} }
		ops[pipeline.BitXor] = func(a, b int128) int128 { return int128{Lo: a.Lo ^ b.Lo, Hi: a.Hi ^ b.Hi} }
		err = running(ctx, d, r, out, byRow(in.Int), ops, nil)
	case memory.F64:
		if r.Reduce == pipeline.Decayed {
			err = d.decayed(ctx, r, out)
			break
		}
		ops := choosing(func(a, b float64) bool { return a < b || math.IsNaN(b) && !math.IsNaN(a) })
		ops[pipeline.Sum] = func(a, b float64) float64 { return a + b }
		ops[pipeline.Product] = func(a, b float64) float64 { return a * b }
		load := byRow(in.Float)
		if in.Storage == memory.F64 {
			load = func(to []float64, from int64) { copy(to, memory.View[float64](in.Data)[from:]) }
		}
		err = running(ctx, d, r, out, load, ops, plainFloats[r.Reduce])
	default:
		load := byRow(func(row int64) ref { return refOf(in.Str(row)) })
		err = running(ctx, d, r, out, load, choosing(func(a, b ref) bool { return a.str() < b.str() }), nil)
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
	if err := running(ctx, d, r, &memory.Column{Len: out.Len, Data: room}, load, ops, nil); err != nil {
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
	plain    plainLoop[T] // nil unless there is one, and every row is valid
	step     int64        // 1, or -1 backward
	segments integers
}

// stretch is a chunk's rows in the direction of the run: so many from first, of which the leading ones continue the
// segment of the chunk before.
type stretch struct{ first, rows, leading int64 }

// running reduces each chunk by itself, then carries totals from one to the next, and then adds those in. plain may be nil.
func running[T any](
	ctx context.Context, d *Device, r pipeline.Running, out *memory.Column, load func([]T, int64), ops map[pipeline.Reduce]func(a, b T) T,
	plain plainLoop[T],
) error {
	if r.Reduce == pipeline.First {
		ops[r.Reduce], plain = func(a, _ T) T { return a }, plainFirst[T]
	}
	u := runner[T]{values: memory.View[T](out.Data), valid: out.Valid.Bytes(), combine: ops[r.Reduce], step: 1}
	if r.Backward {
		u.step = -1
	}
	if u.valid == nil {
		u.plain = plain
	}
	if r.Segments != nil {
		u.segments = integersIn(r.Segments)
	}
	stretches := make([]stretch, d.chunks(out.Len))
	err := d.eachChunk(ctx, out.Len, func(chunk int, from, to int64) {
		if u.valid != nil {
			copy(u.valid[from:to], r.Values.Valid.Bytes()[from:])
		}
		stretches[chunk] = u.alone(from, to, int64(d.vectorRows), load)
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
		rows := min(s.leading, s.rows-1)
		if rows > 0 && u.plain != nil {
			u.plain(u.values, s.first, rows, u.step, u.values[s.first-u.step], false)
			return
		}
		for i := range rows {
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

// alone loads and reduces a chunk, a vector at a time so that it is still in the cache.
func (u *runner[T]) alone(from, to, size int64, load func([]T, int64)) stretch {
	s := stretch{first: from, rows: to - from}
	if u.step < 0 {
		s.first = to - 1
	}
	ids := make([]int64, min(size, s.rows))
	// The segment of the row before. Without such a row, none of this chunk's continues one.
	var segment [1]int64
	before := s.first - u.step
	continues := before >= 0 && before < int64(len(u.values))
	if continues && u.segments != nil {
		u.segments.load(segment[:], before, nil, 1, 0)
	}
	var total T
	var seen bool
	for done := int64(0); done < s.rows; done += size {
		n := min(size, s.rows-done)
		base, i := from+done, int64(0)
		if u.step < 0 {
			base, i = to-done-n, n-1
		}
		values, valid := u.values[base:base+n], first(u.valid[min(base, int64(len(u.valid))):], int(n))
		if load(values, base); u.segments != nil {
			u.segments.load(ids[:n], base, nil, 1, 0)
		}
		for left := n; left > 0; {
			if ids[i] != segment[0] {
				segment[0], seen, continues = ids[i], false, false
			}
			rows := left
			if u.segments != nil {
				rows = sameFrom(ids[:n], i, u.step)
			}
			if total, seen = u.along(values, valid, i, rows, total, seen); continues {
				s.leading += rows
			}
			i, left = i+rows*u.step, left-rows
		}
	}
	return s
}

// along takes a total, if one has been seen, through so many rows from i on.
func (u *runner[T]) along(values []T, valid []byte, i, rows int64, total T, seen bool) (T, bool) {
	step, combine := u.step, u.combine
	for ; rows > 0 && !seen; i, rows = i+step, rows-1 {
		total, seen = values[i], len(valid) == 0 || valid[i] != 0
	}
	if u.plain != nil {
		return u.plain(values, i, rows, step, total, true), seen
	}
	for ; rows > 0; i, rows = i+step, rows-1 {
		if len(valid) == 0 || valid[i] != 0 {
			total = combine(total, values[i])
		} else {
			valid[i] = 1
		}
		values[i] = total
	}
	return total, seen
}

// sameFrom counts the ids from i on that equal it.
func sameFrom(ids []int64, i, step int64) int64 {
	id, end := ids[i], i+step
	for uint64(end) < uint64(len(ids)) && ids[end] == id {
		end += step
	}
	return (end - i) * step
}
