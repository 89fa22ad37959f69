package sql

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func (b *binder) union(u *syntax.Union, outer scope) relation {
	defer b.height.Leave(b.enter(u))
	arms := mapped(u.Arms, func(arm syntax.Body) relation { return b.body(arm, outer) })
	if u.ByName {
		b.alignByName(u, arms)
	}
	union := &plan.UnionAll{}
	for _, c := range arms[0].node.Columns() {
		union.Cols = append(union.Cols, b.out.NewColumn(c.Name, c.Type))
	}
	for i, arm := range arms {
		columns, pos := arm.node.Columns(), u.Arms[i].Pos()
		if len(columns) != len(union.Cols) {
			fail(pos, "this arm of the %s has %s, but the first has %d", u.Op, counted(len(columns), "column"), len(union.Cols))
		}
		for j, c := range columns {
			t, ok := unionType(union.Cols[j].Type, c.Type)
			if !ok {
				fail(pos, "column %d of the %s mixes %s and %s; add a cast", j+1, u.Op, union.Cols[j].Type, c.Type)
			}
			union.Cols[j].Type = t
		}
	}
	r := relation{node: union}
	for i, arm := range arms {
		values := refs(arm.node)
		for j, v := range values {
			values[j] = cast(v, union.Cols[j].Type, u.Arms[i].Pos())
		}
		union.Arms = append(union.Arms, b.converted(arm, values))
		r.spellings = append(r.spellings, arm.spellings...)
	}
	switch {
	case u.Op != "UNION":
		r.node = relational.Combine(b.out, setOps[setOp{u.Op, u.All}], union)
	case !u.All:
		r.node = b.distinct(union, 0, u.Pos())
	}
	return r
}

// alignByName gives every arm every column that any has, in the order of first appearance.
func (b *binder) alignByName(u *syntax.Union, arms []relation) {
	var names []string
	places := map[string]int{}
	for _, arm := range arms {
		for _, name := range arm.names() {
			if _, known := places[syntax.Fold(name)]; !known {
				places[syntax.Fold(name)], names = len(names), append(names, name)
			}
		}
	}
	limitColumns(len(names), u.Pos())
	for i, arm := range arms {
		b.addColumns(len(names), u.Arms[i].Pos())
		missing := plan.NullOf(plan.Of(plan.Null))
		values := slices.Repeat([]*plan.Expr{missing}, len(names))
		for _, c := range arm.node.Columns() {
			at := places[syntax.Fold(c.Name)]
			if values[at] != missing {
				fail(u.Arms[i].Pos(), "this arm of the UNION BY NAME has two columns called %q; rename one", c.Name)
			}
			values[at] = plan.Ref(c)
		}
		own := arm.names()
		spellings := mapped(arm.spellings, func(s spelling) spelling { return spelling{s.text, places[syntax.Fold(own[s.column])]} })
		arms[i] = relation{b.project(arm.node, values, names), spellings}
	}
}

type setOp struct {
	name string
	all  bool
}

var setOps = map[setOp]relational.SetOp{
	{"INTERSECT", false}: relational.Intersect, {"INTERSECT", true}: relational.IntersectAll,
	{"EXCEPT", false}: relational.Except, {"EXCEPT", true}: relational.ExceptAll,
}

// unionType is more lenient than other places that mix types: anything becomes text, and a boolean any number.
func unionType(a, b plan.Type) (plan.Type, bool) {
	if t, ok := functions.CommonType(a, b); ok {
		return t, true
	}
	takes := func(to, from plan.Type) bool {
		return to.Kind == plan.String || to.IsNumber() && from.Kind == plan.Bool
	}
	if takes(a, b) {
		return a, true
	}
	return b, takes(b, a)
}
