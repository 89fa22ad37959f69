package substrait

import (
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const arithmetic group = "Arithmetic"

var (
	// SILENT leaves the result undefined, so an error will do.
	overflow = choice("overflow", "ERROR SATURATE SILENT")
	checked  = choice("overflow", "ERROR SILENT")
	rounding = choice("rounding", "TIE_TO_EVEN")
)

func init() {
	arithmetic.scalar("add add_intervals", 2, 2, operator(plan.OpAdd), overflow, rounding)
	arithmetic.scalar("subtract", 2, 2, operator(plan.OpSub), overflow, rounding)
	arithmetic.scalar("multiply", 2, 2, operator(plan.OpMul), overflow, rounding)
	arithmetic.scalar("negate negative", 1, 1, operator(plan.OpSub), overflow)
	arithmetic.scalar("abs", 1, 1, operator("abs"), overflow)
	arithmetic.scalar("divide", 2, 2, divide, overflow, rounding,
		choice("on_division_by_zero", "ERROR NULL NAN IEEE LIMIT"), choice("on_domain_error", "ERROR NULL NAN"))
	arithmetic.scalar("modulus mod", 2, 2, modulus, overflow, choice("division_type", "TRUNCATE FLOOR"), choice("on_domain_error", "ERROR NULL"))
	arithmetic.scalar("sign signum", 1, 1, func(c *call) *plan.Expr {
		x := c.args[0]
		sign := c.convert(c.bind("sign", x), signType(x.Type))
		if x.Type.IsFloat() {
			return when(c.bind("isnan", x), x, sign)
		}
		return sign
	})
	arithmetic.scalar("factorial", 1, 1, func(c *call) *plan.Expr { return c.bind("factorial", c.convert(c.wholes()[0], integer)) }, checked)
	for name, op := range map[string]string{"bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "xor"} {
		arithmetic.scalar(name, 2, 2, func(c *call) *plan.Expr { return c.bind(op, c.unify(c.wholes())...) })
	}
	arithmetic.scalar("bitwise_not", 1, 1, same("~"))
	for _, name := range []string{"shift_left", "shift_right", "shift_right_unsigned"} {
		arithmetic.scalar(name, 2, 2, shift)
	}
}

func signType(t plan.Type) plan.Type {
	if t.Kind == plan.Decimal {
		return integer
	}
	return t
}

// wholes are the arguments, with decimals that have no fraction as integers.
func (c *call) wholes() []*plan.Expr {
	out := slices.Clone(c.args)
	for i, a := range out {
		if !converts(a.Type, hugeint) {
			c.fail("%s takes whole numbers, not %s", c.name, a.Type)
		}
		if !a.Type.IsInteger() {
			out[i] = c.convert(a, hugeint)
		}
	}
	return out
}

func (c *call) all(is func(plan.Type) bool) bool {
	return !slices.ContainsFunc(c.args, func(a *plan.Expr) bool { return !is(a.Type) })
}

// operands are the arguments of arithmetic. Integers take the result's type first, if that is wider.
func (c *call) operands() []*plan.Expr {
	switch {
	case c.all(plan.Type.IsNumber) && c.returns == double:
		return c.convertAll(c.args, double)
	case c.all(plan.Type.IsInteger) && c.returns.IsNumber():
		return c.unify(append(slices.Clip(c.args), plan.NullOf(c.returns)))[:len(c.args)]
	case c.all(plan.Type.IsInteger):
		return c.unify(c.args)
	}
	return c.args
}

func operator(op string) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr {
		args := c.operands()
		if c.saturates() {
			return c.saturate(c.bind(op, c.convertAll(args, hugeint)...), args[0].Type)
		}
		e := c.bind(op, args...)
		if e.Type.Kind == plan.Decimal && len(args) == 2 && e.Kind == plan.ExprCall {
			// SQL's types would overflow where the plan's do not.
			t := c.returns
			if t.Kind == plan.Decimal && max(args[0].Type.Precision, args[1].Type.Precision) == plan.MaxPrecision {
				t.Precision = plan.MaxPrecision // an operand may be a sum that is wider than the plan took it to be
				c.returns = t
			}
			if t.Kind != plan.Decimal || t.Scale != e.Type.Scale {
				t = plan.DecimalOf(min(int(e.Args[0].Type.Precision+e.Args[1].Type.Precision)+1, plan.MaxPrecision), int(e.Type.Scale))
			}
			e = plan.Call(e.Name, t, e.Args...)
		}
		return e
	}
}

func (c *call) saturates() bool {
	if c.chosen["overflow"] != "SATURATE" || c.all(plan.Type.IsFloat) {
		return false
	}
	if !c.all(plan.Type.IsInteger) {
		c.refuse("SATURATE is supported only for integers")
	}
	return true
}

// saturate brings a HUGEINT within t.
func (c *call) saturate(e *plan.Expr, t plan.Type) *plan.Expr {
	low, high := plan.Lit(hugeint, plan.Value{Int: t.Range().Lo}), plan.Lit(hugeint, plan.Value{Int: t.Range().Hi})
	return c.convert(plan.Call(plan.OpCase, hugeint, c.bind(plan.OpLt, e, low), low, c.bind(plan.OpGt, e, high), high, e), t)
}

