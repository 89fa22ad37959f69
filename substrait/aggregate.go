package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

func (r *reader) aggregate(rel *pb.AggregateRel) relation {
	in := r.relation("input", rel.Input)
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
	for i, m := range rel.Measures {
		mark := r.pushAt("measures", i)
		relational.Add(r.out, out, numbered("measure", i), r.measure(m, in.fields, node))
		r.pop(mark)
	}
	var err error
	switch {
	case len(sets) > 1:
		out.Input, err = relational.GroupingSets(r.out, node, sets, which)
		// Isthmus, while it wrote no version, and DataFusion left this field out, in the time of the old form.
		if !inline || !r.producer.unversioned && !r.producer.dataFusion {
			relational.Add(r.out, out, which.Name, plan.Cast(plan.Ref(which), integer))
		}
	case len(node.Keys)+len(node.Aggs) == 0:
		out.Input = &plan.Values{Rows: [][]plan.Value{{}}}
	default:
		out.Input, err = relational.Group(r.out, node)
	}
	r.check(err)
	return whole(out)
}

// groupings gives the keys, and for each set the indexes of its keys. inline is the old form, where each set spells out its keys.
//
//nolint:staticcheck // that form is deprecated
func (r *reader) groupings(rel *pb.AggregateRel, fields []plan.Column) (keys []*plan.Expr, sets [][]int, inline bool) {
	if len(rel.Groupings) > relational.MaxGroupingSets {
		r.refuse("more than %d grouping sets are not supported", relational.MaxGroupingSets)
	}
	keys = r.exprs("groupingExpressions", rel.GroupingExpressions, fields)
	var spelled []*pb.Expression
	inSet := map[int]bool{}
	for i, grouping := range rel.Groupings {
		mark := r.pushAt("groupings", i)
		var set []int
		for _, index := range grouping.ExpressionReferences {
			if int(index) >= len(rel.GroupingExpressions) {
				r.fail("the grouping expression %d is out of range: there are %d", index, len(rel.GroupingExpressions))
			}
			set, inSet[int(index)] = append(set, int(index)), true
		}
		if len(set) == 0 && len(grouping.GroupingExpressions) > 0 {
			if inline = true; len(rel.GroupingExpressions) > 0 {
				r.fail("the grouping spells out its expressions, though the aggregate lists them")
			}
			for j, e := range grouping.GroupingExpressions {
				index := slices.IndexFunc(spelled, func(other *pb.Expression) bool { return proto.Equal(e, other) })
				if index < 0 {
					index, spelled, keys = len(keys), append(spelled, e), append(keys, r.exprAt("groupingExpressions", j, e, fields))
				}
				set, inSet[index] = append(set, index), true
			}
		}
		sets = append(sets, set)
		r.pop(mark)
	}
	if len(inSet) != len(keys) {
		r.fail("a grouping expression is in no grouping")
	}
	return keys, sets, inline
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
	if f.Phase != pb.AggregationPhase_AGGREGATION_PHASE_UNSPECIFIED && f.Phase != pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT {
		r.refuse("%s is not supported; send the whole aggregate, and gqe will split it", f.Phase)
	}
	// Sorts are not read, since none of gqe's aggregates depends on the order of its values.
	c := r.call(f, fields, true)
	c.distinct = f.Invocation == pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
	c.over = func(name string, args ...*plan.Expr) *plan.Expr {
		name, args, t, err := functions.BindAggregate(name, args, 0)
		r.check(err)
		agg := plan.Agg{Col: r.out.NewColumn(name, t), Func: name, Args: args, Distinct: c.distinct && len(args) > 0, Filter: filter}
		node.Aggs = append(node.Aggs, agg)
		return plan.Ref(agg.Col)
	}
	return c.result()
}
