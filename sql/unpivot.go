package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// unpivot repeats each row once for each of the columns that become rows, and has each copy take one of them.
func (b *binder) unpivot(u *syntax.Unpivot, outer scope) source {
	from, pos := b.source(u.Source, outer), u.Pos()
	s := outer.over(from.namespace, "UNPIVOT")
	items := b.expandStars(u.On, s)
	choices := make([][]*plan.Expr, 1+len(u.Values)) // the name, and then each value
	var used []*column
	for _, it := range items {
		it.expr = stringsAsNames(it.expr)
		parts, read := b.operands(it.expr, s), b.columnsRead(it.expr, s)
		switch {
		case len(parts) != len(u.Values):
			fail(it.expr.Pos(), "UNPIVOT names %s, but this has %d", counted(len(u.Values), "value"), len(parts))
		case read == nil:
			fail(it.expr.Pos(), "each entry of UNPIVOT must read a column")
		}
		name := plan.StringLit(cmp.Or(it.alias, strings.Join(columnNames(read), "_")))
		for i, part := range slices.Concat([]*plan.Expr{name}, parts) {
			choices[i] = append(choices[i], part)
		}
		used = append(used, read...)
	}
	choices = mapped(choices, func(c []*plan.Expr) []*plan.Expr { return must(functions.Unify(c, pos)) })
	copies, picked := b.eachInTurn(from.node, plan.IntLit(int64(len(items))), choices)
	out := &plan.Project{Input: copies}
	for _, c := range without(from.columns, used) {
		relational.Add(b.out, out, c.name, c.read(pos))
	}
	var present []*plan.Expr
	for i, name := range slices.Concat([]syntax.Name{u.Name}, u.Values) {
		value := relational.Add(b.out, out, name.Text, picked[i])
		if i > 0 && !u.IncludeNulls {
			present = append(present, negatedIf(true, call(plan.OpIsNull, pos, plan.Ref(value))))
		}
	}
	if present == nil {
		return derived(out, outer)
	}
	return derived(&plan.Filter{Input: out, Cond: plan.And(present...)}, outer)
}

// eachInTurn repeats input's rows count times, and has the nth copy pick the nth of each set of choices. Every copy goes through
// all the choices, so many are first dealt out in blocks, to a few copies.
func (b *binder) eachInTurn(input plan.Node, count *plan.Expr, sets [][]*plan.Expr) (copies plan.Node, picked []*plan.Expr) {
	const few, blocks = 32, 8
	repeat := &plan.Repeat{Input: input, Times: count, Copy: b.out.NewColumn("copy", bigint)}
	nth, n := plan.Ref(repeat.Copy), len(sets[0])
	if n <= few {
		return repeat, mapped(sets, func(choices []*plan.Expr) *plan.Expr { return chosen(nth, 0, choices) })
	}
	size := (n + blocks - 1) / blocks
	perBlock, dealt := plan.IntLit(int64(size)), relational.Keep(repeat, input.Columns())
	repeat.Times = call("//", 0, call(plan.OpAdd, 0, count, plan.IntLit(int64(size-1))), perBlock)
	left := relational.Add(b.out, dealt, "left", call("least", 0, call(plan.OpSub, 0, count, call(plan.OpMul, 0, nth, perBlock)), perBlock))
	return b.eachInTurn(dealt, plan.Ref(left), mapped(sets, func(choices []*plan.Expr) (block []*plan.Expr) {
		for place := range size {
			var rivals []*plan.Expr
			for i := place; i < n; i += size {
				rivals = append(rivals, choices[i])
			}
			block = append(block, plan.Ref(relational.Add(b.out, dealt, "", chosen(nth, 0, rivals))))
		}
		return block
	}))
}

// stringsAsNames reads a string, alone or in a row, as the name of a column.
func stringsAsNames(e syntax.Expr) syntax.Expr {
	return syntax.Rewrite(e, func(part syntax.Expr, _ bool) []syntax.Expr {
		if l, ok := part.(*syntax.Literal); ok && l.Kind == syntax.String {
			return []syntax.Expr{syntax.ColumnNamed(syntax.NameAt(l.Text, l.Pos()))}
		} else if _, isRow := part.(*syntax.Row); isRow {
			return nil
		}
		return []syntax.Expr{part}
	})
}

// chosen is values[index - first], by halving.
func chosen(index *plan.Expr, first int, values []*plan.Expr) *plan.Expr {
	half := len(values) / 2
	if half == 0 {
		return values[0]
	}
	early := call(plan.OpLt, 0, index, plan.IntLit(int64(first+half)))
	return plan.Call(plan.OpCase, values[0].Type, early, chosen(index, first, values[:half]), chosen(index, first+half, values[half:]))
}

// columnsRead lists the columns of s that e names, outside its subqueries.
func (b *binder) columnsRead(e syntax.Expr, s scope) (read []*column) {
	syntax.Walk(e, func(part syntax.Expr) bool {
		if ref, ok := part.(*syntax.Column); ok {
			col := b.resolved[ref]
			for n := len(ref.Path); col == nil && n > 0; n-- { // the rest may be fields
				col = s.find(ref.Path[:n])
			}
			if col != nil && !slices.Contains(read, col) {
				read = append(read, col)
			}
		}
		return true
	})
	return read
}

func without(columns, others []*column) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool {
		return slices.ContainsFunc(others, func(o *column) bool { return o.key == c.key && o.table == c.table })
	})
}
