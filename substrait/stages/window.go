package stages

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// carrying is a projection that only carries the expressions of a node which its enhancement describes.
func (w *nodeWriter) carrying(input *pb.Rel, exprs []*plan.Expr, cols ...plan.Column) *pb.Rel {
	return &pb.Rel{RelType: &pb.Rel_Project{Project: &pb.ProjectRel{
		Input: input, Expressions: message.Map(exprs, w.expr), AdvancedExtension: w.enhancement(cols...),
	}}}
}

func optionalExprs(c *plan.WindowCall) []**plan.Expr {
	return []**plan.Expr{&c.Filter, &c.Frame.Start.Offset, &c.Frame.End.Offset, &c.Earlier}
}

func (w *nodeWriter) window(n *plan.Window, input *pb.Rel) *pb.Rel {
	cols := n.Columns()[len(w.scope):]
	exprs := message.Map(cols, func(c plan.Column) *plan.Expr { return plan.NullOf(c.Type) })
	for _, e := range n.Exprs() {
		exprs = append(exprs, *e)
	}
	w.scope = n.Columns()
	w.detail.Kind = &extension.Node_Window{Window: &extension.Window{
		Partition: int32(len(n.Partition)), Ties: int32(len(n.Ties)),
		Order: message.Map(slices.Concat(n.Order, n.Ties), func(k plan.SortKey) *extension.Window_Direction {
			return &extension.Window_Direction{Descending: k.Desc, NullsFirst: k.NullsFirst}
		}),
		Calls: message.Map(n.Calls, func(c plan.WindowCall) *extension.Window_Call {
			return &extension.Window_Call{
				Function: c.Func, Position: int32(c.Pos), Arguments: int32(len(c.Args)),
				Has:  message.Map(optionalExprs(&c), func(e **plan.Expr) bool { return *e != nil }),
				Unit: uint32(c.Frame.Unit), Start: uint32(c.Frame.Start.Kind), End: uint32(c.Frame.End.Kind), Exclude: uint32(c.Frame.Exclude),
			}
		}),
	}}
	return w.carrying(input, exprs, cols...)
}

func (n *nodeReader) window(detail *extension.Window, input plan.Node, written []*pb.Expression) plan.Node {
	take := func(count int32) []*plan.Expr {
		require(count >= 0 && int(count) <= len(written), "a window lacks an expression")
		exprs := message.Map(written[:count], n.expr)
		written = written[count:]
		return exprs
	}
	cols := n.define(typesOf(take(int32(len(detail.GetCalls())))))
	n.scope = append(n.scope, cols...)
	out := &plan.Window{Input: input, Partition: take(detail.GetPartition())}
	for i, d := range detail.GetOrder() {
		keys := &out.Order
		if i >= len(detail.GetOrder())-int(detail.GetTies()) {
			keys = &out.Ties
		}
		*keys = append(*keys, plan.SortKey{Expr: take(1)[0], Desc: d.GetDescending(), NullsFirst: d.GetNullsFirst()})
	}
	for i, d := range detail.GetCalls() {
		c := plan.WindowCall{
			Agg: plan.Agg{Col: cols[i], Func: d.GetFunction(), Pos: fault.Pos(d.GetPosition()), Args: take(d.GetArguments())},
			Frame: plan.Frame{
				Unit: plan.FrameUnit(d.GetUnit()), Exclude: plan.Exclusion(d.GetExclude()),
				Start: plan.Bound{Kind: plan.BoundKind(d.GetStart())}, End: plan.Bound{Kind: plan.BoundKind(d.GetEnd())},
			},
		}
		for j, e := range optionalExprs(&c) {
			if at(d.GetHas(), int32(j), "flag") {
				*e = take(1)[0]
			}
		}
		out.Calls = append(out.Calls, c)
	}
	return out
}
