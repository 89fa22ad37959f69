package cluster

import "github.com/gqe/gqe/plan"

// field is how a column, or a member of a nested type, travels: gob does not see the members of a plan.Type.
type field struct {
	plan.Field
	Members []field
}

func spelledOut(f plan.Field) field {
	out := field{Field: f}
	for _, m := range f.Type.Members() {
		out.Members = append(out.Members, spelledOut(plan.Field{Name: m.Name, Type: m.Type}))
	}
	return out
}

// whole undoes spelledOut.
func (f field) whole() plan.Field {
	members := make([]plan.Member, len(f.Members))
	for i, m := range f.Members {
		members[i] = plan.Member{Name: m.Name, Type: m.whole().Type}
	}
	if kind := f.Type.Kind; f.Type.IsNested() {
		f.Type = plan.StructOf(members...)
		f.Type.Kind = kind
	}
	return f.Field
}
