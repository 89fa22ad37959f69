package sql

import (
	"fmt"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// query binds a query that stands in the scope outer.
func (b *binder) query(q *syntax.Query, outer scope) relation {
	defer b.height.Leave(b.enter(q))
	outer = outer.with(q.With)
	var r relation
	var keys []plan.SortKey
	hidden := 0
	if s, ok := q.Body.(*syntax.Select); ok {
		r, keys, hidden = b.selectBlock(s, q.OrderBy, outer)
	} else {
		r = b.body(q.Body, outer)
		keys = b.orderResult(r, q.OrderBy, outer)
	}
	r.node = b.sortAndLimit(r.node, keys, q, outer)
	if hidden > 0 {
		values := refs(r.node)
		r.node = b.project(r.node, values[:len(values)-hidden], r.names())
	}
	return r
}

func (b *binder) body(body syntax.Body, outer scope) relation {
	switch body := body.(type) {
	case *syntax.Query:
		return b.query(body, outer)
	case *syntax.Select:
		r, _, _ := b.selectBlock(body, nil, outer)
		return r
	case *syntax.Union:
		return b.union(body, outer)
	case *syntax.Show:
		return b.show(body, outer)
	case *syntax.Values:
		return b.values(body, outer)
	}
	panic(fmt.Sprintf("sql: nothing binds a %T", body))
}
