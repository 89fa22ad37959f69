package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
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
		"read_parquet":    (*binder).readParquet,
		"parquet_scan":    (*binder).readParquet,
	}
}

// otherTableFunctions are the commonest of DuckDB's that gqe lacks.
var otherTableFunctions = strings.Fields(`unnest glob repeat read_csv read_csv_auto read_json read_json_auto read_ndjson
	read_text read_blob json_each json_tree parquet_metadata parquet_schema query query_table`)

func (b *binder) tableCall(call *syntax.Call, outer scope) source {
	bind := tableFunctions[call.Name]
	switch {
	case slices.Contains(otherTableFunctions, call.Name):
		refuse(call.Pos(), "the table function %s is not supported", call.Name)
	case bind == nil:
		known := slices.Sorted(maps.Keys(tableFunctions))
		fail(call.Pos(), "no table function %q%s", call.Name, suggest(call.Name, known, "table functions"))
	}
	checkPlain(call)
	return bind(b, call, outer.inner(clause("the arguments of "+call.Name)))
}

// series binds range, which stops before its end, and generate_series, which includes it.
func (b *binder) series(call *syntax.Call, s scope) source {
	if len(call.Args) < 1 || len(call.Args) > 3 {
		fail(call.Pos(), "%s takes (stop), (start, stop) or (start, stop, step)", call.Name)
	}
	args := mapped(call.Args, func(arg syntax.Expr) plan.Value { return b.seriesArgument(arg, s) })
	if len(args) == 1 {
		args = []plan.Value{plan.IntValue(0), args[0]}
	}
	args = append(args, plan.IntValue(1))
	start, stop, step := args[0].Int, args[1].Int, args[2].Int
	node := &plan.Series{Col: b.out.NewColumn(call.Name, plan.Of(plan.Int64)), Step: 1}
	if !slices.ContainsFunc(args, func(v plan.Value) bool { return v.Null }) {
		if step == (wide.Int{}) {
			fail(call.Args[2].Pos(), "the step of %s cannot be 0", call.Name)
		}
		span := stop.Sub(start)
		if step.Int64() < 0 {
			span = span.Neg()
		}
		if call.Name == "range" {
			span = span.Sub(wide.From(1))
		}
		if span.Hi >= 0 {
			steps, _ := span.QuoRem(step.Abs())
			count := steps.Add(wide.From(1))
			if !count.IsInt64() {
				fail(call.Pos(), "%s would give %s rows, which is more than a BIGINT counts; narrow it", call.Name, count)
			}
			node.Start, node.Step, node.Count = start.Int64(), step.Int64(), count.Int64()
		}
	}
	return source{node, named(call.Name, columnsOf(node))}
}

func (b *binder) seriesArgument(arg syntax.Expr, s scope) plan.Value {
	e, bigint := b.expr(arg, s), plan.Of(plan.Int64)
	if e.Type.Kind == plan.Date || e.Type.Kind == plan.Timestamp {
		refuse(arg.Pos(), "a series of dates or timestamps is not supported; add a series of numbers to a date")
	}
	if t, _ := functions.CommonType(e.Type, bigint); t != bigint && (e.Kind != plan.ExprLiteral || e.Type.Kind != plan.String) {
		fail(arg.Pos(), "%s must be BIGINT, not %s; add a cast", s.clause, e.Type)
	}
	return b.constant(cast(e, bigint, arg.Pos()), s.clause, arg.Pos())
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
