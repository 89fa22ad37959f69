package optimizer

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// longList is the most constants that a row is compared with one by one.
const longList = 32

// joinLongLists looks rows up in a long IN list with a join, by way of a subquery over its constants.
func joinLongLists(o *optimizer) {
	found := false
	asSubquery := func(e *plan.Expr) *plan.Expr {
		// A join evaluates its key for every row, whatever guards the IN.
		if len(e.Args) <= longList+1 || !e.Is(plan.OpIn) || !isList(e) || o.canFail(e.Args[0]) || functions.InLambda(e) {
			return e
		}
		list := &plan.Values{Cols: []plan.Column{o.query.NewColumn("listed", e.Args[0].Type)}}
		list.Rows = mapped(e.Args[1:], func(c *plan.Expr) []plan.Value { return []plan.Value{c.Value} })
		found = true
		return subquery(plan.SubqueryIn, boolType, list, e.Args[0])
	}
	o.rewriteNodes(func(n plan.Node) plan.Node {
		if !is[*plan.Join](n) && !is[*plan.Window](n) {
			for _, e := range n.Exprs() {
				*e = (*e).Rewrite(asSubquery)
			}
		}
		return n
	})
	if found {
		unnest(o)
	}
}
