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
	if len(keys) > 0 {
		r.node = &plan.Sort{Input: r.node, Keys: keys}
	}
	if count, offset := b.rowCount(q.Limit, "LIMIT", outer), b.rowCount(q.Offset, "OFFSET", outer); count >= 0 || offset > 0 {
		r.node = &plan.Limit{Input: r.node, Count: count, Offset: max(offset, 0)}
	}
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

// mostRows is more than any query gives, and low enough that a count and an offset add up without overflow.
const mostRows = 1 << 61

// rowCount computes LIMIT or OFFSET. It is negative if the clause is absent or NULL.
func (b *binder) rowCount(e syntax.Expr, name clause, outer scope) int64 {
	if e == nil {
		return -1
	}
	count := cast(b.expr(e, outer.inner(name)), plan.Of(plan.Int64), e.Pos())
	b.expect(count, 0)
	v := b.constant(count, name, e.Pos())
	if v.Null {
		return -1
	}
	if v.Int.Int64() < 0 {
		fail(e.Pos(), "%s cannot be negative", name)
	}
	return min(v.Int.Int64(), mostRows)
}
