package functions

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/functions/template"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has printf and format. A format is a constant, and becomes a few kernels for each of its fields.

// mostPlaces bounds a float's precision, and so what a thread must hold of its digits.
const mostPlaces = 60

var (
	// floatDigits takes a precision and the verb e, f or g.
	floatDigits = draft3("float_digits", "printf.cuh", "", func(w *draft.Writer, v float64, precision, verb int64) bool {
		var room [spell.Longest]byte
		if math.IsNaN(v) || math.IsInf(v, 0) {
			w.Bytes(spell.Append(room[:0], double, plan.Value{Float: v}))
		} else {
			w.Bytes(strconv.AppendFloat(room[:0], v, byte(verb), int(precision), 64))
		}
		return true
	})

	// groupDigits puts a separator between the thousands of a number's whole part.
	groupDigits = draft2("group_digits", "printf.cuh", "", func(w *draft.Writer, number, separator string) bool {
		start := len(number) - len(strings.TrimPrefix(number, "-"))
		end := len(number) - len(strings.TrimLeft(number[start:], "0123456789"))
		for i := range len(number) {
			if i > start && i < end && (end-i)%3 == 0 {
				w.Text(separator)
			}
			w.Byte(number[i])
		}
		return true
	})

	// zeroFilled puts a prefix after a number's sign, and then zeros up to a width. The prefix starts with any sign that a
	// number which has none is to get.
	zeroFilled = draft3("zero_filled", "printf.cuh", "", func(w *draft.Writer, number, prefix string, width int64) bool {
		digits, negative := strings.CutPrefix(number, "-")
		if negative {
			w.Byte('-')
			prefix = strings.TrimLeft(prefix, "+ ")
		}
		w.Text(prefix)
		w.Repeat("0", int(width)-w.Size-len(digits))
		w.Text(digits)
		return true
	})
)

func init() {
	formatting := func(parse func(string) ([]template.Field, error)) []overload {
		o := takes(plan.String).gives(plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
			_, err := formatted(e, parse)
			return e, err
		}).expands(func(e *plan.Expr) *plan.Expr {
			out, _ := formatted(e, parse)
			return out
		})
		more := o.orMore()
		more.params = []plan.Kind{plan.String, anyKind}
		return []overload{o, more}
	}
	text.declare("printf", "Text by a constant format with fields such as `%s`, `%05d`, `%,.2f` and `%2$x`.", formatting(template.Printf)...)
	text.declare("format", "Text by a constant format with fields such as `{}`, `{:>8}`, `{:,.2f}` and `{1:#x}`.", formatting(template.Format)...)
}

func formatted(e *plan.Expr, parse func(string) ([]template.Field, error)) (*plan.Expr, error) {
	format, args := e.Args[0], e.Args[1:]
	if format.Kind != plan.ExprLiteral {
		return nil, fault.At(fault.Unsupported, format.Pos, "the format of %s must be a constant; join the parts with || instead", e.Name)
	}
	fields, err := parse(format.Value.Str)
	if err != nil {
		return nil, fault.At(fault.Query, format.Pos, "%v", err)
	}
	var pieces []*plan.Expr
	for _, f := range fields {
		if f.Text != "" || len(fields) == 1 {
			pieces = append(pieces, plan.StringLit(f.Text))
		}
		if f.Argument >= len(args) {
			return nil, fault.At(fault.Query, format.Pos, "the format needs argument %d, but is given %d", f.Argument+1, len(args))
		}
		if f.Argument >= 0 {
			piece, err := writtenField(f, args[f.Argument], e.Name == "printf")
			if err != nil {
				return nil, fault.Place(err, args[f.Argument].Pos)
			}
			pieces = append(pieces, piece)
		}
	}
	return unlessNull(pairwise(pieces, join), e.Args...), nil
}

