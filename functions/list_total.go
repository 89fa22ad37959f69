package functions

import (
	"math"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that make one value of a list's elements. The binder computes the rarer aggregates of a
// list with a subquery.

const (
	listJoin     = "array_to_string"
	unlikeLists  = "the two lists must be of one length, and have no NULLs"
	sumTooLarge  = "overflow: the sum of a list is out of range; cast its elements to DOUBLE"
	sumOfSquares = 1 // has multiplyLists square the differences
)

var (
	dropNulls = rewriter("drop_nulls", "list_total.cuh", func(element string) string {
		if packed.IsNull(element) {
			return ""
		}
		return element
	})
	// extremeElement is the least element that is not NULL, or the greatest.
	extremeElement = map2("extreme_element", "list_total.cuh", func(list string, greatest bool) (best string) {
		for element := range packed.Elements(list) {
			if !packed.IsNull(element) && (best == "" || element > best == greatest) {
				best = element
			}
		}
		return best
	})
	sumWides = try1("sum_wides", "list_total.cuh", sumTooLarge, func(_ *Call, list string) (sum wide.Int, err error) {
		for element := range packed.Elements(list) {
			var fits bool
			if sum, fits = sum.AddChecked(packed.Wide(element)); !fits {
				return sum, errPacked
			}
		}
		return sum, nil
	})
	sumFloats = map1("sum_floats", "list_total.cuh", func(list string) (sum float64) {
		for element := range packed.Elements(list) {
			sum += packed.Float(element)
		}
		return sum
	})
	joinTexts = try2("join_texts", "list_total.cuh", "", func(c *Call, list, separator string) (string, error) {
		pieces := func(emit func(string)) {
			before := ""
			for element := range packed.Elements(list) {
				emit(before)
				emit(packed.Text(element))
				before = separator
			}
		}
		size := 0
		pieces(func(piece string) { size += len(piece) })
		return c.build(size, func(b []byte) []byte {
			pieces(func(piece string) { b = append(b, piece...) })
			return b
		})
	})
	multiplyLists = try3("multiply_lists", "list_total.cuh", unlikeLists, func(_ *Call, a, b string, how int64) (sum float64, err error) {
		for a != "" || b != "" {
			var x, y string
			x, a = packed.Next(a)
			if y, b = packed.Next(b); packed.IsNull(x) || packed.IsNull(y) {
				return math.NaN(), errPacked
			}
			u, v := packed.Float(x), packed.Float(y)
			if how == sumOfSquares {
				u, v = u-v, u-v
			}
			sum += float64(u * v) // the conversion keeps the two from being fused
		}
		return sum, nil
	})
)

func init() {
	one := takes(plan.List)
	element := func(pick func(list *plan.Expr) *plan.Expr) overload {
		return one.binds(givesElement).expands(func(e *plan.Expr) *plan.Expr { return unpack(pick(e.Args[0]), e.Type) })
	}
	nth := func(i int64) func(*plan.Expr) *plan.Expr {
		return func(list *plan.Expr) *plan.Expr { return nthElement.of(rawBytes, list, num(i)) }
	}
	best := func(greatest bool) func(*plan.Expr) *plan.Expr {
		return func(list *plan.Expr) *plan.Expr { return extremeElement.of(rawBytes, list, plan.BoolLit(greatest)) }
	}
	flags := func(greatest bool) overload {
		o := element(best(greatest))
		o.params, o.result = []plan.Kind{listOf(plan.Bool)}, plan.Bool
		return o
	}
	lists.declare("list_first", "The first element.", element(nth(1)))
	lists.declare("list_last", "The last element.", element(nth(-1)))
	lists.declare("list_any_value", "The first element that is not NULL.", element(func(list *plan.Expr) *plan.Expr { return nth(1)(present(list)) }))
	lists.declare("list_min", "The least element.", element(best(false)))
	lists.declare("list_max", "The greatest element.", element(best(true)))
	lists.declare("list_bool_and", "Whether no element is false.", flags(false))
	lists.declare("list_bool_or", "Whether any element is true.", flags(true))
	lists.declare("list_count", "How many elements are not NULL.",
		one.gives(plan.Int64).expands(func(e *plan.Expr) *plan.Expr { return ListLength(present(e.Args[0])) }))
	lists.declare("list_sum", "The sum of the elements.", one.binds(bindTotal).expands(func(e *plan.Expr) *plan.Expr { return totalOf(e.Args[0]) }))
	lists.declare("list_avg", "The mean of the elements.", one.gives(plan.Float64).binds(bindTotal).expands(func(e *plan.Expr) *plan.Expr {
		return ratio(plan.Cast(totalOf(e.Args[0]), double), plan.Cast(ListLength(present(e.Args[0])), double))
	}))
	lists.declare("array_length", "How many elements there are. `length` does the same. The dimension must be 1.",
		one.gives(plan.Int64).runs(countElements), takes(plan.List, plan.Int64).gives(plan.Int64).expands(func(e *plan.Expr) *plan.Expr {
			other := failure(bigint, "array_length measures only the first dimension of a list")
			return when(test(plan.OpNe, e.Args[1], num(1)), other, unlessNull(ListLength(e.Args[0]), e.Args[1]))
		}))
	declareJoins()
	declareDistances()
}

// present is a list without its NULLs.
func present(list *plan.Expr) *plan.Expr { return dropNulls.of(list.Type, list) }

func ifAnyIn(list, value *plan.Expr) *plan.Expr {
	return when(versusZero(plan.OpGt, sizeOf(list)), value, plan.NullOf(value.Type))
}

func totalType(element plan.Type) plan.Type {
	switch {
	case element.IsFloat():
		return double
	case element.Kind == plan.Decimal:
		return plan.DecimalOf(plan.MaxPrecision, int(element.Scale))
	}
	return hugeint
}

func bindTotal(e *plan.Expr) (*plan.Expr, error) {
	element := e.Args[0].Type.Element()
	if !element.IsNumber() && element.Kind != plan.Bool && element.Kind != plan.Null {
		return nil, fault.New(fault.Query, "%s takes a list of numbers, not %s; add a cast", e.Name, e.Args[0].Type)
	}
	if e.Type != double {
		e.Type = totalType(element)
	}
	return e, nil
}

func totalOf(list *plan.Expr) *plan.Expr {
	t, values := totalType(list.Type.Element()), present(list)
	if t == double {
		return ifAnyIn(values, sumFloats.of(t, values))
	}
	return ifAnyIn(values, retype(sumWides.of(hugeint, values), t))
}

func declareJoins() {
	onTexts := func(e *plan.Expr) (_ *plan.Expr, err error) {
		e.Args[0], err = BindCast(e.Args[0], plan.ListOf(varchar), 0)
		return e, err
	}
	joined := func(e *plan.Expr) *plan.Expr {
		values, separator := present(e.Args[0]), plan.StringLit(",")
		if len(e.Args) == 2 {
			separator = plan.Call(plan.OpCoalesce, varchar, e.Args[1], plan.StringLit(""))
		}
		if e.Name == listJoin {
			return when(versusZero(plan.OpEq, sizeOf(e.Args[0])), plan.StringLit(""), ifAnyIn(values, joinTexts.of(varchar, values, separator)))
		}
		return ifAnyIn(values, joinTexts.of(varchar, values, separator))
	}
	both := []overload{
		takes(plan.List).gives(plan.String).binds(onTexts).expands(joined),
		takes(plan.List, plan.String).gives(plan.String).binds(onTexts).expands(joined),
	}
	lists.declare("list_string_agg", "The elements that are not NULL as text, with commas or a separator between them.", both...)
	lists.declare(listJoin+", array_to_string_comma_default", "The same as `list_string_agg`, but the empty string for an empty list.", both...)
}

func declareDistances() {
	declare := func(names, doc string, measure func(a, b *plan.Expr) *plan.Expr) {
		var overloads []overload
		for _, kind := range floatKinds {
			overloads = append(overloads, takes(listOf(kind), listOf(kind)).gives(kind).expands(func(e *plan.Expr) *plan.Expr {
				return plan.Cast(measure(e.Args[0], e.Args[1]), e.Type)
			}))
		}
		lists.declare(names, doc, overloads...)
	}
	dot := func(a, b *plan.Expr) *plan.Expr { return multiplyLists.of(double, a, b, num(0)) }
	root := func(x *plan.Expr) *plan.Expr { return plan.Call("sqrt", double, x) }
	cosine := func(a, b *plan.Expr) *plan.Expr {
		x := ratio(dot(a, b), root(times(dot(a, a), dot(b, b))))
		isNumber := test(plan.OpLe, x, float(math.Inf(1)))
		clamped := plan.Call(plan.OpCase, double, plan.And(isNumber, test(plan.OpGt, x, float(1))), float(1), test(plan.OpLt, x, float(-1)), float(-1), x)
		return ifAnyIn(joinLists(a, b), clamped)
	}
	declare("list_inner_product, list_dot_product", "The dot product of two lists of one length.", dot)
	declare("list_negative_inner_product, list_negative_dot_product", "The dot product, negated.",
		func(a, b *plan.Expr) *plan.Expr { return times(dot(a, b), float(-1)) })
	declare("list_distance, <->", "The distance between two points.",
		func(a, b *plan.Expr) *plan.Expr { return root(multiplyLists.of(double, a, b, num(sumOfSquares))) })
	declare("list_cosine_similarity", "The cosine of the angle between two vectors.", cosine)
	declare("list_cosine_distance, <=>", "One less that cosine.", func(a, b *plan.Expr) *plan.Expr { return minus(float(1), cosine(a, b)) })
}
