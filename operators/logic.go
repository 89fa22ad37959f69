package operators

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// This file is SQL's three-valued logic, which devices know nothing of.

// truth is true where the BOOLEAN d is true, and false where it is false or NULL.
func (f *flow) truth(d datum) pipeline.Value { return f.And(d.valid, f.Convert(d.v, functions.Bool)) }

// falsity is true where the BOOLEAN d is false.
func (f *flow) falsity(d datum) pipeline.Value {
	return f.And(d.valid, f.Not(f.Convert(d.v, functions.Bool)))
}

func sameDictionary(a, b datum) bool {
	return a.dict != nil && b.dict != nil && a.dict.Data == b.dict.Data
}

func (f *flow) compare(op string, x, y datum) datum {
	if x.valid == pipeline.False || y.valid == pipeline.False {
		if op == plan.OpSame {
			return datum{v: f.Not(f.Or(x.valid, y.valid)), valid: pipeline.True}
		}
		return datum{v: pipeline.False, valid: pipeline.False}
	}
	if !sameDictionary(x, y) { // codes into one dictionary compare as their strings do
		x, y = f.decode(x), f.decode(y)
	}
	out := datum{valid: f.And(x.valid, y.valid)}
	switch op {
	case plan.OpEq:
		out.v = f.Compare(pipeline.Eq, x.v, y.v)
	case plan.OpNe:
		out.v = f.Compare(pipeline.Ne, x.v, y.v)
	case plan.OpLt:
		out.v = f.Compare(pipeline.Lt, x.v, y.v)
	case plan.OpLe:
		out.v = f.Compare(pipeline.Le, x.v, y.v)
	case plan.OpGt:
		out.v = f.Compare(pipeline.Lt, y.v, x.v)
	case plan.OpGe:
		out.v = f.Compare(pipeline.Le, y.v, x.v)
	case plan.OpSame:
		equal := f.And(out.valid, f.Compare(pipeline.Eq, x.v, y.v))
		out = datum{v: f.Or(equal, f.Not(f.Or(x.valid, y.valid))), valid: pipeline.True}
	}
	return out
}

// connect lowers AND and OR. One false term decides an AND and one true term an OR; later terms do not see that row.
func (f *flow) connect(e *plan.Expr, guard pipeline.Value) datum {
	decides := f.truth
	if e.Name == plan.OpAnd {
		decides = f.falsity
	}
	decided, allValid, all := pipeline.False, pipeline.True, pipeline.True
	for _, a := range e.Args {
		d := f.typed(f.eval(a, f.And(guard, f.Not(decided))), e.Type)
		decided, allValid, all = f.Or(decided, decides(d)), f.And(allValid, d.valid), f.And(all, d.v)
	}
	if e.Name == plan.OpAnd {
		return datum{v: all, valid: f.Or(decided, allValid)}
	}
	return datum{v: decided, valid: f.Or(decided, allValid)}
}

func (f *flow) in(e *plan.Expr, guard pipeline.Value) datum {
	x := f.eval(e.Args[0], guard)
	if list := f.runner.sorted(e); list.values != nil {
		return f.search(x, e.Args[0].Type, list)
	}
	found, allValid := pipeline.False, pipeline.True
	for _, a := range e.Args[1:] {
		item := f.eval(a, guard)
		found = f.Or(found, f.And(item.valid, f.compare(plan.OpEq, x, item).v))
		allValid = f.And(allValid, item.valid)
	}
	return datum{v: found, valid: f.And(x.valid, f.Or(found, allValid))}
}

// branch is a result and the rows that take it, unless they took an earlier one.
type branch struct {
	when pipeline.Value
	then datum
}

func (f *flow) choose(e *plan.Expr, guard pipeline.Value) datum {
	var branches []branch
	last := len(e.Args) - 1
	for i := 0; i < last; i += 2 {
		when := f.truth(f.eval(e.Args[i], guard))
		branches = append(branches, branch{when, f.eval(e.Args[i+1], f.And(guard, when))})
		guard = f.And(guard, f.Not(when))
	}
	return f.typed(f.pick(branches, f.eval(e.Args[last], guard)), e.Type)
}

func (f *flow) coalesce(e *plan.Expr, guard pipeline.Value) datum {
	var branches []branch
	last := len(e.Args) - 1
	for _, a := range e.Args[:last] {
		d := f.eval(a, guard)
		when := d.valid
		d.valid = pipeline.True
		branches = append(branches, branch{when, d})
		guard = f.And(guard, f.Not(when))
	}
	return f.typed(f.pick(branches, f.eval(e.Args[last], guard)), e.Type)
}

func (f *flow) pick(branches []branch, out datum) datum {
	for _, b := range slices.Backward(branches) {
		valid := f.Select(b.when, b.then.valid, out.valid)
		switch {
		case b.then.valid == pipeline.False: // a NULL has no value to select, and must not widen the range
		case out.valid == pipeline.False:
			out = b.then
		default:
			if !sameDictionary(b.then, out) {
				b.then, out = f.decode(b.then), f.decode(out)
			}
			out.v = f.Select(b.when, b.then.v, out.v)
		}
		out.valid = valid
	}
	return out
}
