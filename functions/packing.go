package functions

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file is the vocabulary that expansions build and read nested values in. An element travels as a BLOB.

var rawBytes = plan.Of(plan.Blob)

// errPacked is errRow for a kernel whose first argument is packed, and so is not to be quoted.
var errPacked = fmt.Errorf("%w on a nested value", errRow)

var drafts = sync.Pool{New: func() any { return new([]byte) }}

// write makes a result string of what fill appends to an empty slice. It is for results no larger than a few times the
// arguments, since the draft lies outside the budgets.
func (c *Call) write(fill func([]byte) []byte) (string, error) {
	draft := drafts.Get().(*[]byte)
	defer drafts.Put(draft)
	*draft = fill((*draft)[:0])
	return c.keep(*draft)
}

// orNullElement is NULL in place of a missing element.
func orNullElement(element string) string { return cmp.Or(element, packed.Null) }

var (
	packInt = try1("pack_int", "packed.cuh", "", func(c *Call, v int64) (string, error) {
		return c.build(packed.IntSize(v), func(b []byte) []byte { return packed.AppendInt(b, v) })
	}).calls("gqe::packed::pack<i64>")
	packWide = try1("pack_wide", "packed.cuh", "", func(c *Call, v wide.Int) (string, error) {
		return c.build(packed.WideSize(v), func(b []byte) []byte { return packed.AppendWide(b, v) })
	}).calls("gqe::packed::pack<i128>")
	packFloat = try1("pack_float", "packed.cuh", "", func(c *Call, v float64) (string, error) {
		return c.build(packed.FloatSize, func(b []byte) []byte { return packed.AppendFloat(b, v) })
	}).calls("gqe::packed::pack<double>")
	packText = try1("pack_text", "packed.cuh", "", func(c *Call, s string) (string, error) {
		return c.build(packed.TextSize(s), func(b []byte) []byte { return packed.AppendText(b, s) })
	}).calls("gqe::packed::pack<Str>")
	packNested = try1("pack_nested", "packed.cuh", "", func(c *Call, s string) (string, error) {
		return c.build(len(s)+2, func(b []byte) []byte { return packed.AppendNested(b, s) })
	}).calls("gqe::packed::pack_nested")

	elementIsNull = map1("element_is_null", "packed.cuh", packed.IsNull).calls("gqe::packed::is_null")
	unpackInt     = map1("unpack_int", "packed.cuh", packed.Int).calls("gqe::packed::int_of")
	unpackWide    = map1("unpack_wide", "packed.cuh", packed.Wide).calls("gqe::packed::wide_of")
	unpackFloat   = map1("unpack_float", "packed.cuh", packed.Float).calls("gqe::packed::float_of")
	unpackNested  = map1("unpack_nested", "packed.cuh", packed.Inside).calls("gqe::packed::inside")
	unpackText    = try1("unpack_text", "packed.cuh", "", func(c *Call, element string) (string, error) {
		s := packed.Text(element)
		if len(s) == len(packed.Inside(element)) {
			return packed.Inside(element), nil
		}
		return c.keep([]byte(s))
	}).calls("gqe::packed::text_of")

	presentElement = try1("present_element", "list_read.cuh", "", func(c *Call, element string) (string, error) {
		if element != "" {
			return element, nil
		}
		return c.keep([]byte(packed.Null))
	})

	// sameBytes gives bytes another type.
	sameBytes = map1("same_bytes", "packed.cuh", func(s string) string { return s }).calls("Str")

	countElements = map1("count_elements", "packed.cuh", packed.Count).calls("gqe::packed::count").between(0, longestString)
	nthElement    = map2("list_nth", "list_read.cuh", func(list string, i int64) string {
		if i < 0 {
			i += packed.Count(list) + 1
		}
		if i <= 0 {
			return ""
		}
		element, _ := packed.Next(packed.Skip(list, i-1))
		return element
	})
)

func bytesLit(t plan.Type, s string) *plan.Expr { return plan.Lit(t, plan.Value{Str: s}) }

