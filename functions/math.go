package functions

import (
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const numbers topic = "Numbers"

// mathKernel is a function that Go's math package and CUDA's both have. cuda is its name in C.
func mathKernel(cuda string, f func(float64) float64) *Kernel { return map1(cuda, "", f).calls(cuda) }

var (
	floatAbs  = mathKernel("fabs", math.Abs)
	commonLog = mathKernel("log10", decimalLog)
)

// decimalLog is exact at powers of ten, where Go's is a little off and people count digits with it.
func decimalLog(x float64) float64 {
	log := naturalLog(x) * (1 / math.Ln10)
	if n := math.Round(log); math.Abs(n) < 308 && math.Pow10(int(n)) == x {
		return n
	}
	return log
}

func init() {
	real1, real2 := takes(plan.Float64).gives(plan.Float64), takes(plan.Float64, plan.Float64).gives(plan.Float64)
	for _, f := range []struct {
		name, doc string
		kernel    *Kernel
	}{
		{"sqrt", "Square root.", mathKernel("sqrt", math.Sqrt)},
		{"cbrt", "Cube root.", mathKernel("cbrt", math.Cbrt)},
		{"exp", "e to the power of the argument.", mathKernel("exp", exponential)},
		{"ln", "Natural logarithm.", mathKernel("log", naturalLog)},
		{"log2", "Logarithm to base 2.", mathKernel("log2", binaryLog)},
		{"log10", "Logarithm to base 10.", commonLog},
		{"sin", "Sine of radians.", mathKernel("sin", math.Sin)},
		{"cos", "Cosine of radians.", mathKernel("cos", math.Cos)},
		{"tan", "Tangent of radians.", mathKernel("tan", math.Tan)},
		{"asin", "Inverse sine.", mathKernel("asin", math.Asin)},
		{"acos", "Inverse cosine.", mathKernel("acos", math.Acos)},
		{"atan", "Inverse tangent.", mathKernel("atan", math.Atan)},
		{"sinh", "Hyperbolic sine.", mathKernel("sinh", hyperbolic(math.Sinh))},
		{"cosh", "Hyperbolic cosine.", mathKernel("cosh", hyperbolic(math.Cosh))},
		{"tanh", "Hyperbolic tangent.", mathKernel("tanh", math.Tanh)},
		{"asinh", "Inverse hyperbolic sine.", mathKernel("asinh", math.Asinh)},
		{"acosh", "Inverse hyperbolic cosine.", mathKernel("acosh", math.Acosh)},
		{"atanh", "Inverse hyperbolic tangent.", mathKernel("atanh", math.Atanh)},
	} {
		numbers.declare(f.name, f.doc, real1.runs(f.kernel))
	}
	numbers.declare("pow, power, ^, **", "The first argument to the power of the second.", real2.runs(map2("pow", "", power).calls("pow")))
	numbers.declare("atan2", "The angle of the point (x, y), given y and x.", real2.runs(map2("atan2", "", angle).calls("atan2")))
	numbers.declare("log", "Logarithm to base 10, or of the second argument to the base of the first.",
		real1.runs(commonLog),
		real2.expands(func(e *plan.Expr) *plan.Expr {
			return ratio(commonLog.of(double, e.Args[1]), commonLog.of(double, e.Args[0]))
		}))
	numbers.declare("cot", "Cotangent of radians.",
		real1.expands(func(e *plan.Expr) *plan.Expr { return ratio(float(1), plan.Call("tan", double, e.Args[0])) }))
	numbers.declare("degrees", "Radians as degrees.",
		real1.expands(func(e *plan.Expr) *plan.Expr { return times(e.Args[0], float(180/math.Pi)) }))
	numbers.declare("radians", "Degrees as radians.",
		real1.expands(func(e *plan.Expr) *plan.Expr { return times(e.Args[0], float(math.Pi/180)) }))
	numbers.declare("pi", "The number π.", takes().gives(plan.Float64).becomes(func(*plan.Expr) *plan.Expr { return float(math.Pi) }))

	one := takes(anyKind)
	numbers.declare("abs, @", "Absolute value.").
		also(one.expands(magnitude).over(exactKinds...)...).
		also(one.runs(floatAbs).over(floatKinds...)...)
	numbers.declare("sign", "-1, 0 or 1. It is 0 for NaN.", one.gives(plan.Int8).expands(sign).over(numberKinds...)...)

	// NaN equals itself and is above infinity.
	classify := func(op string, bound float64) []overload {
		return one.gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
			return test(op, floatAbs.of(double, e.Args[0]), float(bound))
		}).over(floatKinds...)
	}
	numbers.declare("isnan", "Whether the argument is NaN.", classify(plan.OpGt, math.Inf(1))...)
	numbers.declare("isinf", "Whether the argument is infinite.", classify(plan.OpEq, math.Inf(1))...)
	numbers.declare("isfinite", "Whether the argument is neither infinite nor NaN.", classify(plan.OpLt, math.Inf(1))...)
}

// isSubnormal picks out the numbers whose logarithm Go's math package gets wrong on amd64.
func isSubnormal(x float64) bool { return x > 0 && x < 0x1p-1022 }

func naturalLog(x float64) float64 {
	if isSubnormal(x) {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

func binaryLog(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) / math.Ln2 // Go's loses digits just above 1
	}
	return math.Log2(x)
}

func power(x, y float64) float64 {
	if isSubnormal(x) && math.Abs(y) < 2 && y != math.Trunc(y) {
		return math.Exp(y * naturalLog(x))
	}
	return math.Pow(x, y)
}

// angle keeps the sign of y, which Go's Atan2 loses when y/x underflows.
func angle(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

// exponential reaches the largest double, which Go's Exp stops short of on amd64.
func exponential(x float64) float64 {
	if x > 700 {
		root := math.Exp(x / 2)
		return root * root
	}
	return math.Exp(x)
}

// hyperbolic carries sinh or cosh on to the largest double. Go's overflow when e^x does, at half of that.
func hyperbolic(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) > 700 {
			return f(x/2) * math.Exp(math.Abs(x)/2)
		}
		return f(x)
	}
}

func magnitude(e *plan.Expr) *plan.Expr {
	if e.Type.Range().Lo == (wide.Int{}) {
		return e.Args[0]
	}
	return when(versusZero(plan.OpLt, e.Args[0]), plan.Call(plan.OpSub, e.Type, zero(e.Type), e.Args[0]), e.Args[0])
}

func sign(e *plan.Expr) *plan.Expr {
	x := e.Args[0]
	positive := versusZero(plan.OpGt, x)
	if x.Type.IsFloat() {
		positive = plan.And(positive, not(plan.Call("isnan", boolean, x)))
	}
	return plan.Call(plan.OpSub, e.Type, oneIf(positive), oneIf(versusZero(plan.OpLt, x)))
}
