package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

// stage and operator are a plan as every format show it.
type stage struct {
	ID            int       `json:"id"`
	Exchange      string    `json:"exchange"`
	Keys          []string  `json:"keys,omitempty"`
	Ordered       bool      `json:"ordered"`
	EstimatedRows int64     `json:"estimated_rows"`
	Actual        *measured `json:"actual,omitempty"`
	Root          *operator `json:"root"`
}

type measured struct {
	Rows    int64    `json:"rows"`
	Bytes   int64    `json:"bytes"`
	Seconds float64  `json:"seconds"`
	Notes   []string `json:"notes,omitempty"`
	Joins   []Join   `json:"joins,omitempty"` // which Notes has in words
}

type operator struct {
	Operator   string      `json:"operator"`
	Detail     string      `json:"detail,omitempty"`
	KeyFilters []string    `json:"key_filters,omitempty"`
	Stage      *int        `json:"stage,omitempty"` // the stage that it reads
	Inputs     []*operator `json:"inputs,omitempty"`
}

func describe(s *plan.Staged, actual []StageStats) []stage {
	roots := make([]plan.Node, len(s.Stages))
	for i, st := range s.Stages {
		roots[i] = st.Root
	}
	d := describer{newNamer(roots...), map[int]*plan.Join{}}
	for _, root := range roots {
		plan.Walk(root, func(n plan.Node) {
			if j, ok := n.(*plan.Join); ok && j.ID > 0 {
				d.joins[j.ID] = j
			}
		})
	}
	out := make([]stage, len(s.Stages))
	for i, st := range s.Stages {
		out[i] = stage{ID: st.ID, Exchange: st.Exchange.String(), Ordered: st.Ordered, EstimatedRows: st.Rows, Root: d.node(st.Root)}
		if l := st.Loop; l != nil {
			detail := fmt.Sprintf("into stage %d, and in place of stage %d, until there are no rows", l.All, l.Latest)
			out[i].Root = &operator{Operator: "recurse", Detail: detail, Inputs: []*operator{out[i].Root}}
		}
		for _, k := range st.Keys {
			out[i].Keys = append(out[i].Keys, d.name(k, ""))
		}
		if i < len(actual) {
			out[i].Actual = new(measured(actual[i]))
		}
	}
	return out
}

type describer struct {
	namer
	joins map[int]*plan.Join // by ID
}

func (d describer) node(node plan.Node) *operator {
	op := &operator{}
	switch n := node.(type) {
	case *plan.Scan:
		op.Operator, op.Detail = "scan", fmt.Sprintf("%s [%s]", n.Table.Name(), d.columns(n.Cols))
		for _, f := range n.KeyFilters {
			op.KeyFilters = append(op.KeyFilters, d.keyFilter(f))
		}
	case *plan.Values:
		op.Operator, op.Detail = "values", fmt.Sprintf("%s [%s]", rows(int64(len(n.Rows))), d.columns(n.Cols))
	case *plan.Series:
		op.Operator, op.Detail = "series", fmt.Sprintf("%s from %d by %d [%s]", rows(n.Count), n.Start, n.Step, d.column(n.Col))
	case *plan.StageInput:
		op.Operator, op.Detail, op.Stage = "read", fmt.Sprintf("stage %d [%s]", n.Stage.ID, d.columns(n.Cols)), &n.Stage.ID
	case *plan.Filter:
		op.Operator, op.Detail = "filter", d.expr(n.Cond)
	case *plan.Project:
		op.Operator, op.Detail = "project", joined(len(n.Cols), ", ", func(i int) string { return d.defined(n.Cols[i], n.Values[i]) })
	case *plan.Join:
		op.Operator, op.Detail = n.Kind.String()+" join", d.join(n)
	case *plan.Aggregate:
		op.Operator, op.Detail = [...]string{"", "partial ", "final "}[n.Phase]+"aggregate", d.aggregate(n)
	case *plan.Sort:
		op.Operator, op.Detail = "sort", d.sort(n)
	case *plan.Window:
		op.Operator, op.Detail = "window", d.window(n)
	case *plan.Repeat:
		op.Operator, op.Detail = "repeat", d.expr(n.Times)+" times as "+d.column(n.Copy)
	case *plan.Limit:
		op.Operator, op.Detail = "limit", "all"
		if n.Count >= 0 {
			op.Detail = fmt.Sprint(n.Count)
		}
		if n.Offset > 0 {
			op.Detail += fmt.Sprintf(" offset %d", n.Offset)
		}
	case *plan.UnionAll:
		op.Operator, op.Detail = "union all", "["+d.columns(n.Cols)+"]"
	default:
		op.Operator = fmt.Sprintf("%T", n)
	}
	for _, in := range node.Inputs() {
		op.Inputs = append(op.Inputs, d.node(*in))
	}
	return op
}

func (d describer) keyFilter(f plan.KeyFilter) string {
	text := d.name(f.Column, "") + " in "
	if j := d.joins[f.Join]; j != nil && f.Key < len(j.Keys) {
		if build, ok := j.Right.(*plan.StageInput); ok {
			return text + fmt.Sprintf("%s of stage %d", d.expr(j.Keys[f.Key].Right), build.Stage.ID)
		}
	}
	return text + fmt.Sprintf("key %d of join %d", f.Key, f.Join)
}

func (d describer) join(n *plan.Join) string {
	var parts []string
	if len(n.Keys) > 0 {
		parts = append(parts, "on "+joined(len(n.Keys), " and ", func(i int) string {
			k, op := n.Keys[i], plan.OpEq
			if k.NullsEqual {
				op = plan.OpSame
			}
			return d.expr(plan.Call(op, plan.Of(plan.Bool), k.Left, k.Right))
		}))
	}
	if len(n.Bounds) > 0 {
		parts = append(parts, "sorted by "+d.expr(n.Bounds[0].Right))
	}
	if n.Cond != nil {
		parts = append(parts, "where "+d.expr(n.Cond))
	}
	if n.Kind == plan.MarkJoin {
		parts = append(parts, "as "+d.column(n.Mark))
	}
	return strings.Join(parts, " ")
}

func (d describer) aggregate(n *plan.Aggregate) string {
	parts := []string{joined(len(n.Aggs), ", ", func(i int) string {
		a := n.Aggs[i]
		if n.Phase == plan.Final {
			return d.column(a.Col)
		}
		return d.call(a) + " as " + d.column(a.Col)
	})}
	if len(n.Keys) > 0 {
		parts = append(parts, "by "+joined(len(n.Keys), ", ", func(i int) string { return d.defined(n.KeyCols[i], n.Keys[i]) }))
		if n.Groups > 0 {
			parts = append(parts, "(about "+counted(n.Groups, "group")+")")
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), " ")
}

func (d describer) call(a plan.Agg) string {
	args := d.list(a.Args)
	if len(a.Args) == 0 {
		args = "*"
	}
	if a.Distinct {
		args = "distinct " + args
	}
	text := a.Func + "(" + args + ")"
	if a.Filter != nil {
		text += " filter (" + d.expr(a.Filter) + ")"
	}
	return text
}

func (d describer) sort(n *plan.Sort) string {
	text := d.order(n.Keys)
	if n.Top > 0 {
		text += fmt.Sprintf(" (top %d)", n.Top)
	}
	return text
}

func (d describer) order(keys []plan.SortKey) string {
	return joined(len(keys), ", ", func(i int) string {
		key := d.expr(keys[i].Expr)
		if keys[i].Desc {
			key += " desc"
		}
		if keys[i].NullsFirst {
			key += " nulls first"
		}
		return key
	})
}
