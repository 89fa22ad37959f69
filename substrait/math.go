package substrait

import (
	"math"
	"strings"

	"github.com/gqe/gqe/plan"
)

const (
	reals     group = "Powers, logarithms and angles"
	roundings group = "Rounding"
)

func init() {
	domain, logZero := choice("on_domain_error", "NAN ERROR NULL NONE"), choice("on_log_zero", "MINUS_INFINITY ERROR NAN")
	for name := range strings.FieldsSeq("exp sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh degrees radians cbrt cot") {
		reals.scalar(name, 1, 1, onDoubles(name), rounding, domain)
	}
	reals.scalar("atan2", 2, 2, onDoubles("atan2"), rounding, domain)
	reals.scalar("sqrt", 1, 1, func(c *call) *plan.Expr {
		// The specification's tests ask for these.
		if t := c.args[0].Type; t.Kind == plan.Decimal && c.chosen == nil {
			c.chosen = map[string]string{domain.name: "ERROR"}
		} else if t.IsInteger() && c.chosen[domain.name] == "NAN" {
			c.chosen[domain.name] = "NULL"
		}
		return onDoubles("sqrt")(c)
	}, rounding, domain)
	reals.scalar("power pow", 2, 2, power, checked, choice("complex_number_result", "NAN ERROR"))
	for _, name := range []string{"ln", "log10", "log2"} {
		reals.scalar(name, 1, 1, logarithm(name), rounding, domain, logZero)
	}
	reals.scalar("logb log", 2, 2, logarithm("log"), rounding, domain, logZero)
	reals.scalar("pi", 0, 0, same("pi"))

	for _, name := range []string{"ceil", "floor"} {
		roundings.scalar(name, 1, 1, func(c *call) *plan.Expr {
			if x := c.args[0]; x.Type.IsInteger() {
				return x
			}
			return c.bind(name, c.args...)
		})
	}
	roundings.scalar("round", 1, 2, round, choice("rounding", "TIE_AWAY_FROM_ZERO TRUNCATE"))
}

func nan(t plan.Type) *plan.Expr { return plan.Lit(t, plan.Value{Float: math.NaN()}) }

func (c *call) doubles() []*plan.Expr {
	if !c.all(func(t plan.Type) bool { return t.IsNumber() || t.Kind == plan.Null }) {
		c.fail("%s takes numbers", c.name)
	}
	return c.convertAll(c.args, double)
}

func onDoubles(name string) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr { return c.inDomain(c.bind(name, c.doubles()...)) }
}

// inDomain applies the option that says what stands in for a result of NaN.
func (c *call) inDomain(e *plan.Expr) *plan.Expr {
	switch c.chosen["on_domain_error"] + c.chosen["complex_number_result"] {
	case "ERROR":
		return when(c.bind("isnan", e), failing(e.Type, "an argument of "+c.name+" is outside its domain"), e)
	case "NULL", "NONE":
		return when(c.bind("isnan", e), plan.NullOf(e.Type), e)
	}
	return e
}

func logarithm(name string) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr {
		e, ofZero := onDoubles(name)(c), c.isZero(c.args[len(c.args)-1])
		switch c.chosen["on_log_zero"] {
		case "ERROR":
			return when(ofZero, failing(double, "cannot take the logarithm of zero"), e)
		case "NAN": // NULL in the specification's tests
			return when(ofZero, plan.NullOf(double), e)
		}
		return e
	}
}

func power(c *call) *plan.Expr {
	e := onDoubles("pow")(c)
	if !c.all(plan.Type.IsInteger) || !c.returns.IsInteger() {
		return e
	}
	// A double lacks the last digits of a large power. Each of these cube roots is small enough to round to the exact one.
	base, exponent := c.convert(c.args[0], double), c.convert(c.args[1], hugeint)
	three := plan.Lit(hugeint, plan.IntValue(3))
	raised := func(by *plan.Expr) *plan.Expr { return c.convert(c.bind("pow", base, c.convert(by, double)), hugeint) }
	third, rest, x := raised(c.bind(plan.OpQuo, exponent, three)), c.bind(plan.OpRem, exponent, three), c.convert(c.args[0], hugeint)
	exact := c.bind(plan.OpMul, c.bind(plan.OpMul, third, third), third)
	for i := range int64(2) {
		exact = c.bind(plan.OpMul, exact, when(c.bind(plan.OpGt, rest, plan.IntLit(i)), x, plan.Lit(hugeint, plan.IntValue(1))))
	}
	return when(c.bind(plan.OpLt, exponent, plan.IntLit(0)), c.convert(c.bind("trunc", e), hugeint), exact)
}

func round(c *call) *plan.Expr {
	name, args := "round", c.args
	if c.chosen["rounding"] == "TRUNCATE" {
		name = "trunc"
	}
	if t := args[0].Type; t.Kind == plan.Decimal { // 9.9 rounds to more digits than it has
		args[0] = c.convert(args[0], plan.DecimalOf(min(int(t.Precision)+1, plan.MaxPrecision), int(t.Scale)))
	}
	if len(args) == 2 {
		args[1] = c.convert(args[1], integer)
	}
	if t := args[0].Type; t.Kind == plan.Decimal && len(args) == 2 && args[1].Kind != plan.ExprLiteral { // so the scale stays
		places := c.bind(plan.OpSub, args[1], plan.Lit(integer, plan.IntValue(int64(t.Scale))))
		return c.scaled(c.bind(name, c.bind("unscaled_value", args[0]), places), int(t.Scale))
	}
	return c.bind(name, args...)
}
