package produce

import (
	"cmp"
	"math"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

var operatorWords = map[string]string{plan.OpAdd: "add", plan.OpSub: "subtract", plan.OpMul: "multiply"}

func (w *writer) call(e *plan.Expr) value {
	if v, ok := w.nested(e); ok {
		return v
	}
	if v, ok := w.substring(e); ok {
		return v
	}
	if v, ok := w.shift(e); ok {
		return v
	}
	if short := shortProduct(e); short != e {
		return w.cast(w.call(short), e.Type)
	}
	args := message.Map(e.Args, w.term)
	if v, ok := w.standard(e.Name, e.Type, args...); ok {
		return v
	}
	return value{message.Call(w.own(cmp.Or(operatorWords[e.Name], e.Name), e.Type, e.Args), w.Type(e.Type), rexes(args)), e.Type, true}
}

// own declares a function of gqe.yaml. Those tell a HUGEINT from a decimal.
func (w *writer) own(name string, result plan.Type, args []*plan.Expr) uint32 {
	w.NeedsHuge = w.NeedsHuge || result.Kind == plan.Int128 || slices.ContainsFunc(args, func(a *plan.Expr) bool { return a.Type.Kind == plan.Int128 })
	return w.OwnFunction(name, args)
}

func findTwin(name string, args []value) (extension.Twin, bool) {
	return extension.FindTwin(name, message.Map(args, func(v value) plan.Kind { return v.typ.Kind }))
}

func optionsOf(twin extension.Twin) []*pb.FunctionOption {
	return message.Map(strings.Fields(twin.Options), func(option string) *pb.FunctionOption {
		name, choice, _ := strings.Cut(option, "=")
		return &pb.FunctionOption{Name: name, Preference: []string{choice}}
	})
}

// standard applies the twin of one of gqe's functions, if it has one for these arguments.
func (w *writer) standard(name string, result plan.Type, args ...value) (value, bool) {
	twin, ok := findTwin(name, args)
	gives := w.Written(result)
	if ok && twin.Takes == "dec_dec" {
		gives = decimalResult(name, args[0].typ, args[1].typ)
	}
	if !ok || gives.Scale != result.Scale {
		return value{}, false
	}
	return w.cast(w.apply(twin, gives, args...), result), true
}

// decimalResult is the standard type of a sum, difference or product. Past 38 digits it gives up some of its scale.
func decimalResult(operator string, a, b plan.Type) plan.Type {
	const leastScale = 6
	scale := int(max(a.Scale, b.Scale))
	precision := scale + int(max(a.Precision-a.Scale, b.Precision-b.Scale)) + 1
	if operator == plan.OpMul {
		scale, precision = int(a.Scale+b.Scale), int(a.Precision+b.Precision)+1
	}
	if excess := precision - plan.MaxPrecision; excess > 0 {
		return plan.DecimalOf(plan.MaxPrecision, max(scale-excess, min(scale, leastScale)))
	}
	return plan.DecimalOf(precision, scale)
}

// shortProduct is e without its constant factor's trailing zeros, if that lets the standard product keep its scale.
func shortProduct(e *plan.Expr) *plan.Expr {
	exact := func(e *plan.Expr) bool {
		return decimalResult(e.Name, e.Args[0].Type, e.Args[1].Type).Scale == e.Type.Scale
	}
	if !e.Is(plan.OpMul) || e.Type.Kind != plan.Decimal || exact(e) {
		return e
	}
	short := plan.Call(e.Name, e.Type, slices.Clone(e.Args)...)
	for i, a := range short.Args {
		for isLiteral(a) && !a.Value.Null && a.Type.Scale > 0 && a.Type.Precision > 1 {
			tenth, digit := a.Value.Int.QuoRem(wide.From(10))
			if digit != (wide.Int{}) {
				break
			}
			a = plan.Lit(plan.DecimalOf(int(a.Type.Precision)-1, int(a.Type.Scale)-1), plan.Value{Int: tenth})
			short.Args[i] = a
			short.Type.Scale--
		}
	}
	if exact(short) {
		return short
	}
	return e
}

func (w *writer) apply(twin extension.Twin, result plan.Type, args ...value) value {
	nullable := anyNullable(args) && twin.Own != plan.OpIsNull && twin.Own != plan.OpSame
	rex := message.Call(w.Function(twin.URN(), twin.Compound()), w.TypeOf(result, nullable), rexes(args))
	call := rex.GetScalarFunction()
	call.Options = optionsOf(twin)
	call.Arguments = append(message.Map(strings.Fields(twin.Enums), func(word string) *pb.FunctionArgument {
		return &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Enum{Enum: word}}
	}), call.Arguments...)
	return value{rex, result, nullable}
}

// substring is standard if its start and length are positive constants. Engines differ on the rest.
func (w *writer) substring(e *plan.Expr) (value, bool) {
	if !e.Is("substring") || slices.ContainsFunc(e.Args[1:], func(a *plan.Expr) bool {
		return !isLiteral(a) || a.Value.Null || a.Value.Int.Int64() < 1 || a.Value.Int.Int64() > math.MaxInt32
	}) {
		return value{}, false
	}
	twin, args := extension.Twin{Family: "string", Name: "substring", Takes: "str"}, []value{w.term(e.Args[0])}
	for _, a := range e.Args[1:] {
		twin.Takes += "_i32"
		args = append(args, w.term(plan.Lit(plan.Of(plan.Int32), a.Value)))
	}
	return w.apply(twin, e.Type, args...), true
}

// shift moves a moment by a constant interval. It is standard if that is only months, or has none.
func (w *writer) shift(e *plan.Expr) (value, bool) {
	if !e.Is("add") && !e.Is("subtract") || e.Type.Kind != plan.Timestamp || !isLiteral(e.Args[1]) {
		return value{}, false
	}
	twin, by := extension.Twin{Family: "datetime", Name: e.Name}, w.term(e.Args[1])
	literal := by.rex.GetLiteral()
	parts := literal.GetIntervalCompound()
	switch months, days, micros := e.Args[1].Value.Interval(); {
	case parts == nil:
		return value{}, false
	case months == 0:
		twin.Takes = "pts_iday"
		literal.LiteralType = &pb.Expression_Literal_IntervalDayToSecond_{IntervalDayToSecond: parts.GetIntervalDayToSecond()}
	case days == 0 && micros == 0:
		twin.Takes = "pts_iyear"
		literal.LiteralType = &pb.Expression_Literal_IntervalYearToMonth_{IntervalYearToMonth: parts.GetIntervalYearToMonth()}
	default:
		return value{}, false
	}
	return w.apply(twin, e.Type, w.cast(w.term(e.Args[0]), e.Type), by), true
}
