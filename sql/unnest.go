package sql

import (
	"fmt"
	"math"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// unnesting collects a block's calls of UNNEST.
type unnesting struct {
	// levels are applied from the last to the first, so that lists of different depths are zipped at their innermost level.
	levels []relational.Lists
	barred clause // where the binder is, if no call is allowed there
}

func (u *unnesting) add(q *plan.Query, list *plan.Expr, level int) *plan.Expr {
	for len(u.levels) <= level {
		u.levels = append(u.levels, relational.Lists{})
	}
	return u.levels[level].Add(q, list)
}

func (u *unnesting) over(q *plan.Query, node plan.Node) plan.Node {
	for _, lists := range slices.Backward(u.levels) {
		node = lists.Over(q, node)
	}
	return node
}

// bar allows no call until the function that it returns is called.
func (u *unnesting) bar(c clause) (lift func()) {
	before := u.barred
	u.barred = c
	return func() { u.barred = before }
}

func isUnnest(e syntax.Expr) bool { return callOf(e, "unnest") != nil || callOf(e, "unlist") != nil }

// expandingCall binds the calls that stand for several rows or columns. It is nil for any other.
func (b *binder) expandingCall(e *syntax.Call, s scope) *plan.Expr {
	pos := e.Pos()
	switch e.Name {
	case "columns", "unpack":
		fail(pos, "COLUMNS is allowed only in SELECT, WHERE, DISTINCT ON, ORDER BY and UNPIVOT")
	case "unnest", "unlist":
		columns := b.unnest(e, s)
		if columns[0].name != "" {
			fail(pos, "UNNEST of a struct gives several columns, so it must be a whole item of SELECT")
		}
		return columns[0].value
	case "regexp_split_to_table":
		checkPlain(e)
		return b.unnested(e, s, 1, func() *plan.Expr { return call("string_split_regex", pos, b.exprs(e.Args, s)...) })
	case "generate_subscripts":
		if checkPlain(e); len(e.Args) != 2 || syntax.Format(e.Args[1]) != "1" {
			refuse(pos, "generate_subscripts is supported only as generate_subscripts(list, 1)")
		}
		return b.unnested(e, s, 1, func() *plan.Expr {
			return call("generate_series", pos, plan.IntLit(1), call("array_length", pos, b.expr(e.Args[0], s)))
		})
	}
	return nil
}

// unnest binds a call in a select list. It gives one column with no name, or else the fields of a struct.
func (b *binder) unnest(e *syntax.Call, s scope) []*column {
	depth, parents := b.unnestOptions(e, s)
	var t plan.Type
	value := b.unnested(e, s, depth, func() *plan.Expr {
		arg := b.expr(e.Args[0], s)
		if t = arg.Type; t.Kind != plan.List && t.Kind != plan.Struct && t.Kind != plan.Null {
			fail(e.Args[0].Pos(), "UNNEST takes a list or a struct, not %s", t)
		}
		return arg
	})
	return flattened(newColumn("", value), depth-listDepth(t), parents)
}

func (b *binder) unnestOptions(e *syntax.Call, s scope) (depth int, parents bool) {
	if checkPlain(e); len(e.Args) == 0 || e.Over != nil {
		fail(e.Pos(), "UNNEST takes a list or a struct, and no OVER")
	}
	recursive := false
	for _, arg := range e.Args[1:] {
		named, ok := arg.(*syntax.Named)
		if !ok {
			fail(arg.Pos(), "UNNEST takes one list; for several, call it once for each")
		}
		v := b.constant(cast(b.expr(named.Value, s), bigint, arg.Pos()), "an option of UNNEST", arg.Pos()).Int.Int64()
		switch name := syntax.Fold(named.Name.Text); name {
		case "recursive":
			recursive = v != 0
		case "keep_parent_names":
			parents = v != 0
		case "max_depth":
			if depth = int(min(v, math.MaxInt32)); v < 1 {
				fail(arg.Pos(), "max_depth must be at least 1")
			}
		default:
			fail(arg.Pos(), "UNNEST has no option %q%s", name, suggest(name, []string{"recursive", "max_depth", "keep_parent_names"}, "options"))
		}
	}
	if depth == 0 && recursive {
		depth = math.MaxInt32
	}
	return max(depth, 1), parents
}

// listDepth is how many lists a value is inside. An untyped NULL stands for a list.
func listDepth(t plan.Type) (depth int) {
	if t.Kind == plan.Null {
		return 1
	}
	for ; t.Kind == plan.List; t = t.Element() {
		depth++
	}
	return depth
}

// unnested takes what bind gives out of up to so many lists. That happens after all else but DISTINCT and ORDER BY, unless the
// elements are grouped by.
func (b *binder) unnested(e *syntax.Call, s scope, depth int, bind func() *plan.Expr) *plan.Expr {
	early, where := s.clause == inGroupBy, s.unnests.barred
	if s.groups == nil || !early && !s.clause.seesGroups() {
		where = s.clause
	} else if s.groups.windows.inside {
		where = "a window function"
	}
	allow := s.unnests.bar("another; use unnest(x, recursive := true)")
	list := bind()
	allow()
	depth = min(depth, listDepth(list.Type))
	early = early || depth > 0 && depth <= len(s.keyUnnests.levels) && s.keyUnnests.levels[depth-1].Has(list)
	if where != "" && (!early || where != inHaving) {
		fail(e.Pos(), "%s is not allowed in %s", e.Name, where)
	}
	u := &s.keyUnnests
	if !early && depth > 0 {
		u, list = &s.unnests, s.groups.lift(list, e.Pos())
	}
	for level := depth - 1; level >= 0; level-- {
		if list = u.add(b.out, list, level); early {
			s.groups.inputs[list.Column] = true
		}
	}
	return list.At(e.Pos())
}

// flattened is c, or if it is a struct its fields, down to a depth.
func flattened(c *column, depth int, parents bool) (columns []*column) {
	if depth <= 0 || c.value.Type.Kind != plan.Struct || c.value.Type.Members() == nil {
		return []*column{c}
	}
	for _, f := range fields(c.value) {
		if parents && c.name != "" {
			f = newColumn(c.name+"."+f.name, f.value)
		}
		columns = append(columns, flattened(f, depth-1, parents)...)
	}
	return columns
}

func fields(value *plan.Expr) (columns []*column) {
	for i, m := range value.Type.Members() {
		if m.Name == "" {
			m.Name = fmt.Sprint("element", i+1)
		}
		columns = append(columns, newColumn(m.Name, functions.Member(value, i)))
	}
	return columns
}

// unnestTable binds UNNEST in FROM.
func (b *binder) unnestTable(e *syntax.Call, s scope) source {
	if len(e.Args) != 1 {
		fail(e.Pos(), "in FROM, UNNEST takes one list and no options; in SELECT it takes options, and several calls are zipped")
	}
	list := b.expr(e.Args[0], s)
	if list.Type.Kind != plan.List {
		fail(e.Args[0].Pos(), "in FROM, UNNEST takes a list, not %s", list.Type)
	}
	node := b.elements(list)
	return source{node, named(e.Name, columnsOf(node))}
}

// elements has a row for each element of a list.
func (b *binder) elements(list *plan.Expr) plan.Node {
	var lists relational.Lists
	lists.Add(b.out, list)
	return lists.Over(b.out, oneRow())
}
