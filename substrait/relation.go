package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
)

// relation is a node and what its fields are, by position. A column of the node may be any number of fields, and a field
// that is unreadable is no column.
type relation struct {
	node   plan.Node
	fields []plan.Column
}

func whole(node plan.Node) relation { return relation{node, node.Columns()} }

func (r *reader) relation(field string, rel *pb.Rel) relation {
	return r.relationAt(field, single, rel)
}

func (r *reader) relationAt(field string, index int, rel *pb.Rel) (out relation) {
	defer r.ascend(r.descend(field, index))
	name, inner := variant(rel)
	if inner == nil {
		r.fail("the relation is missing")
	}
	r.push(name)
	windows, lambdas := r.windows, r.lambdas
	r.windows, r.lambdas = nil, nil
	defer func() { r.windows, r.lambdas = windows, lambdas }()
	switch rel := inner.(type) {
	case *pb.ReadRel:
		out = r.read(rel)
	case *pb.FilterRel:
		out = r.filter(r.relation("input", rel.Input), "condition", rel.Condition)
	case *pb.ProjectRel:
		out = r.project(rel)
	case *pb.SortRel:
		out = r.sort(rel)
	case *pb.FetchRel:
		out = r.fetch(rel)
	case *pb.AggregateRel:
		out = r.aggregate(rel)
	case *pb.SetRel:
		out = r.set(rel)
	case *pb.CrossRel:
		out = r.join(rel, "JOIN_TYPE_INNER", func(_, _ []plan.Column) *plan.Expr { return nil }, nil)
	case *pb.JoinRel:
		out = r.join(rel, rel.Type.String(), r.onExpression(rel.Expression), rel.PostJoinFilter)
	case *pb.NestedLoopJoinRel:
		out = r.join(rel, rel.Type.String(), r.onExpression(rel.Expression), nil)
	case *pb.HashJoinRel:
		out = r.join(rel, rel.Type.String(), r.onKeys(rel), rel.PostJoinFilter)
	case *pb.MergeJoinRel:
		out = r.join(rel, rel.Type.String(), r.onKeys(rel), rel.PostJoinFilter)
	case *pb.ReferenceRel:
		return r.reference(rel.SubtreeOrdinal)
	case *pb.ExchangeRel:
		out = r.exchange(rel)
	case *pb.ConsistentPartitionWindowRel:
		out = r.window(rel)
	case *pb.ExtensionSingleRel:
		out = r.copies(rel)
	case *pb.ExtensionMultiRel:
		out = r.recursive(rel)
	case *pb.ExtensionLeafRel:
		out = r.round(rel)
	default:
		r.refuse("the relation %s is not supported", name)
	}
	r.spend(len(out.fields) / 4)
	return r.emit(out, inner.(interface{ GetCommon() *pb.RelCommon }).GetCommon().GetEmit())
}

func (r *reader) emit(in relation, emit *pb.RelCommon_Emit) relation {
	if emit == nil {
		return in
	}
	out := relation{node: in.node}
	for i, field := range emit.OutputMapping {
		mark := r.pushAt("common.emit.outputMapping", i)
		out.fields = append(out.fields, r.pick(in.fields, field))
		r.pop(mark)
	}
	return out
}

func (r *reader) pick(fields []plan.Column, index int32) plan.Column {
	if index < 0 || int(index) >= len(fields) {
		r.fail("the field index %d is out of range: there are %d fields", index, len(fields))
	}
	return fields[index]
}

// use refers to a field whose values are needed.
func (r *reader) use(field plan.Column) *plan.Expr {
	r.check(r.unreadable[field.ID])
	r.used[field.ID] = true
	return plan.Ref(field)
}

// exactly is a node whose columns are in's fields.
func (r *reader) exactly(in relation) *plan.Project {
	out := &plan.Project{Input: in.node}
	for _, field := range in.fields {
		relational.Add(r.out, out, field.Name, r.use(field))
	}
	return out
}

// extend starts a projection that has all of in's fields.
func (r *reader) extend(in relation) *plan.Project {
	var cols []plan.Column
	seen := map[plan.ColumnID]bool{}
	for _, c := range in.fields {
		if !seen[c.ID] && r.unreadable[c.ID] == nil {
			seen[c.ID], cols = true, append(cols, c)
		}
	}
	return relational.Keep(in.node, cols)
}

