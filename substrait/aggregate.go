package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

func (r *reader) aggregate(rel *pb.AggregateRel) relation {
	in := r.relation("input", rel.Input)
	own := r.producer.dataFusion && len(rel.Groupings) > 1 && len(rel.GroupingExpressions) > 0 && rel.Common.GetEmit() == nil
	if own {
		rel = spelledOut(rel)
	}
	keys, sets, inline := r.groupings(rel, in.fields)
	node, which := &plan.Aggregate{Input: in.node}, r.out.NewColumn("set", bigint)
	out := &plan.Project{}
	for i, key := range keys {
		name := numbered("key", i)
		if key.Kind == plan.ExprColumn {
			name = key.Name
		}
		value := plan.Ref(relational.GroupBy(r.out, node, name, key))
		if len(sets) > 1 && value.Type == interval { // it is an aggregate, which a set without the key also has
			value = relational.OnlyInSets(plan.Ref(which), sets, i, value)
		}
		relational.Add(r.out, out, name, value)
	}
	if own {
		relational.Add(r.out, out, "absent", r.absentKeys(plan.Ref(which), sets, len(keys)))
	}
	for i, m := range rel.Measures {
		mark := r.pushAt("measures", i)
		relational.Add(r.out, out, numbered("measure", i), r.measure(m, in.fields, node))
		r.pop(mark)
	}
	switch {
	case len(sets) > 1:
		out.Input = relational.GroupingSets(r.out, node, sets, which)
		if !own {
			r.numberSets(out, which, inline)
		}
	case len(node.Keys)+len(node.Aggs) == 0:
		out.Input = &plan.Values{Rows: [][]plan.Value{{}}}
	default:
		out.Input = node
	}
	return whole(out)
}

// measure adds the aggregates that m needs to node, and gives m's value in terms of them.
func (r *reader) measure(m *pb.AggregateRel_Measure, fields []plan.Column, node *plan.Aggregate) *plan.Expr {
	var filter *plan.Expr
	if m.Filter != nil {
		filter = r.condition("filter", m.Filter, fields)
	}
	defer r.pop(r.push("measure"))
	f := m.Measure
	if f == nil {
		r.fail("the measure has no function")
	}
	c := r.combining(f, fields, inGroups)
	c.order = r.sortKeys(f.GetSorts(), fields)
	c.over = func(name string, args ...*plan.Expr) *plan.Expr {
		name, args, t, err := functions.BindAggregate(name, args, 0)
		r.check(err)
		agg := plan.Agg{Col: r.out.NewColumn(name, t), Func: name, Args: args, Distinct: c.distinct && len(args) > 0, Filter: filter}
		agg.OrderBy = slices.Clone(c.order)
		node.Aggs = append(node.Aggs, agg)
		return plan.Ref(agg.Col)
	}
	return c.result()
}

// combiningCall is a call of an aggregate or a window function.
type combiningCall interface {
	invocation
	GetPhase() pb.AggregationPhase
	GetInvocation() pb.AggregateFunction_AggregationInvocation
}

func (r *reader) combining(f combiningCall, fields []plan.Column, as role) *call {
	if p := f.GetPhase(); p != pb.AggregationPhase_AGGREGATION_PHASE_UNSPECIFIED && p != pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT {
		r.refuse("%s is not supported; send the whole aggregate, and gqe will split it", p)
	}
	c := r.call(f, fields, as)
	c.distinct = f.GetInvocation() == pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
	return c
}
