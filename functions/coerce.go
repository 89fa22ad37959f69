package functions

import (
	"cmp"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// isLiteral reports whether e is a constant other than NULL.
func isLiteral(e *plan.Expr) bool { return e.Kind == plan.ExprLiteral && !e.Value.Null }

// adapts reports whether e is a literal that takes type t when it meets it: a string, or an integer that t holds.
func adapts(e *plan.Expr, t plan.Type) bool {
	return isLiteral(e) && (e.Type.Kind == plan.String || e.Type.IsInteger() && t.IsInteger() && t.Range().Has(e.Value.Int))
}

// widens reports whether DuckDB casts from one type to another kind without being asked.
func widens(from plan.Type, to plan.Kind) bool {
	target := plan.Of(to)
	switch {
	case from.Kind == plan.Null || implicit[kindPair{from.Kind, to}]:
		return true
	case isListOf(to):
		return from.Kind == plan.List && (from.Element().Kind == to&^listBit || widens(from.Element(), to&^listBit))
	case from.IsInteger() && target.IsInteger():
		return from.Range().Within(target.Range())
	case from.IsExact():
		return to == plan.Decimal || target.IsFloat()
	}
	return from.Kind == plan.Float32 && to == plan.Float64 || from.Kind == plan.Date && to == plan.Timestamp
}

// castCost is DuckDB's price for passing e as a parameter of the given kind.
func castCost(e *plan.Expr, to plan.Kind) (cost int, ok bool) {
	target := typeFor(to)
	if to == anyKind || to == e.Type.Kind || target == e.Type {
		return 0, true
	}
	cost = cmp.Or(targetCosts[target.Kind], otherTargetCost)
	if isListOf(to) {
		cost += cmp.Or(targetCosts[to&^listBit], otherTargetCost)
	}
	switch {
	case to == plan.JSON && e.Type.IsNested():
		return cost, true
	case to == plan.Decimal || target.IsNested() || !adapts(e, target):
		return cost, widens(e.Type, to)
	case e.Type.Kind == plan.String:
		return 20, true
	}
	return cost - 90, true
}

// asDecimal is the decimal that stands for an exact type.
func asDecimal(t plan.Type) plan.Type {
	if t.Kind == plan.Decimal {
		return t
	}
	digits := 1
	for top := t.Range().Hi; digits < plan.MaxPrecision && !top.Less(wide.Pow10(digits)); {
		digits++
	}
	return plan.DecimalOf(digits, 0)
}

// coveringDigits are the digits before and after the point that hold every value of two exact types.
func coveringDigits(a, b plan.Type) (whole, scale int) {
	a, b = asDecimal(a), asDecimal(b)
	return int(max(a.Precision-a.Scale, b.Precision-b.Scale)), int(max(a.Scale, b.Scale))
}

func cappedDecimal(precision, scale int) plan.Type {
	return plan.DecimalOf(min(precision, plan.MaxPrecision), scale)
}

// CommonType is the type that values of two types take when they share a column, if they can without a cast.
func CommonType(a, b plan.Type) (plan.Type, bool) {
	switch {
	case a == b || b.Kind == plan.Null:
		return a, true
	case a.IsNested() && b.IsNested():
		return commonNested(a, b, CommonType)
	case shared[kindPair{a.Kind, b.Kind}] != plan.Null:
		return plan.Of(shared[kindPair{a.Kind, b.Kind}]), true
	case a.IsExact() && b.IsExact() && (a.Kind == plan.Decimal || b.Kind == plan.Decimal):
		whole, scale := coveringDigits(a, b)
		if a.Kind == b.Kind {
			scale = min(scale, plan.MaxPrecision-whole)
		}
		return cappedDecimal(whole+scale, scale), true
	case widens(a, b.Kind) || a.Kind == plan.Bool && b.IsInteger():
		return b, true
	case widens(b, a.Kind) || b.Kind == plan.Bool && a.IsInteger():
		return a, true
	}
	for _, k := range signedKinds {
		if widens(a, k) && widens(b, k) {
			return plan.Of(k), true
		}
	}
	return plan.Type{}, false
}

// meet folds exprs into one type by common. As in DuckDB, the first adapts only to the second.
func meet(exprs []*plan.Expr, common func(a, b plan.Type) (plan.Type, bool), verb string) (plan.Type, error) {
	t := exprs[0].Type
	for i, e := range exprs[1:] {
		firstAdapts := i == 0 && e.Type.Kind != plan.Null && adapts(exprs[0], e.Type) && (t.Kind == plan.String || !isLiteral(e))
		switch {
		case firstAdapts:
			t = e.Type
		case t.Kind != plan.Null && adapts(e, t):
		default:
			next, ok := common(t, e.Type)
			if !ok {
				return t, fault.New(fault.Query, "cannot %s values of types %s and %s; add a cast", verb, t, e.Type)
			}
			t = next
		}
	}
	return t, nil
}

// Unify casts expressions to their common type. Integer and string literals adapt to the others, as in DuckDB.
func Unify(exprs []*plan.Expr, pos fault.Pos) ([]*plan.Expr, error) {
	if len(exprs) == 0 {
		return nil, nil
	}
	t, err := meet(exprs, CommonType, "mix")
	if err != nil {
		return nil, fault.Place(err, pos)
	}
	out := coerceAll(exprs, t)
	for i, e := range out {
		place(e, exprs[i:i+1], pos)
	}
	return out, nil
}

// coerce is an implicit cast, which is known to exist. A constant that t holds exactly stays a constant.
func coerce(e *plan.Expr, t plan.Type) *plan.Expr {
	if e.Type == t {
		return e
	}
	if e.Kind == plan.ExprLiteral && e.Value.Null {
		return plan.NullOf(t).At(e.Pos)
	}
	if held, ok := exactlyAs(e, t); ok {
		return held
	}
	if isLiteral(e) && e.Type.IsNested() && sameForm(e.Type, t) {
		return plan.Lit(t, e.Value).At(e.Pos)
	}
	if parts := castInSession(e, t); parts != nil {
		return parts
	}
	return plan.Cast(e, t)
}

func coerceAll(exprs []*plan.Expr, t plan.Type) []*plan.Expr {
	out := make([]*plan.Expr, len(exprs))
	for i, e := range exprs {
		out[i] = coerce(e, t)
	}
	return out
}

// exactlyAs converts an exact literal to another exact type, if that loses nothing.
func exactlyAs(e *plan.Expr, t plan.Type) (*plan.Expr, bool) {
	if !isLiteral(e) || !e.Type.IsExact() || !t.IsExact() {
		return nil, false
	}
	var v wide.Int
	var ok bool
	if t.Scale >= e.Type.Scale {
		v, ok = e.Value.Int.MulChecked(wide.Pow10(int(t.Scale - e.Type.Scale)))
	} else {
		quo, rem := e.Value.Int.QuoRem(wide.Pow10(int(e.Type.Scale - t.Scale)))
		v, ok = quo, rem == wide.Int{}
	}
	return held(t, v).At(e.Pos), ok && t.Range().Has(v)
}
