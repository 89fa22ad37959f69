package functions

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// RangeOf bounds the integers that hold an argument of a call.
type RangeOf func(arg *plan.Expr) wide.Range

// A shortcut is a cheaper expansion, which holds only for some ranges of the arguments. It gives nil for the others.
// What it gives fails no row, and lies in the range that comes with it if it is held as an integer.
type shortcut func(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range)

func (o overload) orShortcut(s shortcut) overload {
	o.shortcut = s
	return o
}

// Shortcut is what a call comes to when its arguments are too small to wrap, overflow or need 128 bits, and the range of
// that. It cannot fail. If there is no such form the expression is nil, and Expand gives the one for any values.
func Shortcut(e *plan.Expr, rangeOf RangeOf) (*plan.Expr, wide.Range) {
	o := overloadOf(e)
	if o.shortcut == nil {
		return nil, wide.Range{}
	}
	return o.shortcut(e, rangeOf)
}

// ownDoc marks the description of a function that other dialects than SQL need.
func ownDoc(doc string) string { return doc + " DuckDB has no such function." }
