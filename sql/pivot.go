package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// mostPivotColumns bounds a PIVOT, each of whose columns is an aggregate that looks at every row.
const mostPivotColumns = 4096

var varchar = plan.Of(plan.String)

// cell is the rows that some columns of a PIVOT aggregate.
type cell struct {
	names      []string
	conditions []*plan.Expr
}

// pivot is a SELECT with a filtered aggregate for each cell.
func (b *binder) pivot(v *syntax.Pivot, outer scope) source {
	from, pos := b.source(v.Source, outer), v.Pos()
	s := outer.over(from.namespace, "PIVOT")
	using := v.Using
	if using == nil && v.On != nil {
		using = []syntax.Item{{Expr: syntax.CallAt(v, "count_star")}}
	}
	rows, cells := relational.Keep(from.node, from.node.Columns()), []cell{{}}
	var used []*column
	for _, key := range v.On {
		values := b.pivotCells(v, key, rows, s)
		checkPivotWidth(len(cells)*len(values)*len(using), key.Expr.Pos())
		cells, used = crossed(cells, values), append(used, b.columnsRead(key.Expr, s)...)
	}
	for _, it := range using {
		used = append(used, b.columnsRead(it.Expr, s)...)
	}
	sel := &syntax.Select{Grouped: true, GroupBy: v.GroupBy}
	if v.GroupBy == nil {
		sel.GroupBy = mapped(without(from.columns, used), func(c *column) syntax.Expr { return b.refer(c, pos) })
	}
	sel.Items = mapped(sel.GroupBy, func(e syntax.Expr) syntax.Item { return syntax.Item{Expr: e} })
	for _, c := range cells {
		for _, it := range using {
			names := c.names
			if len(using) > 1 || it.Alias.Text != "" || v.On == nil {
				names = append(slices.Clip(names), cmp.Or(it.Alias.Text, syntax.Format(it.Expr)))
			}
			sel.Items = append(sel.Items, syntax.Item{Expr: b.within(c, it.Expr), Alias: syntax.NameAt(strings.Join(names, "_"), pos)})
		}
	}
	if len(sel.Items) == 0 {
		fail(pos, "this PIVOT has no columns, as it has no values and nothing to group by; list the values with IN")
	}
	r, _, _ := b.selectFrom(source{rows, from.namespace}, sel, nil, outer)
	return derived(r.node, outer)
}

func checkPivotWidth(columns int, pos fault.Pos) {
	if columns > mostPivotColumns {
		refuse(pos, "a PIVOT of more than %d columns is not supported; list the values that you want with IN", mostPivotColumns)
	}
}

func crossed(left, right []cell) (cells []cell) {
	for _, l := range left {
		for _, r := range right {
			cells = append(cells, cell{slices.Concat(l.names, r.names), slices.Concat(l.conditions, r.conditions)})
		}
	}
	return cells
}

// within is e with its aggregates over the rows of c.
func (b *binder) within(c cell, e syntax.Expr) syntax.Expr {
	if c.conditions == nil {
		return e
	}
	filtered := syntax.Rewrite(e, func(part syntax.Expr, _ bool) []syntax.Expr {
		written, ok := part.(*syntax.Call)
		if !ok || !combinesRows(written) {
			return nil
		}
		return []syntax.Expr{written.Within(b.refer(newColumn("cell", plan.And(c.conditions...)), e.Pos()))}
	})
	if filtered == e {
		fail(e.Pos(), "a column of a PIVOT needs an aggregate, such as first(%s)", syntax.Format(e))
	}
	return filtered
}

