package sql

import (
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// cte is one entry of a WITH. It is bound when first used: as in DuckDB, an unused one may be wrong.
type cte struct {
	*syntax.CTE
	key    string
	scope  scope     // where it is defined; scope.ctes are those before it
	shared *plan.CTE // nil until it is bound, and always if it is correlated
	levels int       // the height of shared
	// recursion is set in the entry by which a recursive CTE reads itself.
	recursion *plan.Recursive
}

// with adds the entries of a WITH, which hide tables and earlier entries of the same name.
func (s scope) with(entries []*syntax.CTE) scope {
	taken := map[string]bool{}
	for _, entry := range entries {
		name := entry.Alias.Name
		key := syntax.Fold(name.Text)
		if taken[key] {
			fail(name.Pos(), "WITH defines %q twice; rename one", name.Text)
		}
		taken[key] = true
		s.ctes = &cte{CTE: entry, key: key, scope: s}
	}
	return s
}

func (s scope) findCTE(name string) *cte {
	key := syntax.Fold(name)
	c := s.ctes
	for c != nil && c.key != key {
		c = c.scope.ctes
	}
	return c
}

func (s scope) cteNames() (names []string) {
	for c := s.ctes; c != nil; c = c.scope.ctes {
		names = append(names, c.Alias.Name.Text)
	}
	return names
}

// readCTE is one use of c. A CTE that reads an enclosing query's columns, or the rows of a recursion around it, has no
// rows of its own to share, so each use gets a copy.
func (b *binder) readCTE(c *cte, pos fault.Pos) source {
	var node plan.Node
	if c.shared != nil {
		check(b.height.Grow(c.levels, pos))
	} else {
		watch := c.scope.watch()
		node = b.cteQuery(c)
		if _, correlated := watch.nearestRead(); !correlated {
			c.shared, c.levels = &plan.CTE{Name: c.Alias.Name.Text, Root: node}, b.height.Levels()
		}
	}
	if c.shared != nil {
		ref := &plan.CTERef{CTE: c.shared}
		b.addColumns(len(c.shared.Root.Columns()), pos)
		for _, col := range c.shared.Root.Columns() {
			ref.From = append(ref.From, col.ID)
			ref.Cols = append(ref.Cols, b.out.NewColumn(col.Name, col.Type))
		}
		node = ref
	}
	return c.source(node)
}

// source gives node the names that c has.
func (c *cte) source(node plan.Node) source {
	// DuckDB ignores surplus column names here, though not after a table.
	alias, columns := c.Alias, columnsOf(node)
	alias.Columns = slices.Clip(alias.Columns[:min(len(alias.Columns), len(columns))])
	return source{node, renamed(columns, alias)}
}
