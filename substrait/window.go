package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// windowFunction is a call over a window, in a window relation or in an expression.
type windowFunction interface {
	combiningCall
	GetBoundsType() pb.Expression_WindowFunction_BoundsType
	GetLowerBound() *pb.Expression_WindowFunction_Bound
	GetUpperBound() *pb.Expression_WindowFunction_Bound
}

func (r *reader) window(rel *pb.ConsistentPartitionWindowRel) relation {
	in := r.relation("input", rel.Input)
	var frames extension.Frames
	r.enhancement(rel.AdvancedExtension, &frames)
	if len(frames.Calls) > 0 && len(frames.Calls) != len(rel.WindowFunctions) {
		r.fail("the enhancement has %d calls for %d functions", len(frames.Calls), len(rel.WindowFunctions))
	}
	if len(rel.WindowFunctions) == 0 {
		r.fail("a window relation needs at least one function")
	}
	node := &plan.Window{
		Input: in.node, Partition: message.Map(r.exprs("partitionExpressions", rel.PartitionExpressions, in.fields), functions.OrderKey),
		Order: r.sortKeys(rel.Sorts, in.fields), Ties: r.fieldKeys(frames.Ties, in.fields),
	}
	values, fields := r.extend(relation{node, in.fields}), slices.Clone(in.fields)
	for i, f := range rel.WindowFunctions {
		mark := r.pushAt("windowFunctions", i)
		more := &extension.Frames_Call{}
		if len(frames.Calls) > 0 {
			more = frames.Calls[i]
		}
		fields = append(fields, relational.Add(r.out, values, numbered("window", i), r.windowCall(f, more, node, in.fields)))
		r.pop(mark)
	}
	return relation{values, fields}
}

// windowExpression adds a window to those that the enclosing project computes first.
func (r *reader) windowExpression(f *pb.Expression_WindowFunction, fields []plan.Column) *plan.Expr {
	windows, lambdas := r.windows, r.lambdas
	if windows == nil {
		r.fail("a window function can be only in a project, and not inside another")
	}
	r.windows, r.lambdas = nil, nil
	defer func() { r.windows, r.lambdas = windows, lambdas }()
	node := &plan.Window{Partition: message.Map(r.exprs("partitions", f.Partitions, fields), functions.OrderKey), Order: r.sortKeys(f.Sorts, fields)}
	*windows = append(*windows, node)
	return r.windowCall(f, &extension.Frames_Call{}, node, fields)
}

func (r *reader) fieldAt(fields []plan.Column, index int32) *plan.Expr {
	return r.use(r.pick(fields, index))
}

func (r *reader) fieldKeys(keys []*extension.Frames_Key, fields []plan.Column) []plan.SortKey {
	return message.Map(keys, func(k *extension.Frames_Key) plan.SortKey {
		return plan.SortKey{Expr: functions.OrderKey(r.fieldAt(fields, k.Field)), Desc: k.Descending, NullsFirst: k.NullsFirst}
	})
}

// windowCall adds the calls that f needs to node, and gives f's value in terms of them.
func (r *reader) windowCall(f windowFunction, more *extension.Frames_Call, node *plan.Window, fields []plan.Column) *plan.Expr {
	c := r.combining(f, fields, overWindow)
	c.order = r.fieldKeys(more.Order, fields)
	template := plan.WindowCall{Agg: plan.Agg{OrderBy: c.order}, IgnoreNulls: more.IgnoreNulls, Frame: r.frame(f, more, len(node.Order) > 0)}
	if more.Filter != nil {
		template.Filter = r.asCondition(r.fieldAt(fields, *more.Filter))
	}
	// A RANGE's ends that are given as fields are already what binding would make of an offset.
	var ends [2]*plan.Expr
	for i, field := range []*int32{more.Lower, more.Upper} {
		switch bound := message.Bounds(&template.Frame)[i]; {
		case field == nil:
		case bound.Offset == nil:
			r.fail("a field can replace only the offset of a preceding or following bound")
		case template.Frame.Unit == plan.FrameRange:
			bound.Offset, ends[i] = nil, r.rangeEnd(r.fieldAt(fields, *field), node.Order)
		default:
			bound.Offset = r.fieldAt(fields, *field)
		}
	}
	c.over = func(name string, args ...*plan.Expr) *plan.Expr {
		call := template
		call.Func, call.Args, call.Distinct, call.OrderBy = name, args, c.distinct && len(args) > 0, slices.Clone(call.OrderBy)
		call, err := functions.BindWindow(call, node.Order)
		r.check(err)
		for i, bound := range message.Bounds(&call.Frame) {
			if ends[i] != nil {
				bound.Offset = ends[i]
			}
		}
		call.Col = r.out.NewColumn(call.Func, call.Col.Type)
		node.Calls = append(node.Calls, call)
		return plan.Ref(call.Col)
	}
	return c.result()
}

func (r *reader) rangeEnd(end *plan.Expr, order []plan.SortKey) *plan.Expr {
	if len(order) != 1 {
		r.fail("a RANGE frame with an offset needs exactly one sort key")
	}
	end = r.unify([]*plan.Expr{functions.OrderKey(end), order[0].Expr})[0]
	if end.Type.HeldAsBytes() || end.Type == interval {
		r.fail("a RANGE frame cannot end at a value of the type %s", end.Type)
	}
	return end
}

// frame has its offsets as SQL writes them.
func (r *reader) frame(f windowFunction, more *extension.Frames_Call, ordered bool) plan.Frame {
	frame := plan.Frame{Start: frameBound(f.GetLowerBound()), End: frameBound(f.GetUpperBound()), Exclude: plan.Exclusion(more.Exclude)}
	switch unit := f.GetBoundsType(); {
	case more.Groups && unit != pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS:
		r.fail("the bounds of a frame of groups must be of the type ROWS")
	case more.Groups:
		frame.Unit = plan.FrameGroups
	case unit == pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE, unit == pb.Expression_WindowFunction_BOUNDS_TYPE_UNSPECIFIED && ordered:
		frame.Unit = plan.FrameRange
	}
	if frame.End.Kind != plan.Unbounded && frame.Start.Kind > frame.End.Kind {
		r.fail("the frame's lower bound is after its upper bound")
	}
	return frame
}

func frameBound(b *pb.Expression_WindowFunction_Bound) plan.Bound {
	switch {
	case b.GetPreceding() != nil:
		return plan.Bound{Kind: plan.Preceding, Offset: message.Offset(b.GetPreceding().GetOffset())}
	case b.GetFollowing() != nil:
		return plan.Bound{Kind: plan.Following, Offset: message.Offset(b.GetFollowing().GetOffset())}
	case b.GetCurrentRow() != nil:
		return plan.Bound{Kind: plan.CurrentRow}
	}
	return plan.Bound{}
}
