package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/reading"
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
		"range":            (*binder).series,
		"generate_series":  (*binder).series,
		"unnest":           (*binder).unnestTable,
		"read_parquet":     reader(reading.Parquet),
		"parquet_scan":     reader(reading.Parquet),
		"read_csv":         reader(reading.CSV),
		"read_csv_auto":    reader(reading.CSV),
		"read_json":        reader(reading.JSON),
		"read_json_auto":   reader(reading.JSON),
		"read_ndjson":      reader(reading.JSON),
		"read_ndjson_auto": reader(reading.JSON),
		"read_arrow":       reader(reading.Arrow),
	}
}

// otherTableFunctions are the commonest of DuckDB's that gqe lacks.
var otherTableFunctions = strings.Fields(`glob repeat sniff_csv read_json_objects
	read_text read_blob json_each json_tree parquet_metadata parquet_schema query query_table
	histogram histogram_values summary repeat_row read_duckdb read_ndjson_objects parquet_file_metadata parquet_kv_metadata`)

// isSystemName reports whether DuckDB has its catalogue under a name.
func isSystemName(name string) bool {
	return slices.ContainsFunc([]string{"duckdb_", "pragma_", "information_schema.", "pg_catalog.", "sqlite_master"}, func(prefix string) bool {
		return strings.HasPrefix(syntax.Fold(name), prefix)
	})
}

const noSystemTables = "%s is not supported; use SHOW TABLES or DESCRIBE"

// oneColumnFunctions are those whose column takes the alias of the table.
var oneColumnFunctions = []string{"range", "generate_series", "unnest"}

func (b *binder) tableCall(t *syntax.TableCall, outer scope) source {
	bind := tableFunctions[t.Name]
	switch {
	case slices.Contains(otherTableFunctions, t.Name):
		refuse(t.Pos(), "the table function %s is not supported", t.Name)
	case isSystemName(t.Name):
		refuse(t.Pos(), noSystemTables, t.Name)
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
