package plan

import "slices"

// SameOrder reports whether two lists of keys are equal.
func SameOrder(a, b []SortKey) bool {
	return slices.EqualFunc(a, b, func(a, b SortKey) bool {
		return a.Desc == b.Desc && a.NullsFirst == b.NullsFirst && a.Expr.Equal(b.Expr)
	})
}

// Computes reports whether a is the same call as o, but for its column and position.
func (a Agg) Computes(o Agg) bool {
	return a.Func == o.Func && a.Col.Type == o.Col.Type && a.Distinct == o.Distinct && a.Filter.Equal(o.Filter) &&
		slices.EqualFunc(a.Args, o.Args, (*Expr).Equal) && SameOrder(a.OrderBy, o.OrderBy)
}

// Computes reports whether c is the same call as o, but for its column and position.
func (c *WindowCall) Computes(o WindowCall) bool {
	same := func(a, b Bound) bool { return a.Kind == b.Kind && a.Offset.Equal(b.Offset) }
	f, g := c.Frame, o.Frame
	return c.Agg.Computes(o.Agg) && c.IgnoreNulls == o.IgnoreNulls && c.Earlier.Equal(o.Earlier) &&
		f.Unit == g.Unit && f.Exclude == g.Exclude && same(f.Start, g.Start) && same(f.End, g.End)
}
