package operators

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

var arithmetic = map[string]struct {
	op     pipeline.Op
	result string
}{
	plan.OpAdd: {pipeline.Add, "the sum"},
	plan.OpSub: {pipeline.Sub, "the difference"},
	plan.OpMul: {pipeline.Mul, "the product"},
	plan.OpDiv: {pipeline.Div, "the quotient"},
	plan.OpQuo: {pipeline.Div, "the quotient"},
	plan.OpRem: {pipeline.Rem, "the remainder"},
}

// outOfRange blames e for a value that its type cannot hold, in the rows that reach it and are not NULL.
func (f *flow) outOfRange(e *plan.Expr, what string, guard, valid pipeline.Value) pipeline.Blame {
	return pipeline.Blame{Guard: f.And(guard, valid), Fault: overflowMessage(what, e.Type), Pos: e.Pos}
}

func overflowMessage(what string, t plan.Type) string {
	message := "overflow: " + what + " is out of range for " + t.String()
	if t.IsNumber() {
		message += "; cast to a wider type"
	}
	return message
}

func (f *flow) arithmetic(e *plan.Expr, guard pipeline.Value) datum {
	x, y := f.eval(e.Args[0], guard), f.eval(e.Args[1], guard)
	valid, how := f.And(x.valid, y.valid), arithmetic[e.Name]
	if valid == pipeline.False {
		return f.null(e.Type)
	}
	if e.Type.IsFloat() {
		return datum{v: f.rounded(f.Arithmetic(how.op, x.v, y.v, pipeline.Blame{}), e.Type), valid: valid}
	}
	if (how.op == pipeline.Div || how.op == pipeline.Rem) && f.Range(y.v).Has(wide.Int{}) {
		nonzero := f.Compare(pipeline.Ne, y.v, f.Int(0))
		valid, y.v = f.And(valid, nonzero), f.Select(nonzero, y.v, f.Int(1))
	}
	why := f.outOfRange(e, how.result, guard, valid)
	return datum{v: f.Check(f.Arithmetic(how.op, x.v, y.v, why), e.Type.Range(), why), valid: valid}
}

// cast lowers the casts that range analysis can see through, and leaves the rest to package functions.
func (f *flow) cast(e *plan.Expr, guard pipeline.Value) datum {
	from, to := e.Args[0].Type, e.Type
	exact := from.IsExact() && to.IsExact() || from.Kind == plan.Bool && to.IsInteger()
	switch {
	case from.Kind == plan.Null:
		f.eval(e.Args[0], guard) // it may be a call of error()
		return f.null(to)
	case from == to || from.Kind == plan.Float32 && to.Kind == plan.Float64:
		return f.eval(e.Args[0], guard)
	case !exact && (from.Kind != plan.Float64 || to.Kind != plan.Float32):
		return f.expand(e, guard)
	}
	d := f.eval(e.Args[0], guard)
	why := f.outOfRange(e, "a value of type "+from.String(), guard, d.valid)
	if exact {
		d.v = f.Check(f.rescale(d.v, int(to.Scale)-int(from.Scale), why), to.Range(), why)
		return d
	}
	rounded := f.Round32(d.v)
	infinite := f.Or(f.Compare(pipeline.Eq, rounded, f.Float(math.Inf(1))), f.Compare(pipeline.Eq, rounded, f.Float(math.Inf(-1))))
	f.Fail(f.And(infinite, f.Compare(pipeline.Ne, rounded, d.v)), why)
	d.v = rounded
	return d
}

// rescale multiplies v by 10^digits, rounding halves away from zero.
func (f *flow) rescale(v pipeline.Value, digits int, why pipeline.Blame) pipeline.Value {
	if digits >= 0 {
		return f.Arithmetic(pipeline.Mul, v, f.Exact(wide.Pow10(digits)), why)
	}
	half := wide.Pow10(-digits - 1).Mul(wide.From(5))
	nudge := f.Exact(half)
	if f.Range(v).Lo.Hi < 0 {
		nudge = f.Select(f.Compare(pipeline.Lt, v, f.Int(0)), f.Exact(half.Neg()), nudge)
	}
	return f.Arithmetic(pipeline.Div, f.Arithmetic(pipeline.Add, v, nudge, why), f.Exact(wide.Pow10(-digits)), why)
}
