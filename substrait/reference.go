package substrait

import (
	"slices"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

// subtree is a relation of the plan that references read.
type subtree struct {
	cte    *plan.CTE // nil while it is being read
	fields []plan.Column
	height int
}

func (r *reader) reference(ordinal int32) relation {
	if ordinal < 0 || int(ordinal) >= len(r.plan.Relations) {
		r.fail("there is no subtree %d: the plan has %d relations", ordinal, len(r.plan.Relations))
	}
	s := r.shared[ordinal]
	if s == nil {
		s = &subtree{}
		r.shared[ordinal] = s
		steps, outer, recursions, deepest := r.steps, r.outer, r.recursions, r.deepest
		r.steps, r.outer, r.recursions, r.deepest = []step{{"relations", int(ordinal)}}, nil, nil, r.depth
		field, rel := "rel", r.plan.Relations[ordinal].GetRel()
		if root := r.plan.Relations[ordinal].GetRoot(); root != nil {
			field, rel = "root.input", root.Input
		}
		in := r.relation(field, rel)
		s.cte, s.fields, s.height = &plan.CTE{Name: numbered("subtree", int(ordinal)), Root: r.extend(in)}, in.fields, r.deepest-r.depth
		r.steps, r.outer, r.recursions, r.deepest = steps, outer, recursions, deepest
	}
	if s.cte == nil {
		r.fail("the subtree %d refers to itself", ordinal)
	}
	r.reach(r.depth + s.height)
	return r.readShared(s.cte, s.fields)
}

// readShared gives cte another reader. fields are in terms of its root.
func (r *reader) readShared(cte *plan.CTE, fields []plan.Column) relation {
	ref := relational.ReadShared(r.out, cte)
	out := relation{ref, slices.Clone(fields)}
	r.spend(len(fields))
	for i, field := range fields {
		if at := slices.Index(ref.From, field.ID); at >= 0 {
			out.fields[i], r.used[field.ID] = ref.Cols[at], true
		}
	}
	return out
}
