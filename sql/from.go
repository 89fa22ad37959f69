package sql

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// source is a bound part of a FROM clause.
type source struct {
	node plan.Node
	namespace
}

// source binds a part of the FROM clause of a block that stands in outer.
func (b *binder) source(from syntax.Source, outer scope) source {
	defer b.height.Leave(b.enter(from))
	switch from := from.(type) {
	case *syntax.Table:
		return b.table(from, outer)
	case *syntax.TableCall:
		return b.tableCall(from, outer)
	case *syntax.Derived:
		return derived(b.query(from.Query, outer).node, outer)
	case *syntax.Join:
		return b.join(from, outer)
	case *syntax.Sampled:
		inner := b.source(from.Source, outer)
		return source{b.sample(inner.node, from), inner.namespace}
	case *syntax.Pivot:
		return b.pivot(from, outer)
	case *syntax.Unpivot:
		return b.unpivot(from, outer)
	case *syntax.Aliased:
		inner := b.source(from.Source, outer)
		names := renamed(inner.columns, from.Alias)
		if call, ok := from.Source.(*syntax.TableCall); ok && slices.Contains(oneColumnFunctions, call.Name) && from.Alias.Columns == nil {
			// In range(3) AS i, the column too is called i.
			c := names.columns[0]
			c.name, c.key, c.otherKey = c.table, syntax.Fold(c.table), c.key
		}
		if len(inner.tables) == 1 {
			names.tables[0].unlisted = inner.tables[0].unlisted
		}
		return source{inner.node, names}
	}
	panic(fmt.Sprintf("sql: nothing binds a %T", from))
}

func derived(node plan.Node, outer scope) source {
	return source{node, named(unnamedTable(outer), columnsOf(node))}
}

func (b *binder) sample(input plan.Node, s *syntax.Sampled) plan.Node {
	switch {
	case !s.Percent:
		return relational.SampleRows(b.out, input, int64(min(s.Size, mostRows)), s.Seed)
	case s.Method == "reservoir":
		return relational.SampleShare(b.out, input, s.Size/100, s.Seed)
	}
	return relational.SampleByChance(b.out, input, s.Size/100, s.Seed)
}

// unnamedTable is what DuckDB calls a subquery without an alias: it numbers those after the first of a FROM clause.
func unnamedTable(s scope) string {
	const prefix = "unnamed_subquery"
	n := 1
	for ; s.clause == inFrom; s = s.outer {
		for _, t := range s.tables {
			if strings.HasPrefix(t.name, prefix) {
				n++
			}
		}
	}
	if n == 1 {
		return prefix
	}
	return fmt.Sprint(prefix, n)
}

// otherFormats are the endings of the files that DuckDB reads and gqe does not.
var otherFormats = strings.Fields(".xlsx .duckdb")

// table binds a name: a CTE, or else a table, or else a file.
func (b *binder) table(t *syntax.Table, outer scope) source {
	last := len(t.Path) - 1
	name, whole := t.Path[last].Text, dotted(t.Path)
	switch c := outer.findCTE(name); {
	case c != nil && c.recursion != nil && (last == 0 || syntax.Fold(dotted(t.Path[:last])) == "recurring"):
		return b.readWorking(c, last > 0)
	case c != nil && last == 0:
		return b.readCTE(c, t.Pos())
	}
	if isOwnSchema(t.Path[:last]) {
		if tables, ok := b.env.Tables.(plan.Refresher); ok {
			err := tables.Refresh(b.ctx, name)
			check(b.ctx.Err())
			check(fault.Place(err, t.Pos()))
		}
		if table, ok := b.env.Tables.Table(name); ok {
			return b.scan(table, name, t.Pos())
		}
		if view := b.defined().View(name); view != nil {
			return b.readView(view, name, t.Pos())
		}
	}
	ending := syntax.Fold(path.Ext(objects.Shown(whole)))
	switch format, _ := reading.ByName(whole); {
	case slices.Contains(otherFormats, ending):
		refuse(t.Pos(), "reading a %s file is not supported; convert it to Parquet or CSV", ending)
	case format != "" || reading.IsStandardInput(whole) || last == 0 && strings.ContainsAny(name, "./*"):
		stem, _, _ := strings.Cut(path.Base(objects.Shown(whole)), ".")
		return b.scanFiles([]string{whole}, stem, t.Pos())
	case isSystemName(whole):
		refuse(t.Pos(), noSystemTables, whole)
	}
	known := append(outer.cteNames(), b.relationNames()...)
	advice := suggest(name, known, "tables")
	if advice == "" {
		advice = "; register one, or read a file as in FROM 'name.parquet'"
	}
	panic(failure{fault.At(fault.Query, t.Pos(), "no table %q%s", whole, advice)})
}

func (b *binder) scan(table plan.Table, name string, pos fault.Pos) source {
	b.stored += len(table.Fields())
	b.reach(b.size, pos)
	scan := &plan.Scan{Table: table, Pos: pos}
	var columns []*column
	for i, f := range table.Fields() {
		c := newColumn(f.Name, nil)
		if c.reason = f.Reason; f.Type.Kind != plan.Opaque {
			col := b.out.NewColumn(f.Name, f.Type)
			scan.Fields, scan.Cols = append(scan.Fields, i), append(scan.Cols, col)
			c.value = plan.Ref(col)
		}
		columns = append(columns, c)
	}
	return source{scan, named(name, columns)}
}
