package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

var setOps = map[pb.SetRel_SetOp]relational.SetOp{
	pb.SetRel_SET_OP_UNION_DISTINCT:            relational.Union,
	pb.SetRel_SET_OP_MINUS_PRIMARY:             relational.Except,
	pb.SetRel_SET_OP_MINUS_PRIMARY_ALL:         relational.ExceptAll,
	pb.SetRel_SET_OP_MINUS_MULTISET:            relational.ExceptIfInEach,
	pb.SetRel_SET_OP_INTERSECTION_PRIMARY:      relational.IntersectAny,
	pb.SetRel_SET_OP_INTERSECTION_MULTISET:     relational.Intersect,
	pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL: relational.IntersectAll,
}

func (r *reader) set(rel *pb.SetRel) relation {
	if len(rel.Inputs) < 2 {
		r.fail("a set operation needs at least two inputs")
	}
	union, arms := &plan.UnionAll{}, make([]*plan.Project, len(rel.Inputs))
	for i, input := range rel.Inputs {
		in := r.relationAt("inputs", i, input)
		mark := r.pushAt("inputs", i)
		arms[i] = r.exactly(in)
		if i > 0 && len(in.fields) != len(union.Cols) {
			r.fail("this input has %d fields, but the first has %d", len(in.fields), len(union.Cols))
		}
		for j, c := range in.fields {
			if i == 0 {
				union.Cols = append(union.Cols, r.out.NewColumn(c.Name, c.Type))
			}
			t, ok := functions.CommonType(union.Cols[j].Type, c.Type)
			if !ok {
				r.fail("the field %d is %s here, but %s in an earlier input", j, c.Type, union.Cols[j].Type)
			}
			union.Cols[j].Type = t
		}
		r.pop(mark)
	}
	for _, arm := range arms {
		for j, c := range union.Cols {
			arm.Cols[j].Type, arm.Values[j] = c.Type, r.convert(arm.Values[j], c.Type)
		}
		union.Arms = append(union.Arms, arm)
	}
	if rel.Op == pb.SetRel_SET_OP_UNION_ALL {
		return whole(union)
	}
	op, ok := setOps[rel.Op]
	if !ok {
		r.fail("the set relation has no operation")
	}
	return whole(relational.Combine(r.out, op, union))
}
