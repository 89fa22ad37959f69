package cpu

import (
	"unsafe"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func (l *level) rowNumbers(out []int64) {
	w := l.window()
	l.add(func(n int) {
		base, offsets := w.rows(n)
		for i := range out[:n] {
			out[i] = base + offsetOf(offsets, i)
		}
	})
}

// operand is the Int v where it already lies: in its column if it is only loaded, and otherwise in a vector.
func (l *level) operand(v pipeline.Value) (testable, window) {
	if s := l.step(v); s.Op == pipeline.Load {
		if column, ok := integersIn(s.Column).(testable); ok {
			return column, l.window()
		}
	}
	return narrow[int64](l.value(v).Ints), window{}
}

func (l *level) load(s *pipeline.Step, out *vector) {
	w, c := l.window(), s.Column
	switch {
	case s.Class == functions.Int:
		column := integersIn(c)
		l.add(func(n int) {
			base, offsets := w.rows(n)
			column.load(out.Ints[:n], base, offsets, 1, 0)
		})
	case s.Class == functions.Bool:
		l.add(loader(out.Bools, c, w))
	case s.Class == functions.Wide:
		l.add(loader(out.Wides, c, w))
	case c.Storage == memory.F64:
		l.add(loader(out.Floats, c, w))
	case c.Storage == memory.Refs:
		l.add(loader(out.Strs, c, w))
	case c.Storage == memory.F32:
		column := memory.View[float32](c.Data)
		l.add(func(n int) {
			base, offsets := w.rows(n)
			for i := range n {
				out.Floats[i] = float64(column[base+offsetOf(offsets, i)])
			}
		})
	default:
		column := stringsIn(c)
		l.add(func(n int) {
			base, offsets := w.rows(n)
			column.load(out.Strs[:n], base, offsets)
		})
	}
}

// loader reads a column that is stored as its vector is.
func loader[T any](out []T, c *memory.Column, w window) func(int) {
	column := memory.View[T](c.Data)
	return func(n int) {
		if base, offsets := w.rows(n); offsets == nil {
			copy(out[:n], column[base:])
		} else {
			pick(out, column[base:], offsets)
		}
	}
}

func (l *level) gather(s *pipeline.Step, out *vector) {
	rows, c := l.value(s.Args[0]).Ints, s.Column
	switch {
	case s.Class == functions.Int:
		column := integersIn(c)
		l.add(func(n int) { column.gather(out.Ints[:n], rows, s.Range.Lo.Int64()) })
	case s.Class == functions.Bool:
		l.add(gatherer(out.Bools, c, rows, false))
	case s.Class == functions.Wide:
		l.add(gatherer(out.Wides, c, rows, s.Range.Lo))
	case c.Storage == memory.F64:
		l.add(gatherer(out.Floats, c, rows, 0))
	case c.Storage == memory.Refs:
		l.add(gatherer(out.Strs, c, rows, ""))
	case c.Storage == memory.F32:
		singles := make([]float32, l.size)
		l.add(gatherer(singles, c, rows, 0))
		l.add(func(n int) {
			for i, v := range singles[:n] {
				out.Floats[i] = float64(v)
			}
		})
	default:
		column := stringsIn(c)
		l.add(func(n int) { column.gather(out.Strs[:n], rows) })
	}
}

func gatherer[T any](out []T, c *memory.Column, rows []int64, filler T) func(int) {
	column := memory.View[T](c.Data)
	return func(n int) {
		out, column := out[:n], column
		for i, row := range rows[:n] {
			if row >= 0 {
				out[i] = column[row]
			} else {
				out[i] = filler
			}
		}
	}
}

// contents is value, for a step that reads the bytes of a string.
func (l *level) contents(v pipeline.Value) *vector {
	const cachedRows = 1 << 14
	out, s := l.value(v), l.step(v)
	if out.Strs != nil && s.Column != nil && s.Column.Len > cachedRows && (s.Op == pipeline.Gather || s.Column.Storage == memory.Refs) {
		l.add(func(n int) { touchStrings(out.Strs[:n]) })
	}
	return out
}

// touchStrings brings scattered strings into the cache together. A loop that works on each would wait for them in turn.
//
//go:noinline
func touchStrings(strings []string) (touched byte) {
	for _, s := range strings {
		if len(s) > 0 {
			touched |= s[0] | s[len(s)-1]
		}
	}
	return touched
}

// stringColumn is a text or Refs column. Its methods are those of integers.
type stringColumn interface {
	load(out []string, base int64, offsets []int32)
	gather(out []string, rows []int64)
}

func stringsIn(c *memory.Column) stringColumn {
	if c.Storage == memory.Refs {
		return refs(memory.View[string](c.Data))
	}
	bytes := c.Text.Bytes()
	all := unsafe.String(unsafe.SliceData(bytes), len(bytes))
	if c.Storage == memory.Text32 {
		return &text[uint32]{memory.View[uint32](c.Data), all}
	}
	return &text[int64]{memory.View[int64](c.Data), all}
}

type text[T uint32 | int64] struct {
	starts []T
	bytes  string
}

func (c *text[T]) load(out []string, base int64, offsets []int32) {
	starts, bytes := c.starts[base:], c.bytes
	for i := range out {
		row := offsetOf(offsets, i)
		out[i] = bytes[starts[row]:starts[row+1]]
	}
}

func (c *text[T]) gather(out []string, rows []int64) {
	starts, bytes := c.starts, c.bytes
	for i, row := range rows[:len(out)] {
		if row >= 0 {
			out[i] = bytes[starts[row]:starts[row+1]]
		} else {
			out[i] = ""
		}
	}
}

type refs []string

func (c refs) load(out []string, base int64, offsets []int32) {
	for i := range out {
		out[i] = c[base+offsetOf(offsets, i)]
	}
}

func (c refs) gather(out []string, rows []int64) {
	for i, row := range rows[:len(out)] {
		if out[i] = ""; row >= 0 {
			out[i] = c[row]
		}
	}
}