func (r *reader) filter(in relation, field string, condition *pb.Expression) relation {
	node := &plan.Filter{Input: in.node, Cond: r.condition(field, condition, in.fields)}
	return relation{r.keepOrder(node, node.Cond), in.fields}
}

func (r *reader) project(rel *pb.ProjectRel) relation {
	in := r.relation("input", rel.Input)
	node := r.extend(in)
	out := relation{node: node}
	if !r.producer.projectReplaces {
		out.fields = slices.Clone(in.fields)
	}
	passed := len(node.Cols)
	var windows []*plan.Window
	r.windows = &windows
	for i, value := range r.exprs("expressions", rel.Expressions, in.fields) {
		if at := slices.IndexFunc(node.Cols[:passed], func(c plan.Column) bool { return c.ID == value.Column }); at >= 0 {
			out.fields = append(out.fields, node.Cols[at])
		} else {
			out.fields = append(out.fields, relational.Add(r.out, node, numbered("expr", i), value))
		}
	}
	if len(node.Cols) == passed {
		out.node = in.node
	} else {
		out.node = r.overWindows(node, windows)
	}
	return out
}

func (r *reader) sort(rel *pb.SortRel) relation {
	in := r.relation("input", rel.Input)
	if len(rel.Sorts) == 0 {
		r.fail("a sort needs at least one key")
	}
	return relation{&plan.Sort{Input: in.node, Keys: r.sortKeys(rel.Sorts, in.fields)}, in.fields}
}

func (r *reader) sortKeys(sorts []*pb.SortField, fields []plan.Column) (keys []plan.SortKey) {
	for i, s := range sorts {
		mark := r.pushAt("sorts", i)
		key := plan.SortKey{Expr: functions.OrderKey(r.expr("expr", s.Expr, fields))}
		switch s.GetDirection() {
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST, pb.SortField_SORT_DIRECTION_CLUSTERED:
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST:
			key.NullsFirst = true
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST:
			key.Desc = true
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST:
			key.Desc, key.NullsFirst = true, true
		default:
			r.refuse("a sort key needs a direction; a comparison function is not supported")
		}
		keys = append(keys, key)
		r.pop(mark)
	}
	return keys
}

//nolint:staticcheck // old plans have the deprecated forms
func (r *reader) fetch(rel *pb.FetchRel) relation {
	in := r.relation("input", rel.Input)
	node := &plan.Limit{Input: in.node, Count: -1}
	if rel.GetOffsetExpr() != nil {
		node.Offset = max(0, r.rowCount("offsetExpr", rel.GetOffsetExpr()))
	} else {
		node.Offset = rel.GetOffset()
	}
	if rel.GetCountExpr() != nil {
		node.Count = r.rowCount("countExpr", rel.GetCountExpr())
	} else if rel.CountMode != nil || r.producer.zeroCountOmitted {
		node.Count = rel.GetCount()
	}
	if node.Offset < 0 || node.Count < -1 {
		r.fail("a fetch's offset and count cannot be negative")
	}
	const mostRows = 1 << 61 // so that the two add up without overflow
	node.Offset, node.Count = min(node.Offset, mostRows), min(node.Count, mostRows)
	return relation{node, in.fields}
}

// rowCount is -1 for NULL.
func (r *reader) rowCount(field string, e *pb.Expression) int64 {
	count := r.expr(field, e, nil)
	defer r.pop(r.push(field))
	if !converts(count.Type, bigint) {
		r.fail("expected an integer, not %s", count.Type)
	}
	v := r.constant(r.convert(count, bigint))
	if v.Null {
		return -1
	}
	if v.Int.Int64() < 0 {
		r.fail("a fetch's offset and count cannot be negative")
	}
	return v.Int.Int64()
}

// exchange passes rows on, since the optimizer places its own exchanges. That is right only if each row has one target.
func (r *reader) exchange(rel *pb.ExchangeRel) relation {
	if len(rel.Targets) > 0 || rel.GetMultiTarget() != nil {
		r.refuse("an exchange that names its targets, or that may copy or drop rows, is not supported")
	}
	in := r.relation("input", rel.Input)
	for i, ref := range rel.GetScatterByFields().GetFields() {
		mark := r.pushAt("scatterByFields.fields", i)
		r.pick(in.fields, ref.GetDirectReference().GetStructField().GetField())
		r.pop(mark)
	}
	return in
}