// pivotCells has a cell for each value of key, and has rows compute the key. As in DuckDB, values are compared as text.
func (b *binder) pivotCells(v *syntax.Pivot, key syntax.PivotKey, rows *plan.Project, s scope) (cells []cell) {
	pos, parts := key.Expr.Pos(), []syntax.Expr{key.Expr}
	if key.In != nil {
		parts = partsOf(key.Expr)
	}
	texts := mapped(parts, func(e syntax.Expr) *plan.Expr {
		return plan.Ref(relational.Add(b.out, rows, "pivot", cast(b.expr(e, s), varchar, pos)))
	})
	if key.In == nil {
		return mapped(b.pivotValues(v, key, s.outer), func(value string) cell {
			return cell{[]string{valueName(value)}, []*plan.Expr{call(plan.OpEq, pos, texts[0], plan.StringLit(value))}}
		})
	}
	checkPivotWidth(len(key.In), pos)
	for _, it := range key.In {
		values := partsOf(it.Expr)
		if len(values) != len(texts) {
			fail(it.Expr.Pos(), "this entry has %s, but the PIVOT is on %d", counted(len(values), "value"), len(texts))
		}
		var c cell
		for i, e := range values {
			value, name := b.pivotText(e), "NULL"
			if !value.Null {
				name = valueName(value.Str)
			}
			c.names, c.conditions = append(c.names, name), append(c.conditions, call(plan.OpSame, pos, texts[i], plan.Lit(varchar, value)))
		}
		if slices.ContainsFunc(cells, func(o cell) bool { return slices.EqualFunc(o.conditions, c.conditions, (*plan.Expr).Equal) }) {
			fail(it.Expr.Pos(), "the PIVOT lists %s twice; remove one", syntax.Format(it.Expr))
		}
		if it.Alias.Text != "" {
			c.names = []string{it.Alias.Text}
		}
		cells = append(cells, c)
	}
	return cells
}

func partsOf(e syntax.Expr) []syntax.Expr {
	if row, ok := e.(*syntax.Row); ok {
		return row.Items
	}
	return []syntax.Expr{e}
}

// valueName is what a value's column is called.
func valueName(value string) string { return cmp.Or(value, "''") }

// pivotText is a value after IN, where a bare name is a string.
func (b *binder) pivotText(e syntax.Expr) plan.Value {
	if c, ok := e.(*syntax.Column); ok && len(c.Path) == 1 {
		return plan.Value{Str: c.Path[0].Text}
	}
	s := scope{}.inner("the values of a PIVOT")
	return b.constant(cast(b.expr(e, s), varchar, e.Pos()), s.clause, e.Pos())
}

// pivotValues runs a query for the values of key. They are sorted as text, or else in the order of the key's own query.
func (b *binder) pivotValues(v *syntax.Pivot, key syntax.PivotKey, outer scope) []string {
	// Planning changes a plan, so this one shares no CTE with the statement's.
	outer.ctes = outer.ctes.unbound()
	pos, values := key.Expr.Pos(), &plan.Aggregate{}
	var value *plan.Expr
	if key.Query == nil {
		from := b.source(v.Source, outer)
		values.Input, value = from.node, b.expr(key.Expr, outer.over(from.namespace, "PIVOT"))
	} else {
		r := b.query(key.Query, outer)
		checkWidth(key.Query, r, 1)
		numbered := &plan.Window{Input: r.node}
		first := plan.Agg{Func: plan.AggMin, Args: []*plan.Expr{relational.RowNumber(b.out, numbered)}, Col: b.out.NewColumn("first", bigint)}
		values.Input, values.Aggs, value = numbered, []plan.Agg{first}, refs(r.node)[0]
	}
	text := relational.GroupBy(b.out, values, "value", cast(value, varchar, pos))
	if relational.Correlated(values) || b.env.Texts == nil {
		refuse(pos, "finding the values of a PIVOT is not supported here; list them with IN")
	}
	present := &plan.Filter{Input: values, Cond: negatedIf(true, call(plan.OpIsNull, pos, plan.Ref(text)))}
	sorted := &plan.Sort{Input: present, Keys: []plan.SortKey{{Expr: refs(values)[len(values.Aggs)]}}}
	query := *b.out
	query.Root, query.Names = relational.Keep(&plan.Limit{Input: sorted, Count: mostPivotColumns + 1}, []plan.Column{text}), []string{"value"}
	b.env.Settings.session().Apply(&query)
	return must(b.env.Texts(&query))
}

// unbound copies c and the entries before it, as they were before any was used.
func (c *cte) unbound() *cte {
	if c == nil {
		return nil
	}
	fresh := *c
	fresh.shared, fresh.scope.ctes = nil, c.scope.ctes.unbound()
	return &fresh
}
