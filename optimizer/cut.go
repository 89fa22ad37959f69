package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// cut splits the plan into stages, at the places where rows may have to change partition.
func cut(o *optimizer) {
	o.staged = &plan.Staged{Names: o.query.Names}
	c := cutter{o, map[*plan.CTE]*plan.Stage{}, map[int]rounds{}}
	c.stage(o.query.Root, plan.GatherExchange, nil, true)
}

type cutter struct {
	*optimizer
	shared map[*plan.CTE]*plan.Stage
	open   map[int]rounds // the recursions whose Step is being cut, by ID
}

// stage makes a stage of root, after those that it needs. observed says that its consumer can tell the order of its rows.
func (c cutter) stage(root plan.Node, exchange plan.Exchange, keys []plan.ColumnID, observed bool) *plan.Stage {
	rows := c.estimate(root).count()
	root = c.cut(root)
	s := &plan.Stage{ID: len(c.staged.Stages), Root: root, Exchange: exchange, Keys: keys, Ordered: observed && hasOrder(root), Rows: rows}
	c.staged.Stages = append(c.staged.Stages, s)
	return s
}

func (c cutter) stageOf(cte *plan.CTE) *plan.Stage {
	if c.shared[cte] == nil {
		c.shared[cte] = c.stage(cte.Root, plan.GatherExchange, nil, true)
	}
	return c.shared[cte]
}

// routedBy is the exchange that brings together the rows with equal keys.
func routedBy(keys []plan.ColumnID) plan.Exchange {
	if len(keys) == 0 {
		return plan.GatherExchange
	}
	return plan.HashExchange
}

func read(s *plan.Stage) *plan.StageInput {
	cols := slices.Clone(s.Root.Columns())
	return &plan.StageInput{Stage: s, From: idsOf(cols), Cols: cols}
}

// cut gives the part of node that runs in the same stage as it. The estimates of node and those below it were made by
// stage, before anything was cut.
func (c cutter) cut(node plan.Node) plan.Node {
	switch n := node.(type) {
	case *plan.CTERef:
		return &plan.StageInput{Stage: c.stageOf(n.CTE), From: n.From, Cols: n.Cols}
	case *plan.Recursive:
		return c.cutRecursion(n)
	case *plan.Working:
		return c.open[n.ID].read(n)
	case *plan.Window:
		keys := idsOf(columnsRead(n.Partition...))
		n.Input = read(c.stage(n.Input, routedBy(keys), keys, true))
		return n
	case *plan.Join:
		exchange := plan.HashExchange
		if len(n.Keys) == 0 {
			exchange = plan.BroadcastExchange
		}
		// The build side goes first, so that its key filters are ready for every stage of the probe side.
		n.Right = read(c.stage(n.Right, exchange, mapped(n.Keys, func(k plan.JoinKey) plan.ColumnID { return k.Right.Column }), false))
		n.LeftRows = c.estimate(n.Left).count()
		n.Left = c.cut(n.Left)
		return n
	case *plan.Scan:
		for i, f := range n.KeyFilters {
			n.KeyFilters[i].Passing = c.passing[joinKey{f.Join, f.Key}]
		}
	case *plan.Sort:
		n.Input = read(c.stage(n.Input, plan.RangeExchange, nil, true))
		return n
	case *plan.Aggregate:
		if n.Phase == plan.Whole {
			return c.splitAggregate(n)
		}
	}
	for _, in := range node.Inputs() {
		*in = c.cut(*in)
	}
	return node
}

func (c cutter) splitAggregate(a *plan.Aggregate) plan.Node {
	groups := c.estimate(a)
	partial := &plan.Aggregate{
		Input: a.Input, KeyCols: c.fresh(a.KeyCols), Keys: a.Keys, Aggs: slices.Clone(a.Aggs), Phase: plan.Partial, Groups: groups.count(),
		InputRows: c.estimate(a.Input).count(),
	}
	c.estimates[partial] = groups
	final := &plan.Aggregate{KeyCols: a.KeyCols, Keys: refs(partial.KeyCols), Phase: plan.Final, Groups: partial.Groups}
	for i, g := range a.Aggs {
		part := c.query.NewColumn(g.Col.Name, g.Col.Type)
		partial.Aggs[i].Col, g.Args = part, []*plan.Expr{plan.Ref(part)}
		final.Aggs = append(final.Aggs, g)
	}
	keys := idsOf(partial.KeyCols)
	final.Input = read(c.stage(partial, routedBy(keys), keys, false))
	return final
}

// hasOrder reports whether the order of node's rows means anything.
func hasOrder(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Aggregate:
		return false
	case *plan.StageInput:
		return n.Stage.Ordered
	case *plan.Join:
		return !followsRight(n.Kind) && n.Kind != plan.FullJoin && hasOrder(n.Left)
	case *plan.Window:
		return len(n.Partition) == 0
	case *plan.Filter, *plan.Project, *plan.Limit, *plan.Repeat:
		return hasOrder(*n.Inputs()[0])
	}
	return true
}
