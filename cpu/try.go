package cpu

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// failuresOf is where a level holds, among its values, the second result of a Call that Tries.
func failuresOf(call pipeline.Value) pipeline.Value { return -call }

func (l *level) failed(s *pipeline.Step, out *vector) {
	key := failuresOf(s.Args[0])
	if l.holder(key) == nil {
		l.value(s.Args[0])
	}
	holder := l.holder(key)
	from := holder.values[key].Bools
	if holder == l {
		out.Bools = from
		return
	}
	path := l.path(holder)
	l.add(func(n int) { pick(out.Bools, from, path[:n]) })
}

// try runs a kernel, and gives the rows that fail the filler.
func try(s *pipeline.Step, c *functions.Call, failed []bool) error {
	if err := s.Kernel.Try(c, failed); err != nil {
		return err
	}
	fillWhere(c.Out.Bools, failed, false)
	fillWhere(c.Out.Ints, failed, s.Range.Lo.Int64())
	fillWhere(c.Out.Wides, failed, s.Range.Lo)
	fillWhere(c.Out.Floats, failed, 0)
	fillWhere(c.Out.Strs, failed, "")
	return nil
}

func fillWhere[T any](out []T, where []bool, filler T) {
	for i := range out {
		if where[i] {
			out[i] = filler
		}
	}
}
