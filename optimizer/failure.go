package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// definition is where a column's values come from: a scan, or an expression whose values they are among.
type definition struct {
	scan  *plan.Scan
	index int
	value *plan.Expr
}

func (o *optimizer) findDefinitions() {
	clear(o.definitions)
	for _, root := range o.roots() {
		o.walkDeep(*root, o.define)
	}
}

// define records the columns that n defines.
func (o *optimizer) define(n plan.Node) {
	values := func(cols []plan.Column, exprs []*plan.Expr) {
		for i, c := range cols {
			if exprs[i].Column != c.ID {
				o.definitions[c.ID] = definition{value: exprs[i]}
			}
		}
	}
	switch n := n.(type) {
	case *plan.Scan:
		for i, c := range n.Cols {
			o.definitions[c.ID] = definition{scan: n, index: i}
		}
	case *plan.Series:
		o.ranges[n.Col.ID] = seriesRange(n)
	case *plan.CTERef:
		for i, c := range n.Cols {
			o.definitions[c.ID] = definition{value: plan.Ref(plan.Column{ID: n.From[i], Type: c.Type})}
		}
	case *plan.Project:
		values(n.Cols, n.Values)
	case *plan.Aggregate:
		values(n.KeyCols, n.Keys)
	}
}

func seriesRange(s *plan.Series) wide.Range {
	first := wide.From(s.Start)
	return wide.Point(first).Union(wide.Point(first.Add(wide.From(s.Step).Mul(wide.From(max(s.Count-1, 0))))))
}

// rangeOf bounds the integers that hold e, and reports whether e's own operation is proved to stay within its type.
func (o *optimizer) rangeOf(e *plan.Expr) (r wide.Range, proved bool) {
	arg := func(i int) wide.Range {
		r, _ := o.rangeOf(e.Args[i])
		return r
	}
	exact := e.Type.IsExact() && all(e.Args, func(a *plan.Expr) bool { return a.Type.IsExact() })
	switch {
	case !e.Type.HeldAsInteger():
	case isLiteral(e):
		return wide.Point(e.Value.Int), true
	case isColumn(e):
		return o.columnRange(e), true
	case e.Kind == plan.ExprCast && castFactor(e) != wide.Int{}:
		r, proved = arg(0).Mul(wide.Point(castFactor(e)))
	case exact && isArithmetic(e) && len(e.Args) == 2:
		r, proved = rangeOperators[e.Name](arg(0), arg(1))
	case exact && (e.Is(plan.OpQuo) || e.Is(plan.OpRem)):
		// Neither is further from zero than the dividend.
		r = arg(0)
		var negated wide.Range
		negated, proved = wide.Range{}.Sub(r)
		r = r.Union(negated)
	default:
		var short *plan.Expr
		short, r = functions.Shortcut(e, func(a *plan.Expr) wide.Range {
			r, _ := o.rangeOf(a)
			return r
		})
		proved = short != nil
	}
	if proved && r.Within(e.Type.Range()) {
		return r, true
	}
	return e.Type.Range(), false
}

var rangeOperators = map[string]func(a, b wide.Range) (wide.Range, bool){
	plan.OpAdd: wide.Range.Add, plan.OpSub: wide.Range.Sub, plan.OpMul: wide.Range.Mul,
}

func (o *optimizer) columnRange(e *plan.Expr) wide.Range {
	r, known := o.ranges[e.Column]
	if known {
		return r
	}
	switch d := o.definitions[e.Column]; {
	case d.scan != nil:
		r = o.stats(d.scan, d.index).Range
	case d.value != nil:
		r, _ = o.rangeOf(d.value)
	default:
		return e.Type.Range()
	}
	o.ranges[e.Column] = r
	return r
}

const microsPerDay = 86_400_000_000

// castFactor is what a cast multiplies the integer that holds its argument by, or zero if it does anything else.
func castFactor(cast *plan.Expr) wide.Int {
	switch from, to := cast.Args[0].Type, cast.Type; {
	case from.IsExact() && to.IsExact() && to.Scale >= from.Scale:
		return wide.Pow10(int(to.Scale - from.Scale))
	case from.Kind == plan.Date && to.Kind == plan.Timestamp:
		return wide.From(microsPerDay)
	}
	return wide.Int{}
}

// canFail reports whether e may fail for some row. Such an expression must not be moved to where more rows reach it. Nor
// may a volatile one, which therefore counts too.
func (o *optimizer) canFail(e *plan.Expr) bool {
	switch {
	case isColumn(e), isLiteral(e):
		return false
	case e.Is(plan.OpTry), e.Is(plan.OpRandom):
		return volatile(e)
	case e.Kind == plan.ExprSubquery:
		return e.Subquery.Kind == plan.SubqueryScalar || o.anyCanFail(e.Args)
	case functions.CanFail(e):
		if _, proved := o.rangeOf(e); !proved {
			return true
		}
	}
	return o.anyCanFail(e.Args)
}

func (o *optimizer) anyCanFail(exprs []*plan.Expr) bool { return slices.ContainsFunc(exprs, o.canFail) }

func (o *optimizer) nodeCanFail(n plan.Node) bool { return o.anyCanFail(exprsOf(n)) }

// planCanFail is nodeCanFail for root and for all that it reads.
func (o *optimizer) planCanFail(root plan.Node) (can bool) {
	visit := func(n plan.Node) { can = can || o.nodeCanFail(n) }
	o.walkDeep(root, visit)
	for _, c := range o.ctesUnder(root) {
		o.walkDeep(c.Root, visit)
	}
	return can
}
