package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// eval lowers e. A row for which guard is false does not reach e: it cannot fail there, and its value means nothing.
func (f *flow) eval(e *plan.Expr, guard pipeline.Value) datum {
	switch e.Kind {
	case plan.ExprColumn:
		return f.column(e.Column)
	case plan.ExprLiteral:
		return f.literal(e.Type, e.Value)
	}
	// What a CASE has computed for its condition serves its results too. Few look further up than this.
	const farthest = 16
	for wider, i := guard, 0; wider != pipeline.True && i < farthest; i++ {
		wider = f.Wider(wider)
		if d, ok := f.made[memoKey{expr: e, guard: wider, within: f.Trying()}]; ok {
			return d
		}
	}
	return f.memo(memoKey{expr: e, guard: guard, within: f.Trying()}, func() datum {
		if d, ok := f.onDictionary(e, guard); ok {
			return d
		}
		switch e.Kind {
		case plan.ExprCast:
			return f.cast(e, guard)
		case plan.ExprKernel:
			return f.kernel(e, guard)
		default:
			return f.call(e, guard)
		}
	})
}

// value is eval with any dictionary code replaced by its string.
func (f *flow) value(e *plan.Expr, guard pipeline.Value) datum { return f.decode(f.eval(e, guard)) }

func (f *flow) decode(d datum) datum {
	if d.dict == nil {
		return d
	}
	return datum{v: f.Read(d.dict, d.v), valid: d.valid}
}

// typed gives d the class of t.
func (f *flow) typed(d datum, t plan.Type) datum {
	if t.Kind == plan.Bool {
		d.v = f.Convert(d.v, functions.Bool)
	}
	return d
}

// canonical is d's value with one filler under every NULL, so that NULLs hash and compare alike.
func (f *flow) canonical(d datum) pipeline.Value {
	v := f.Ordinal(d.v)
	return f.Select(d.valid, v, f.Filler(v))
}

func (f *flow) null(t plan.Type) datum { return f.literal(t, plan.Value{Null: true}) }

func (f *flow) literal(t plan.Type, v plan.Value) datum {
	d := datum{valid: pipeline.True}
	if v.Null {
		d.valid, v = pipeline.False, plan.Value{}
	}
	switch {
	case t.HeldAsBytes():
		d.v = f.Str(v.Str)
	case t.IsFloat():
		d.v = f.Float(v.Float)
	default:
		d.v = f.Exact(v.Int)
	}
	return f.typed(d, t)
}

func (f *flow) call(e *plan.Expr, guard pipeline.Value) datum {
	switch e.Name {
	case plan.OpAdd, plan.OpSub, plan.OpMul, plan.OpDiv, plan.OpQuo, plan.OpRem:
		if !functions.ShiftsDate(e) {
			return f.arithmetic(e, guard)
		}
	case plan.OpEq, plan.OpNe, plan.OpLt, plan.OpLe, plan.OpGt, plan.OpGe, plan.OpSame:
		return f.compare(e.Name, f.eval(e.Args[0], guard), f.eval(e.Args[1], guard))
	case plan.OpAnd, plan.OpOr:
		return f.connect(e, guard)
	case plan.OpNot:
		x := f.typed(f.eval(e.Args[0], guard), e.Type)
		return datum{v: f.Not(x.v), valid: x.valid}
	case plan.OpIsNull:
		x := f.eval(e.Args[0], guard)
		f.Insist(x.v)
		return datum{v: f.Not(x.valid), valid: pipeline.True}
	case plan.OpIn:
		return f.in(e, guard)
	case plan.OpCase:
		return f.choose(e, guard)
	case plan.OpCoalesce:
		return f.coalesce(e, guard)
	case plan.OpFail:
		f.Fail(pipeline.True, pipeline.Blame{Guard: guard, Fault: e.Args[0].Value.Str, Pos: e.Pos})
		return f.null(e.Type)
	case plan.OpTry:
		var d datum
		failed := f.Try(func() { d = f.eval(e.Args[0], guard) })
		d.valid = f.And(d.valid, f.Not(failed))
		return d
	case plan.OpRandom:
		return f.random(e)
	case functions.UnlessInfinite:
		return f.unlessInfinite(e, guard)
	case functions.Retype:
		x := f.eval(e.Args[0], guard)
		x.v = f.Check(x.v, e.Type.Range(), f.outOfRange(e, "the result", guard, x.valid))
		return f.typed(x, e.Type)
	}
	return f.expand(e, guard)
}

func (f *flow) expand(e *plan.Expr, guard pipeline.Value) datum {
	expanded, _ := functions.Shortcut(e, func(arg *plan.Expr) wide.Range { return f.Range(f.eval(arg, guard).v) })
	if expanded == nil {
		expanded = functions.Expand(e)
	}
	if expanded == nil || expanded == e {
		f.fail(fault.At(fault.Internal, e.Pos, "internal error: nothing computes %s %s", e.Name, e.Type))
		return f.null(e.Type)
	}
	return f.eval(expanded, guard)
}

func (f *flow) kernel(e *plan.Expr, guard pipeline.Value) datum {
	args, valid := make([]pipeline.Value, len(e.Args)), pipeline.True
	for i, a := range e.Args {
		d := f.value(a, guard)
		args[i], valid = d.v, f.And(valid, d.valid)
	}
	v := f.Call(functions.LookupKernel(e.Name), args, f.And(guard, valid), e.Type.Range(), e.Pos)
	return f.typed(datum{v: f.rounded(v, e.Type), valid: valid}, e.Type)
}

// rounded keeps a FLOAT to the values that 32 bits hold.
func (f *flow) rounded(v pipeline.Value, t plan.Type) pipeline.Value {
	if t.Kind == plan.Float32 {
		return f.Round32(v)
	}
	return v
}
