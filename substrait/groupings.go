package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

// numberSets adds the last field of an aggregate with several sets, if its producer knew of it.
func (r *reader) numberSets(out *plan.Project, which plan.Column, inline bool) {
	switch {
	case inline && (r.producer.unversioned || r.producer.projectReplaces):
	case inline && r.producer.dataFusion:
		r.refuse("grouping sets from this version of DataFusion are not supported, since the order of their fields is in doubt")
	default:
		col := relational.Add(r.out, out, which.Name, plan.Cast(plan.Ref(which), integer))
		if r.producer.dataFusion {
			r.unreadable[col.ID] = fault.New(fault.Unsupported, "DataFusion may mean a set's number or a mask of its keys by this field")
		}
	}
}

// spelledOut is rel with its groupings in the old form. DataFusion lists a key again for each set, but counts it once.
//
//nolint:staticcheck // that form is deprecated
func spelledOut(rel *pb.AggregateRel) *pb.AggregateRel {
	out := &pb.AggregateRel{Measures: rel.Measures}
	for _, grouping := range rel.Groupings {
		set := &pb.AggregateRel_Grouping{}
		for _, index := range grouping.ExpressionReferences {
			if int(index) >= len(rel.GroupingExpressions) {
				return rel
			}
			set.GroupingExpressions = append(set.GroupingExpressions, rel.GroupingExpressions[index])
		}
		out.Groupings = append(out.Groupings, set)
	}
	return out
}

// absentKeys is the field that DataFusion has between keys and measures: a bit for each key that the row's set lacks.
func (r *reader) absentKeys(which *plan.Expr, sets [][]int, keys int) *plan.Expr {
	if keys > relational.MaxMaskedKeys {
		r.refuse("grouping sets of more than %d keys are not supported", relational.MaxMaskedKeys)
	}
	all := make([]int, keys)
	for i := range all {
		all[i] = i
	}
	return relational.AbsentKeys(which, sets, all)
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
