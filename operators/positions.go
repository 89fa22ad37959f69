package operators

import (
	"math/bits"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// This file is shorthand for the operators' own arithmetic on row numbers and totals, which cannot fail.

func (f *flow) plus(x, y pipeline.Value) pipeline.Value {
	return f.Arithmetic(pipeline.Add, x, y, pipeline.Blame{})
}

func (f *flow) minus(x, y pipeline.Value) pipeline.Value {
	return f.Arithmetic(pipeline.Sub, x, y, pipeline.Blame{})
}

func (f *flow) times(x, y pipeline.Value) pipeline.Value {
	return f.Arithmetic(pipeline.Mul, x, y, pipeline.Blame{})
}

func (f *flow) per(x, y pipeline.Value) pipeline.Value {
	return f.Arithmetic(pipeline.Div, x, y, pipeline.Blame{})
}

func (f *flow) below(x, y pipeline.Value) pipeline.Value  { return f.Compare(pipeline.Lt, x, y) }
func (f *flow) atMost(x, y pipeline.Value) pipeline.Value { return f.Compare(pipeline.Le, x, y) }

func (f *flow) clamp(x, lo, hi pipeline.Value) pipeline.Value {
	return f.Select(f.below(x, lo), lo, f.Select(f.below(hi, x), hi, x))
}

// firstNot is the first of so many rows, from lo on and hi at the latest, that is not before. Those that are must come first,
// and hi - lo is at most span.
func (f *flow) firstNot(rows, span int64, lo, hi pipeline.Value, before func(row pipeline.Value) pipeline.Value) pipeline.Value {
	// There are a few steps to spare, so that fewer sizes need a new kernel.
	for bit := (bits.Len64(uint64(min(span, rows))) + 2) / 3 * 3; bit > 0; bit-- {
		next := f.plus(lo, f.Int(1<<(bit-1)))
		passed := before(f.Confine(f.minus(next, f.Int(1)), wide.Between(0, rows-1)))
		lo = f.Select(f.And(f.atMost(next, hi), passed), next, lo)
	}
	return f.Confine(lo, wide.Between(0, rows))
}

// either is yes where cond is true, and otherwise no.
func (f *flow) either(cond pipeline.Value, yes, no datum) datum {
	return f.pick([]branch{{cond, yes}}, no)
}

func (f *flow) orZero(d datum) pipeline.Value { return f.Select(d.valid, f.Ordinal(d.v), f.Int(0)) }

func (f *flow) readAll(b *memory.Batch, row pipeline.Value) []datum {
	out := make([]datum, len(b.Columns))
	for i, c := range b.Columns {
		out[i] = f.read(c, row)
	}
	return out
}

var bitKernels = map[pipeline.Reduce]string{pipeline.BitAnd: "bit_and", pipeline.BitOr: "bit_or", pipeline.BitXor: "bit_xor"}

// reduced combines the totals of two stretches of rows, either of which is NULL if it has no values.
func (f *flow) reduced(how pipeline.Reduce, a, b datum) datum {
	both := a
	switch how {
	case pipeline.Sum:
		both.v = f.plus(a.v, b.v)
	case pipeline.Product:
		if f.Class(a.v) == functions.Float {
			both.v = f.times(a.v, b.v)
		} else {
			both.v = f.Call(functions.LowProduct, []pipeline.Value{a.v, b.v}, pipeline.True, wide.Range64, 0)
		}
	case pipeline.Min:
		both = f.either(f.compare(plan.OpLt, b, a).v, b, a)
	case pipeline.Max:
		both = f.either(f.compare(plan.OpGt, b, a).v, b, a)
	case pipeline.BitAnd, pipeline.BitOr, pipeline.BitXor:
		bounds, _ := pipeline.Running{Reduce: how, Values: &memory.Column{Range: f.Range(a.v).Union(f.Range(b.v))}}.Bounds()
		both.v = f.Call(functions.LookupKernel(bitKernels[how]+"_wide"), []pipeline.Value{a.v, b.v}, pipeline.True, bounds, 0)
	}
	return f.either(a.valid, f.either(b.valid, both, a), b)
}

// numberCell is never NULL.
func numberCell(lower func(*view) pipeline.Value) *cell {
	return &cell{lower: func(v *view) datum { return datum{v: lower(v), valid: pipeline.True} }}
}

// row is the number of the row in its sheet.
func (v *view) row() pipeline.Value { return v.plus(v.Row(), v.Int(v.sheet.starts[v.page])) }

// shifted is c plus a constant.
func shifted(c *cell, by int64) *cell {
	return numberCell(func(v *view) pipeline.Value { return v.plus(v.get(c).v, v.Int(by)) })
}

func exprCell(e *plan.Expr) *cell {
	return &cell{lower: func(v *view) datum { return v.eval(e, pipeline.True) }}
}

// integer brings one row of a column of Ints to the host.
func (r *Runner) integer(c *memory.Column, row int64) (int64, error) {
	words, width := make([]int64, 2), c.Storage.Width()
	err := r.Device.Read(memory.AsBytes(words)[:width], c.Data, row*width)
	if spare := 64 - 8*width; spare > 0 && c.Storage.Range().Lo.Hi < 0 {
		words[0] = words[0] << spare >> spare
	}
	return words[0], err
}