func writtenField(f template.Field, x *plan.Expr, likeC bool) (*plan.Expr, error) {
	is := func(verbs string) bool { return strings.Contains(verbs, f.Verb) }
	var body *plan.Expr
	prefix, align := "", ">"
	switch t := x.Type; {
	case t.Kind == plan.Null:
		return plan.NullOf(varchar), nil
	case !t.IsNumber() && is("s") && checkCast(t, varchar) == nil:
		if body, align = plan.Cast(x, varchar), "<"; f.Precision >= 0 {
			body = sliceOf.of(varchar, body, num(0), num(int64(f.Precision)))
		}
		f.Plus, f.Thousands, f.Zeros = "", "", false
	case f.Precision > mostPlaces:
		return nil, fault.New(fault.Unsupported, "a precision above %d is not supported", mostPlaces)
	case f.Precision >= 0 && f.Verb == "":
		return nil, fault.New(fault.Unsupported, "a number's precision without a type is not supported; add f, e or g")
	case t.IsInteger() && likeC && f.Verb == "c":
		body = character.of(varchar, plan.Cast(x, integer))
	case (t.IsInteger() || t.Kind == plan.Bool) && (is("dxXobB") && f.Precision < 0 || is("diuxXo") && likeC):
		body, prefix = integerField(f, x, likeC)
	case t.IsNumber() && !t.IsInteger() && is("eEfFgG"):
		body = floatField(f, plan.Cast(x, double))
	default:
		return nil, fault.New(fault.Query, "the format's field of type %q, with its precision, does not suit a value of type %s; add a cast", f.Verb, t)
	}
	if f.Thousands != "" {
		body = groupDigits.of(varchar, body, plan.StringLit(f.Thousands))
	}
	switch prefix = f.Plus + prefix; {
	case f.Zeros:
		return zeroFilled.of(varchar, body, plan.StringLit(prefix), num(int64(f.Width))), nil
	case prefix != "":
		body = zeroFilled.of(varchar, body, plan.StringLit(prefix), num(0))
	}
	return aligned(body, cmp.Or(f.Align, align), f), nil
}

func integerField(f template.Field, x *plan.Expr, likeC bool) (body *plan.Expr, prefix string) {
	if likeC && f.Verb != "d" && f.Verb != "i" && x.Type.Range().Within(bigint.Range()) {
		x = unsignedOf(plan.Cast(x, bigint))
	}
	x = plan.Cast(x, hugeint)
	radix := cmp.Or(map[string]int64{"x": 16, "o": 8, "b": 2}[strings.ToLower(f.Verb)], 10)
	if radix == 10 && f.Precision < 0 {
		return plan.Cast(x, varchar), ""
	}
	digits := func(v *plan.Expr) *plan.Expr {
		return inBase.of(varchar, v, num(radix), num(int64(max(f.Precision, 0))))
	}
	if body = when(versusZero(plan.OpLt, x), join(plan.StringLit("-"), digits(minus(zero(hugeint), x))), digits(x)); f.Verb == "x" {
		body = lowerCase.of(varchar, body)
	}
	if f.Prefixed && radix != 10 {
		prefix = "0" + strings.TrimSuffix(f.Verb, "o")
	}
	return body, prefix
}

func floatField(f template.Field, x *plan.Expr) *plan.Expr {
	if f.Verb == "" {
		return plan.Cast(x, varchar)
	}
	verb := strings.ToLower(f.Verb)
	if f.Precision < 0 {
		f.Precision = 6
	}
	body := floatDigits.of(varchar, x, num(int64(f.Precision)), num(int64(verb[0])))
	if f.Verb != verb {
		return upperCase.of(varchar, body)
	}
	return body
}

func aligned(body *plan.Expr, align string, f template.Field) *plan.Expr {
	filling := func(s, width *plan.Expr) *plan.Expr { return padding.of(varchar, s, width, plan.StringLit(f.Fill)) }
	switch width := num(int64(f.Width)); {
	case f.Width == 0:
		return body
	case align == ">":
		return join(filling(body, width), body)
	case align == "^":
		body = join(filling(body, quo(plus(width, charLength.of(bigint, body)), num(2))), body)
		fallthrough
	default:
		return join(body, filling(body, width))
	}
}