func (c *call) isZero(e *plan.Expr) *plan.Expr {
	return c.bind(plan.OpEq, e, plan.Lit(e.Type, plan.Value{}))
}

func (c *call) nullIfZero(e *plan.Expr) *plan.Expr { return when(c.isZero(e), plan.NullOf(e.Type), e) }

func divide(c *call) *plan.Expr {
	args := c.operands()
	if !c.all(plan.Type.IsNumber) {
		return c.bind(plan.OpDiv, args...)
	}
	a, b, byZero := args[0], args[1], c.chosen["on_division_by_zero"]
	exact := a.Type.IsExact() && b.Type.IsExact()
	if byZero == "NULL" || exact && (byZero == "NAN" || c.chosen["on_domain_error"] == "NULL") {
		b = c.nullIfZero(b)
	}
	switch {
	case c.saturates():
		return c.saturate(c.bind(plan.OpQuo, c.convert(a, hugeint), c.convert(b, hugeint)), a.Type)
	case a.Type.IsInteger() && b.Type.IsInteger():
		return c.bind(plan.OpQuo, a, b)
	case exact && c.returns.Kind == plan.Decimal:
		return c.quotient(a, b, int(c.returns.Scale))
	case exact || byZero == "ERROR":
		return c.inDomain(c.bind(plan.OpQuo, c.convert(a, floatFor(a, b)), c.convert(b, floatFor(a, b))))
	}
	e := c.bind(plan.OpDiv, a, b)
	if byZero == "NAN" {
		e = when(plan.And(c.isZero(b), c.isNotNull(a)), nan(e.Type), e)
	}
	return c.inDomain(e)
}

func floatFor(a, b *plan.Expr) plan.Type {
	if a.Type == b.Type && a.Type.IsFloat() {
		return a.Type
	}
	return double
}

// quotient divides exact numbers, to one digit more than scale: casting that rounds as the whole quotient would.
func (c *call) quotient(a, b *plan.Expr, scale int) *plan.Expr {
	scale = min(scale+1, plan.MaxPrecision)
	shift := scale + int(b.Type.Scale) - int(a.Type.Scale)
	digits := func(e *plan.Expr, zeros int) *plan.Expr {
		if zeros > plan.MaxPrecision {
			c.refuse("dividing %s by %s to give %s needs more than %d digits", a.Type, b.Type, c.returns, plan.MaxPrecision)
		}
		if e.Type.Kind == plan.Decimal {
			e = c.bind("unscaled_value", e)
		}
		return c.bind(plan.OpMul, c.convert(e, hugeint), plan.Lit(hugeint, plan.Value{Int: wide.Pow10(max(zeros, 0))}))
	}
	return c.scaled(c.bind(plan.OpQuo, digits(a, shift), digits(b, -shift)), scale)
}

// scaled is the decimal that has an integer's digits.
func (c *call) scaled(digits *plan.Expr, scale int) *plan.Expr {
	unit := plan.Lit(plan.DecimalOf(max(scale, 1), scale), plan.IntValue(1))
	return c.bind(plan.OpMul, c.convert(digits, plan.DecimalOf(plan.MaxPrecision, 0)), unit)
}

func modulus(c *call) *plan.Expr {
	args := c.operands()
	a, b := args[0], args[1]
	if c.chosen["on_domain_error"] == "NULL" {
		b = c.nullIfZero(b)
	}
	e := c.bind(plan.OpRem, a, b)
	if c.chosen["division_type"] == "FLOOR" {
		signsDiffer := c.bind(plan.OpLt, c.bind(plan.OpMul, c.bind("sign", e), c.bind("sign", b)), plan.IntLit(0))
		e = c.bind(plan.OpCase, signsDiffer, c.bind(plan.OpAdd, e, b), e)
	}
	return e
}

// shift works on the bits of a two's complement number, and takes the distance modulo its width, as Java does.
func shift(c *call) *plan.Expr {
	t := c.args[0].Type
	if t != integer && t != bigint || !c.args[1].Type.IsInteger() {
		c.fail("%s takes an i32 or an i64, and an integer", c.name)
	}
	huge := func(v wide.Int) *plan.Expr { return plan.Lit(hugeint, plan.Value{Int: v}) }
	ones, top, width := huge(t.Range().Hi.Sub(t.Range().Lo)), huge(t.Range().Lo.Neg()), int64(64)
	if t == integer {
		width = 32
	}
	x, by := c.convert(c.args[0], hugeint), c.bind("&", c.convert(c.args[1], hugeint), huge(wide.From(width-1)))
	if c.name == "shift_right" {
		return c.convert(c.bind(">>", x, by), t)
	}
	op := ">>"
	if c.name == "shift_left" {
		op = "<<"
	}
	bits := c.bind("&", c.bind(op, c.bind("&", x, ones), by), ones)
	return c.convert(c.bind(plan.OpSub, c.bind("xor", bits, top), top), t)
}
