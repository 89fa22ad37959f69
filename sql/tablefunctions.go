package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// A tableFunction binds a call in FROM, whose arguments stand in s.
type tableFunction func(b *binder, call *syntax.Call, s scope) source

// tableFunctions is filled at start-up, since its rows refer back to it through subqueries.
var tableFunctions map[string]tableFunction

func init() {
	tableFunctions = map[string]tableFunction{
		"range":           (*binder).series,
		"generate_series": (*binder).series,
		"unnest":          (*binder).unnestTable,
		"read_parquet":    (*binder).readParquet,
		"parquet_scan":    (*binder).readParquet,
	}
}

// otherTableFunctions are the commonest of DuckDB's that gqe lacks.
var otherTableFunctions = strings.Fields(`glob repeat read_csv read_csv_auto read_json read_json_auto read_ndjson
	read_text read_blob json_each json_tree parquet_metadata parquet_schema query query_table`)

// oneColumnFunctions are those whose column takes the alias of the table.
var oneColumnFunctions = []string{"range", "generate_series", "unnest"}

func (b *binder) tableCall(t *syntax.TableCall, outer scope) source {
	bind := tableFunctions[t.Name]
	switch {
	case slices.Contains(otherTableFunctions, t.Name):
		refuse(t.Pos(), "the table function %s is not supported", t.Name)
	case bind == nil:
		known := slices.Sorted(maps.Keys(tableFunctions))
		fail(t.Pos(), "no table function %q%s", t.Name, suggest(t.Name, known, "table functions"))
	}
	checkPlain(t.Call)
	rows := bind(b, t.Call, outer.inner(clause("the arguments of "+t.Name)))
	if !t.Ordinality {
		return rows
	}
	node, number := b.numbered(rows.node)
	return source{node, named(t.Name, append(rows.columns, newColumn("ordinality", number)))}
}

// numbered numbers a table function's rows from 1. Where they are the copies of one row, that needs no window.
func (b *binder) numbered(rows plan.Node) (plan.Node, *plan.Expr) {
	if p, ok := rows.(*plan.Project); ok {
		if repeat, ok := p.Input.(*plan.Repeat); ok {
			return p, plan.Ref(relational.Add(b.out, p, "ordinality", call(plan.OpAdd, 0, plan.Ref(repeat.Copy), plan.IntLit(1))))
		}
	}
	w := &plan.Window{Input: rows}
	return w, relational.RowNumber(b.out, w)
}

func (b *binder) readParquet(call *syntax.Call, s scope) source {
	args := call.Args
	if len(args) > 1 {
		refuse(args[1].Pos(), "options of %s are not supported; for several files, write ['a.parquet', 'b.parquet']", call.Name)
	}
	if len(args) == 1 {
		if list, ok := args[0].(*syntax.List); ok {
			args = list.Items
		}
	}
	if len(args) == 0 {
		fail(call.Pos(), "%s takes a path, or a list of one or more", call.Name)
	}
	paths := mapped(args, func(arg syntax.Expr) string {
		e := b.expr(arg, s)
		v := b.constant(e, s.clause, arg.Pos())
		if e.Type.Kind != plan.String || v.Null {
			fail(arg.Pos(), "a path must be a string in single quotes")
		}
		return v.Str
	})
	return b.scanFiles(paths, call.Name, args[0].Pos())
}
