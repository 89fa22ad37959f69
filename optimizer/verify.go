package optimizer

import (
	"fmt"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// verify checks the plan, if Options.Verify asks. result is the types that the query must give.
func (o *optimizer) verify(after string, result []plan.Type) error {
	if !o.Verify {
		return nil
	}
	v := &verifier{defined: map[plan.ColumnID]bool{}, subqueries: map[*plan.Subquery]bool{}, built: map[int]*plan.Join{}}
	root := o.query.Root
	if o.staged != nil {
		v.stages(o.staged)
		root = o.staged.Stages[len(o.staged.Stages)-1].Root
	} else {
		for _, r := range o.roots() {
			v.node(*r, nil)
		}
	}
	v.check(slices.Equal(typesOf(root.Columns()), result), "the result's types changed to %v", typesOf(root.Columns()))
	if v.problem != "" {
		return fault.New(fault.Internal, "internal error: the plan is broken after %s: %s", after, v.problem)
	}
	return nil
}

type verifier struct {
	defined    map[plan.ColumnID]bool
	subqueries map[*plan.Subquery]bool
	stage      *plan.Stage        // the one being checked, or nil before the cut
	built      map[int]*plan.Join // by ID
	problem    string             // the first
}

func (v *verifier) check(ok bool, format string, args ...any) bool {
	if !ok && v.problem == "" {
		v.problem = fmt.Sprintf(format, args...)
	}
	return ok
}

func (v *verifier) define(cols ...plan.Column) {
	for _, c := range cols {
		v.check(c.ID != 0 && !v.defined[c.ID], "column %s#%d is defined twice", c.Name, c.ID)
		v.defined[c.ID] = true
	}
}

// values checks columns that are given by expressions. One that passes a column on may keep its ID.
func (v *verifier) values(cols []plan.Column, values []*plan.Expr) {
	if !v.check(len(cols) == len(values), "%d columns have %d values", len(cols), len(values)) {
		return
	}
	for i, c := range cols {
		v.check(c.Type == values[i].Type, "column %s#%d is %s but its value is %s", c.Name, c.ID, c.Type, values[i].Type)
		if values[i].Column != c.ID {
			v.define(c)
		}
	}
}

// reads checks a node that reads the columns from of root.
func (v *verifier) reads(root plan.Node, from []plan.ColumnID, cols []plan.Column) {
	if !v.check(len(from) == len(cols), "%d columns are read as %d", len(from), len(cols)) {
		return
	}
	values := make([]*plan.Expr, len(from))
	for i, id := range from {
		values[i] = plan.Ref(plan.Column{ID: id, Name: cols[i].Name, Type: cols[i].Type})
		v.expr(values[i], root.Columns())
	}
	v.values(cols, values)
}

func (v *verifier) node(node plan.Node, outer []plan.Column) {
	for _, in := range node.Inputs() {
		if isLateral(node) && in == &node.(*plan.Join).Right {
			v.node(*in, slices.Concat(node.(*plan.Join).Left.Columns(), outer))
		} else {
			v.node(*in, outer)
		}
	}
	scope := append(inputColumns(node), outer...)
	for _, e := range node.Exprs() {
		v.expr(*e, scope)
	}
	switch n := node.(type) {
	case *plan.Scan:
		v.define(n.Cols...)
		v.check(slices.Equal(typesOf(n.Cols), mapped(n.Fields, func(f int) plan.Type { return n.Table.Fields()[f].Type })),
			"a scan's columns differ from the fields of %s", n.Table.Name())
	case *plan.Values:
		v.define(n.Cols...)
		v.check(all(n.Rows, func(row []plan.Value) bool { return len(row) == len(n.Cols) }), "a row of values has the wrong width")
	case *plan.Series:
		v.define(n.Col)
	case *plan.CTERef:
		v.reads(n.CTE.Root, n.From, n.Cols)
	case *plan.StageInput:
		v.reads(n.Stage.Root, n.From, n.Cols)
	case *plan.Filter:
		v.check(n.Cond.Type == boolType, "a filter's condition is %s", n.Cond.Type)
	case *plan.Project:
		v.values(n.Cols, n.Values)
	case *plan.Aggregate:
		v.values(n.KeyCols, n.Keys)
		v.define(n.Columns()[len(n.KeyCols):]...)
	case *plan.UnionAll, *plan.Recursive:
		v.define(n.Columns()...)
		for _, arm := range n.Inputs() {
			types := typesOf((*arm).Columns())
			v.check(slices.Equal(types, typesOf(n.Columns())), "an arm of a union or recursion gives %v", types)
		}
	case *plan.Working:
		v.define(n.Cols...)
		v.check(len(n.From) == len(n.Cols), "%d columns of a recursion are read as %d", len(n.From), len(n.Cols))
	case *plan.Repeat:
		v.define(n.Copy)
		v.check(n.Times.Type == countType && n.Copy.Type == countType, "a repetition does not count in BIGINT")
	case *plan.Window:
		earlier := slices.Concat(n.Input.Columns(), outer)
		for _, c := range n.Calls {
			for _, e := range c.Exprs() {
				v.expr(*e, earlier)
			}
			v.define(c.Col)
			earlier = append(earlier, c.Col)
		}
	case *plan.Join:
		v.join(n)
	}
	if v.stage != nil {
		v.inStage(node)
	}
}

func (v *verifier) join(j *plan.Join) {
	if j.Kind == plan.MarkJoin {
		v.define(j.Mark)
	}
	v.check(j.Cond == nil || j.Cond.Type == boolType, "a join's condition is not BOOLEAN")
	for _, k := range j.Keys {
		v.check(k.Left.Type == k.Right.Type, "a join key compares %s with %s", k.Left.Type, k.Right.Type)
		v.expr(k.Left, j.Left.Columns())
		v.expr(k.Right, j.Right.Columns())
	}
	for _, b := range j.Bounds {
		v.check(b.Left.Type == b.Right.Type, "a join's bound compares %s with %s", b.Left.Type, b.Right.Type)
		v.expr(b.Left, j.Left.Columns())
		v.expr(b.Right, j.Right.Columns())
	}
}

func (v *verifier) expr(root *plan.Expr, scope []plan.Column) {
	root.Walk(func(e *plan.Expr) bool {
		switch {
		case isColumn(e):
			if i := indexOf(scope, e.Column); v.check(i >= 0, "column %s#%d is read where it does not exist", e.Name, e.Column) {
				v.check(scope[i].Type == e.Type, "column %s#%d is %s but is read as %s", e.Name, e.Column, scope[i].Type, e.Type)
			}
		case e.Kind == plan.ExprSubquery:
			v.check(v.stage == nil, "a subquery is left")
			if !v.subqueries[e.Subquery] {
				v.subqueries[e.Subquery] = true
				v.node(e.Subquery.Root, scope)
			}
		case e.Is(plan.OpCase):
			v.check(len(e.Args)%2 == 1 && all(results(e), func(r *plan.Expr) bool { return r.Type == e.Type }), "a CASE is malformed")
		case e.Is(plan.OpAnd), e.Is(plan.OpOr):
			v.check(len(e.Args) > 1, "%s has %d arguments", e.Name, len(e.Args))
		}
		return true
	})
}

func (v *verifier) stages(s *plan.Staged) {
	for _, st := range s.Stages {
		plan.Walk(st.Root, func(n plan.Node) {
			if j, ok := n.(*plan.Join); ok && j.ID != 0 {
				v.check(v.built[j.ID] == nil, "two joins have the ID %d", j.ID)
				v.built[j.ID] = j
			}
		})
	}
	for i, st := range s.Stages {
		v.stage = st
		v.check(st.ID == i, "stage %d has the ID %d", i, st.ID)
		v.check((st.Exchange == plan.HashExchange) == (len(st.Keys) > 0), "stage %d has a %s exchange and %d keys", i, st.Exchange, len(st.Keys))
		v.check(all(st.Keys, func(id plan.ColumnID) bool { return has(st.Root.Columns(), id) }), "stage %d lacks one of its keys", i)
		v.node(st.Root, nil)
	}
}

// inStage checks the rules that plan.Stage lays down.
func (v *verifier) inStage(node plan.Node) {
	id := v.stage.ID
	isInput := is[*plan.StageInput]
	switch n := node.(type) {
	case *plan.CTERef, *plan.Recursive, *plan.Working:
		v.check(false, "stage %d has a %T", id, n)
	case *plan.Window:
		v.check(isInput(n.Input) && all(n.Partition, isColumn), "stage %d computes the input or the partition of a window", id)
		for _, c := range n.Calls {
			v.check(!c.Distinct && !c.IgnoreNulls && len(c.OrderBy) == 0, "the window function %s was not rewritten", c.Func)
		}
	case *plan.StageInput:
		v.check(n.Stage.ID < id, "stage %d reads stage %d", id, n.Stage.ID)
	case *plan.Join:
		v.check(isInput(n.Right) && !n.Lateral, "stage %d computes a build side", id)
	case *plan.Sort:
		v.check(isInput(n.Input), "stage %d computes the input of a sort", id)
	case *plan.Aggregate:
		v.check(n.Phase == plan.Partial && node == v.stage.Root || n.Phase == plan.Final && isInput(n.Input) && all(exprsOf(n), isColumn),
			"stage %d has an aggregate out of place", id)
		for _, g := range n.Aggs {
			simple := slices.Contains([]string{plan.AggCount, plan.AggSum, plan.AggMin, plan.AggMax}, g.Func)
			v.check(simple && !g.Distinct && g.Filter == nil && len(g.OrderBy) == 0, "the aggregate %s was not decomposed", g.Func)
		}
	case *plan.Scan:
		for _, f := range n.KeyFilters {
			j := v.built[f.Join]
			if v.check(j != nil && f.Key < len(j.Keys) && isInput(j.Right), "stage %d has a key filter of no join", id) {
				v.check(j.Right.(*plan.StageInput).Stage.ID < id, "stage %d runs before its key filter is built", id)
				v.check(!j.Keys[f.Key].NullsEqual, "stage %d has a key filter that would drop matching NULLs", id)
				v.expr(plan.Ref(plan.Column{ID: f.Column, Type: j.Keys[f.Key].Left.Type}), n.Cols)
			}
		}
	}
}
