package sql

import (
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// cteQuery binds c's definition. Under WITH RECURSIVE, the last arm of a UNION may read the CTE itself.
func (b *binder) cteQuery(c *cte) plan.Node {
	if u, ok := c.Query.Body.(*syntax.Union); ok && c.Recursive && u.Op == "UNION" && !u.ByName {
		if r := b.recursion(c, u); r != nil {
			return r
		}
	}
	return b.query(c.Query, c.scope).node
}

// recursion is nil if the last arm turns out not to read c.
func (b *binder) recursion(c *cte, u *syntax.Union) *plan.Recursive {
	defer b.height.Leave(b.enter(u))
	outer, last := c.scope.with(c.Query.With), len(u.Arms)-1
	first := u.Arms[0]
	if last > 1 {
		others := *u
		others.Arms, first = u.Arms[:last], &others
	}
	r := &plan.Recursive{Seed: b.body(first, outer).node}
	r.Cols = mapped(r.Seed.Columns(), func(c plan.Column) plan.Column { return b.out.NewColumn(c.Name, c.Type) })
	r.ID = int(r.Cols[0].ID)

	// Reading the CTE counts as reading this block, so a CTE inside the step that does so is seen to be correlated.
	s := outer.inner("a recursive CTE")
	s.ctes = &cte{CTE: c.CTE, key: c.key, scope: s, recursion: r}
	step, pos := b.body(u.Arms[last], s), u.Arms[last].Pos()
	values := refs(step.node)
	switch q := c.Query; {
	case s.reads == 0:
		return nil
	case q.OrderBy != nil || q.Limit != nil || q.Offset != nil:
		fail(u.Pos(), "a recursive CTE cannot have ORDER BY, LIMIT or OFFSET; put them in the query that reads it")
	case len(values) != len(r.Cols):
		fail(pos, "this arm of the UNION has %s, but the first has %d", counted(len(values), "column"), len(r.Cols))
	}
	for i, col := range r.Cols {
		if col.Type.Kind == plan.Null && values[i].Type != col.Type {
			fail(first.Pos(), "column %d of a recursive CTE takes its type from the first arm; write NULL::%s there", i+1, values[i].Type)
		}
		values[i] = cast(values[i], col.Type, pos)
	}
	if r.Step = b.converted(step, values); !u.All {
		relational.WithoutRepeats(b.out, r)
	}
	return r
}

// readWorking is a recursive CTE's use of itself: the rows of the round before, or all so far.
func (b *binder) readWorking(c *cte, all bool) source {
	c.scope.reads++
	return c.source(relational.ReadWorking(b.out, c.recursion, all))
}
