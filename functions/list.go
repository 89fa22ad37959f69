package functions

import (
	"encoding/binary"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that make a list and take elements from it.

const lists topic = "Lists"

// ElementOffsets is the call that ListOffsets makes.
const ElementOffsets = "list_offsets"

// offsetSize is the bytes that say where one element starts.
const offsetSize = 5

var (
	listOffsets = try1("list_offsets", "list_read.cuh", "", func(c *Call, list string) (string, error) {
		return c.build(offsetSize*int(packed.Count(list)), func(b []byte) []byte {
			var offset [8]byte
			for rest := list; rest != ""; _, rest = packed.Next(rest) {
				binary.LittleEndian.PutUint64(offset[:], uint64(len(list)-len(rest)))
				b = append(b, offset[:offsetSize]...)
			}
			return b
		})
	})
	listElement = map3("list_element", "list_read.cuh", func(list, offsets string, i int64) string {
		if i < 0 || i >= int64(len(offsets)/offsetSize) {
			return ""
		}
		var offset [8]byte
		copy(offset[:offsetSize], offsets[offsetSize*i:])
		element, _ := packed.Next(list[min(binary.LittleEndian.Uint64(offset[:]), uint64(len(list))):])
		return element
	})
)

func init() {
	lists.declare("list_value, list_pack", "A list of the arguments, also written `[a, b]`.",
		takes().gives(listOf(plan.Null)).becomes(func(e *plan.Expr) *plan.Expr { return bytesLit(e.Type, "") }),
		takes(anyKind).orMore().binds(bindListValue).expands(packArguments))
	lists.declare("list_extract, list_element, array_extract",
		"The element at a place from 1, or from the end if negative; NULL if there is none. Also written `l[i]`.",
		takes(plan.List, plan.Int64).binds(givesElement).expands(func(e *plan.Expr) *plan.Expr {
			return elementAt(e.Args[0], e.Args[1], e.Type)
		}))
	lists.declare(ElementOffsets, "Where each element starts, for `list_at_offset`. DuckDB has no such function.",
		takes(plan.List).gives(plan.Blob).runs(listOffsets))
	lists.declare("list_at_offset", "The element at a place from 0, found at once by `list_offsets`. DuckDB has no such function.",
		takes(plan.List, plan.Blob, plan.Int64).binds(givesElement).expands(func(e *plan.Expr) *plan.Expr {
			return unpack(listElement.of(rawBytes, e.Args...), e.Type)
		}))
	extend("length", takes(plan.List).gives(plan.Int64).runs(countElements))
}

// ListOffsets finds, in one pass, where each of a list's elements starts. It is NULL if the list is.
func ListOffsets(list *plan.Expr) *plan.Expr { return plan.Call(ElementOffsets, rawBytes, list) }

// ListLength is how many elements a list has, as a BIGINT.
func ListLength(list *plan.Expr) *plan.Expr {
	return plan.Call(declared["length"].names[0], bigint, list)
}

// ListElement is the element at a BIGINT place from 0, or NULL past the end. Given ListOffsets, it reads no other.
func ListElement(list, offsets, place *plan.Expr) *plan.Expr {
	return plan.Call("list_at_offset", list.Type.Element(), list, offsets, place)
}

func givesElement(e *plan.Expr) (*plan.Expr, error) {
	e.Type = e.Args[0].Type.Element()
	return e, nil
}

func bindListValue(e *plan.Expr) (*plan.Expr, error) {
	t, err := meet(e.Args, CommonType, "mix")
	if err != nil {
		return nil, err
	}
	return constantIfAll(plan.Call(e.Name, plan.ListOf(t), coerceAll(e.Args, t)...)), nil
}

func packArguments(e *plan.Expr) *plan.Expr { return packAll(e.Type, e.Args...) }

// constantIfAll is the literal for a call that packs its arguments, if they all are literals.
func constantIfAll(e *plan.Expr) *plan.Expr {
	var value []byte
	for _, a := range e.Args {
		if a.Kind != plan.ExprLiteral {
			return e
		}
		value = packed.Append(value, a.Type, a.Value)
	}
	return bytesLit(e.Type, string(value))
}
