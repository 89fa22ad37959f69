package cpu

import (
	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/pipeline"
)

func (l *level) call(v pipeline.Value, out *vector) {
	s := l.step(v)
	var failed, failedOfGuarded []bool
	if s.Tries() {
		l.values[failuresOf(v)] = newVector(functions.Bool, l.size)
		failed, failedOfGuarded = l.values[failuresOf(v)].Bools, make([]bool, l.size)
	}
	if s.Guard == pipeline.True {
		l.callEveryRow(s, out, failed)
		return
	}
	guarded, results := l.where(s.Guard, s.Args...), newVector(s.Class, l.size)
	guarded.callEveryRow(s, results, failedOfGuarded)
	guarded.add(func(n int) {
		at := guarded.selected[:n]
		scatter(failed, failedOfGuarded, at)
		scatter(out.Bools, results.Bools, at)
		scatter(out.Ints, results.Ints, at)
		scatter(out.Wides, results.Wides, at)
		scatter(out.Floats, results.Floats, at)
		scatter(out.Strs, results.Strs, at)
	})
	guard := l.value(s.Guard).Bools
	l.add(func(n int) {
		fillers := head(out, n)
		clear(first(failed, n))
		clear(fillers.Bools)
		fill(fillers.Ints, s.Range.Lo.Int64())
		fill(fillers.Wides, s.Range.Lo)
		clear(fillers.Floats)
		clear(fillers.Strs)
		guarded.runSubset(simd.Select(guarded.selected, guard[:n]), n)
	})
}

// where is a side level for the rows that pass guard, which the caller selects and runs. The values that it will use are
// computed here, where other steps can share them, unless they are only read.
func (l *level) where(guard pipeline.Value, uses ...pipeline.Value) *level {
	l.value(guard)
	for _, v := range uses {
		if s := l.step(v); s.Op == pipeline.Gather {
			l.value(s.Args[0])
		} else if s.Op != pipeline.Load {
			l.value(v)
		}
	}
	return l.child()
}

// scatter undoes pick. It does nothing for the slices that a vector lacks.
func scatter[T any](out, from []T, at []int32) {
	for i, v := range first(from, len(at)) {
		out[at[i]] = v
	}
}

// callEveryRow takes failed only if the step Tries.
func (l *level) callEveryRow(s *pipeline.Step, out *vector, failed []bool) {
	args := make([]*vector, len(s.Args))
	for i, a := range s.Args {
		args[i] = l.contents(a)
	}
	c := &functions.Call{Args: make([]vector, len(args)), Alloc: l.scratch.alloc}
	l.add(func(n int) {
		for i, a := range args {
			c.Args[i] = head(a, n)
		}
		if c.Out = head(out, n); failed != nil {
			l.fail(fault.Place(try(s, c, failed[:n]), s.Pos))
		} else {
			l.fail(fault.Place(s.Kernel.CPU(c), s.Pos))
		}
	})
}
