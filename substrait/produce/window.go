package produce

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// widening adds fields to a relation's input, for the expressions that gqe's messages refer to by their places.
type widening struct {
	*writer
	added []value
}

func (w *widening) width() int { return len(w.scopes[len(w.scopes)-1]) }

func (w *widening) field(e *plan.Expr) int32 {
	if i := indexOf(w.scopes[len(w.scopes)-1], e.Column); e.Kind == plan.ExprColumn && i >= 0 {
		return int32(i)
	}
	w.added = append(w.added, w.expr(e))
	return int32(w.width() + len(w.added) - 1)
}

// widen gives the wider input, and the mapping that drops the added fields from a relation that appends so many of its own.
func (w *widening) widen(input *pb.Rel, own int) (*pb.Rel, *pb.RelCommon) {
	if w.added == nil {
		return input, nil
	}
	common := message.Emit(0, w.width())
	emit := common.GetEmit()
	emit.OutputMapping = append(emit.OutputMapping, message.Emit(w.width()+len(w.added), own).GetEmit().GetOutputMapping()...)
	return &pb.Rel{RelType: &pb.Rel_Project{Project: &pb.ProjectRel{
		Input: input, Expressions: rexes(w.added), Common: message.Emit(0, w.width()+len(w.added)),
	}}}, common
}

func (w *widening) keys(keys []plan.SortKey) []*extension.Frames_Key {
	return message.Map(keys, func(k plan.SortKey) *extension.Frames_Key {
		return &extension.Frames_Key{Field: w.field(k.Expr), Descending: k.Desc, NullsFirst: k.NullsFirst}
	})
}

// window starts another relation at each call that reads an earlier one's column.
func (w *writer) window(n *plan.Window, input *pb.Rel) *pb.Rel {
	for calls, cols := n.Calls, n.Columns(); len(calls) > 0; {
		count, width := 1, len(cols)-len(calls)
		for count < len(calls) && !reads(&calls[count], cols[width:width+count]) {
			count++
		}
		w.scopes[len(w.scopes)-1] = cols[:width]
		input = (&widening{writer: w}).window(n, calls[:count], input)
		calls = calls[count:]
	}
	return input
}

func reads(c *plan.WindowCall, cols []plan.Column) (found bool) {
	for _, e := range c.Exprs() {
		(*e).Walk(func(e *plan.Expr) bool {
			found = found || e.Kind == plan.ExprColumn && indexOf(cols, e.Column) >= 0
			return !found
		})
	}
	return found
}

func (w *widening) window(n *plan.Window, calls []plan.WindowCall, input *pb.Rel) *pb.Rel {
	rel := &pb.ConsistentPartitionWindowRel{PartitionExpressions: rexes(message.Map(n.Partition, w.expr)), Sorts: w.sorts(n.Order)}
	frames := &extension.Frames{Ties: w.keys(n.Ties)}
	for _, c := range calls {
		f, more := w.windowCall(c, n.Order)
		rel.WindowFunctions, frames.Calls = append(rel.WindowFunctions, f), append(frames.Calls, more)
	}
	if frames.Ties != nil || slices.ContainsFunc(frames.Calls, func(c *extension.Frames_Call) bool { return proto.Size(c) > 0 }) {
		rel.AdvancedExtension = w.Enhancement(frames)
	}
	rel.Input, rel.Common = w.widen(input, len(calls))
	return &pb.Rel{RelType: &pb.Rel_Window{Window: rel}}
}

func (w *widening) windowCall(c plan.WindowCall, order []plan.SortKey) (*pb.ConsistentPartitionWindowRel_WindowRelFunction, *extension.Frames_Call) {
	a, t := c.Agg, c.Col.Type
	switch {
	case a.Func == plan.AggSum && w.sumsAsDecimal(a):
		a, t = decimalSum(a)
	case functions.IsWindow(a.Func) && len(a.Args) > 1 && isLiteral(a.Args[1]) && !a.Args[1].Value.Null:
		a.Args = slices.Clone(a.Args)
		a.Args[1] = message.Offset(a.Args[1].Value.Int.Int64()) // the standard ones count rows in 32 bits
	}
	call := w.combining(a, t)
	w.required[c.Col.ID] = a.Func == plan.AggCount
	f := &pb.ConsistentPartitionWindowRel_WindowRelFunction{
		FunctionReference: call.FunctionReference, Arguments: call.Arguments, Options: call.Options, OutputType: call.OutputType,
		Phase: call.Phase, Invocation: call.Invocation, BoundsType: pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS,
	}
	if c.Frame.Unit == plan.FrameRange {
		f.BoundsType = pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE
	}
	more := &extension.Frames_Call{
		IgnoreNulls: c.IgnoreNulls, Order: w.keys(c.OrderBy), Groups: c.Frame.Unit == plan.FrameGroups, Exclude: extension.Frames_Exclude(c.Frame.Exclude),
	}
	if c.Filter != nil {
		more.Filter = new(w.field(c.Filter))
	}
	f.LowerBound, more.Lower = w.bound(c.Frame.Start, c.Frame.Unit, order)
	f.UpperBound, more.Upper = w.bound(c.Frame.End, c.Frame.Unit, order)
	return f, more
}

// bound also gives a field, if the offset is no whole number above zero.
func (w *widening) bound(b plan.Bound, unit plan.FrameUnit, order []plan.SortKey) (_ *pb.Expression_WindowFunction_Bound, field *int32) {
	out := &pb.Expression_WindowFunction_Bound{}
	offset, ok := constantOffset(b, unit, order)
	if !ok && b.Offset != nil {
		offset, field = 1, new(w.field(b.Offset))
	}
	switch b.Kind {
	case plan.Unbounded:
		out.Kind = &pb.Expression_WindowFunction_Bound_Unbounded_{Unbounded: &pb.Expression_WindowFunction_Bound_Unbounded{}}
	case plan.Preceding:
		out.Kind = &pb.Expression_WindowFunction_Bound_Preceding_{Preceding: &pb.Expression_WindowFunction_Bound_Preceding{Offset: offset}}
	case plan.CurrentRow:
		out.Kind = &pb.Expression_WindowFunction_Bound_CurrentRow_{CurrentRow: &pb.Expression_WindowFunction_Bound_CurrentRow{}}
	case plan.Following:
		out.Kind = &pb.Expression_WindowFunction_Bound_Following_{Following: &pb.Expression_WindowFunction_Bound_Following{Offset: offset}}
	}
	return out, field
}

// constantOffset undoes binding: it takes the last constant in a bound for the offset, and checks that this gives the same bound.
func constantOffset(b plan.Bound, unit plan.FrameUnit, order []plan.SortKey) (offset int64, ok bool) {
	b.Offset.Walk(func(e *plan.Expr) bool {
		if isLiteral(e) {
			whole, _ := e.Value.Int.QuoRem(wide.Pow10(int(e.Type.Scale)))
			offset = whole.Int64() + int64(e.Value.Float)
		}
		return true
	})
	if offset <= 0 {
		return 0, false
	}
	frame := plan.Frame{Unit: unit, Start: plan.Bound{Kind: b.Kind, Offset: message.Offset(offset)}}
	bound, err := functions.BindWindow(plan.WindowCall{Agg: plan.Agg{Func: plan.AggCount}, Frame: frame}, order)
	return offset, err == nil && bound.Frame.Start.Offset.Equal(b.Offset)
}
