package cpu

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// level is the rows that have come a certain way, with their values and the loops that compute those. Its methods, but
// for run, are called while compiling: they add loops and return the vectors that these will fill.
type level struct {
	*worker
	parent *level
	// selected gives each row's position in the parent.
	selected []int32
	// whole says that the rows are just the root's, so that columns can be read without a selection.
	whole bool
	loops []func(n int)
	// values are those that this level holds, and paths its rows' positions in levels above the parent.
	values map[pipeline.Value]*vector
	paths  map[*level][]int32
}

func (l *level) child() *level {
	return &level{worker: l.worker, parent: l, selected: make([]int32, l.size), values: map[pipeline.Value]*vector{}}
}

func (l *level) add(loop func(n int)) { l.loops = append(l.loops, loop) }

// run computes the first n rows.
func (l *level) run(n int) {
	if n == 0 {
		return
	}
	for _, loop := range l.loops {
		if l.err != nil {
			return
		}
		loop(n)
	}
}

// runAndForget is run for a level whose new strings nothing above it uses.
func (l *level) runAndForget(n int) {
	mark := l.scratch.arenaMark
	l.run(n)
	l.scratch.arenaMark = mark
}

// runSubset runs a level that has n of its parent's rows, in their order and none twice.
func (l *level) runSubset(n, of int) {
	l.whole = l.parent.whole && n == of
	l.run(n)
}

// knownPath is path, or nil if that would need a new loop.
func (l *level) knownPath(to *level) []int32 {
	if l.parent == to {
		return l.selected
	}
	return l.paths[to]
}

// path gives each row's position in a level above.
func (l *level) path(to *level) []int32 {
	if known := l.knownPath(to); known != nil {
		return known
	}
	via := l.parent
	for via.knownPath(to) == nil {
		via = via.parent
	}
	first, second, out := l.path(via), via.knownPath(to), make([]int32, l.size)
	l.add(func(n int) { pick(out, second, first[:n]) })
	if l.paths == nil {
		l.paths = map[*level][]int32{}
	}
	l.paths[to] = out
	return out
}

// window is where a level's rows lie in the source.
type window struct {
	level   *level
	offsets []int32
}

func (l *level) window() window {
	if l == l.root {
		return window{level: l}
	}
	return window{l, l.path(l.root)}
}

// rows gives the first source row of the vector, and each row's offset from it unless they are consecutive. The zero
// window is that of a vector rather than a column.
func (w window) rows(n int) (base int64, offsets []int32) {
	switch {
	case w.level == nil:
		return 0, nil
	case w.level.whole:
		return w.level.base, nil
	}
	return w.level.base, w.offsets[:n]
}

func (l *level) step(v pipeline.Value) *pipeline.Step { return &l.p.Steps[v] }

// value is v for this level's rows.
func (l *level) value(v pipeline.Value) *vector {
	s := l.step(v)
	if s.Op == pipeline.Const {
		if l.constants[v] == nil {
			l.constants[v] = constant(s, l.size)
		}
		return l.constants[v]
	}
	if have := l.values[v]; have != nil {
		return have
	}
	out := newVector(s.Class, l.size)
	// Reading a narrow column again is no slower than picking from a vector.
	if holder := l.holder(v); holder != nil && s.Op != pipeline.Load {
		from, path := holder.values[v], l.path(holder)
		l.add(func(n int) { pickVector(out, from, path[:n]) })
	} else {
		l.compute(v, out)
	}
	l.values[v] = out
	return out
}

// holder is the nearest level that already has v, or nil.
func (l *level) holder(v pipeline.Value) *level {
	for l != nil && l.values[v] == nil {
		l = l.parent
	}
	return l
}

func (l *level) compute(v pipeline.Value, out *vector) {
	s := l.step(v)
	if sweep := l.sweepFor(s); sweep != nil {
		l.add(func(n int) { sweep(out.Bools[:n], l.base) })
		return
	}
	switch s.Op {
	case pipeline.Row:
		l.rowNumbers(out.Ints)
	case pipeline.Load:
		l.load(s, out)
	case pipeline.Gather:
		l.gather(s, out)
	case pipeline.Convert:
		l.convert(s, out)
	case pipeline.Check:
		l.check(s, out)
	case pipeline.Add, pipeline.Sub, pipeline.Mul, pipeline.Div, pipeline.Rem, pipeline.Round32:
		switch s.Class {
		case functions.Int:
			l.intArithmetic(s, out.Ints)
		case functions.Wide:
			l.wideArithmetic(s, out.Wides)
		default:
			l.floatArithmetic(s, out.Floats)
		}
	case pipeline.Eq, pipeline.Ne, pipeline.Lt, pipeline.Le:
		l.compare(s, out.Bools)
	case pipeline.And, pipeline.Or, pipeline.Not:
		l.logic(s, out.Bools)
	case pipeline.Select:
		l.choose(s, out)
	case pipeline.Hash:
		l.hash(s.Args, viewAs[uint64](out.Ints))
	case pipeline.Bucket:
		l.bucket(s, out.Ints)
	case pipeline.Call:
		l.call(v, out)
	case pipeline.Failed:
		l.failed(s, out)
	case pipeline.Contains:
		l.contains(s, out.Bools)
	default:
		panic("cpu: a step's value is used where it has none")
	}
}