// reread is bytes as a value of type t.
func reread(e *plan.Expr, t plan.Type) *plan.Expr {
	switch {
	case e.Type == t:
		return e
	case e.Kind == plan.ExprLiteral:
		return plan.Lit(t, e.Value)
	case e.Kind == plan.ExprKernel:
		return LookupKernel(e.Name).of(t, e.Args...).At(e.Pos)
	}
	return sameBytes.of(t, e)
}

// pack is x as an element. It is never NULL.
func pack(x *plan.Expr) *plan.Expr {
	var element *plan.Expr
	switch t := x.Type; {
	case x.Kind == plan.ExprLiteral:
		return bytesLit(rawBytes, string(packed.Append(nil, t, x.Value)))
	case t.Kind == plan.Null: // it is still computed, since that may fail
		return when(isNull(x), bytesLit(rawBytes, packed.Null), bytesLit(rawBytes, ""))
	case t.IsNested():
		element = packNested.of(rawBytes, x)
	case t.HeldAsBytes():
		element = packText.of(rawBytes, x)
	case t.IsFloat():
		element = packFloat.of(rawBytes, x)
	case t.Kind == plan.Interval:
		element = packNested.of(rawBytes, intervalParts(x))
	case t.Kind == plan.Bool:
		element = packInt.of(rawBytes, oneIf(x))
	default:
		element = narrowest(t, packInt, packWide).of(rawBytes, x)
	}
	return plan.Call(plan.OpCoalesce, rawBytes, element, bytesLit(rawBytes, packed.Null))
}

// intervalParts is the struct that an interval is packed as: the length that orders it, and then its fields.
func intervalParts(x *plan.Expr) *plan.Expr {
	t := plan.StructOf(plan.Member{Type: hugeint}, plan.Member{Type: hugeint})
	return concatenate.of(t, packWide.of(rawBytes, OrderKey(x)), packWide.of(rawBytes, x))
}

// packAll is the list or struct, of type t, that has these parts.
func packAll(t plan.Type, parts ...*plan.Expr) *plan.Expr {
	var pieces []*plan.Expr
	for _, part := range parts {
		piece := pack(part)
		if last := len(pieces) - 1; last >= 0 && isLiteral(piece) && isLiteral(pieces[last]) {
			pieces[last] = bytesLit(rawBytes, pieces[last].Value.Str+piece.Value.Str)
		} else {
			pieces = append(pieces, piece)
		}
	}
	if len(pieces) == 0 {
		return bytesLit(t, "")
	}
	return reread(pairwise(pieces, func(a, b *plan.Expr) *plan.Expr { return concatenate.of(rawBytes, a, b) }), t)
}

// unpack is the value, of type t, that an element holds. A missing element, which is empty, gives NULL.
func unpack(element *plan.Expr, t plan.Type) *plan.Expr {
	var value *plan.Expr
	switch {
	case t.Kind == plan.Null:
		return plan.NullOf(t)
	case t.IsNested():
		value = unpackNested.of(t, element)
	case t.HeldAsBytes():
		value = unpackText.of(t, element)
	case t.IsFloat():
		value = unpackFloat.of(t, element)
	case t.Kind == plan.Interval:
		value = unpackWide.of(t, nthElement.of(rawBytes, unpackNested.of(rawBytes, element), num(2)))
	case t.Kind == plan.Bool:
		value = versusZero(plan.OpNe, unpackInt.of(bigint, element))
	default:
		value = narrowest(t, unpackInt, unpackWide).of(t, element)
	}
	return when(not(elementIsNull.of(boolean, element)), value, plan.NullOf(t))
}

// elementAt is element i, from 1, of a list or struct.
func elementAt(x, i *plan.Expr, t plan.Type) *plan.Expr {
	return unpack(nthElement.of(rawBytes, x, i), t)
}

// unlessNull is a value for the rows in which none of some others is NULL.
func unlessNull(value *plan.Expr, others ...*plan.Expr) *plan.Expr {
	present := make([]*plan.Expr, len(others))
	for i, other := range others {
		present[i] = not(isNull(other))
	}
	return when(plan.And(present...), value, plan.NullOf(value.Type))
}
