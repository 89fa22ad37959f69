package produce

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// grouping writes one aggregate relation.
type grouping struct {
	*writer
	rel *pb.AggregateRel
}

func (w *writer) aggregate(n *plan.Aggregate, input *pb.Rel) *pb.Rel {
	keys := message.Map(n.Keys, w.expr)
	g := grouping{w, &pb.AggregateRel{Input: input, Groupings: message.Grouping(len(keys)), GroupingExpressions: rexes(keys)}}
	// A consumer that knows only the older spelling would otherwise group by nothing, without a word.
	g.rel.Groupings[0].GroupingExpressions = rexes(keys) //nolint:staticcheck // deprecated, and written on purpose
	var outputs []value
	for i, k := range keys {
		outputs = append(outputs, value{message.Field(i, 0), k.typ, k.nullable})
	}
	for _, a := range n.Aggs {
		outputs = append(outputs, g.compute(a))
	}
	for i, c := range n.Columns() {
		w.required[c.ID] = !outputs[i].nullable
	}
	if len(outputs) == 0 { // Substrait wants a key or a measure
		g.measure(plan.Agg{Func: plan.AggCount}, plan.Of(plan.Int64))
	}
	rel := &pb.Rel{RelType: &pb.Rel_Aggregate{Aggregate: g.rel}}
	if width := len(keys) + len(g.rel.GetMeasures()); width != len(outputs) {
		return projection(rel, width, outputs)
	}
	return rel
}

// compute adds the measures that a needs, and gives its value in terms of them.
func (g grouping) compute(a plan.Agg) value {
	if a.Func != plan.AggSum && a.Func != "avg" || !g.sumsAsDecimal(a) {
		return g.measure(a, a.Col.Type)
	}
	total := g.measure(decimalSum(a))
	if a.Func == plan.AggSum {
		return total
	}
	// The standard mean of exact numbers drops the digits that their type lacks.
	a.Func = plan.AggCount
	double := plan.Of(plan.Float64)
	count := g.measure(a, plan.Of(plan.Int64))
	mean, _ := g.standard(plan.OpDiv, double, g.cast(total, double), g.cast(count, double))
	return mean
}

func (w *writer) sumsAsDecimal(a plan.Agg) bool {
	return a.Args[0].Type.IsExact() && (w.HugeAsDecimal || !a.Args[0].Type.IsInteger())
}

// decimalSum sums a's exact argument. The standard sum of integers overflows at 64 bits, and that of decimals does not.
func decimalSum(a plan.Agg) (plan.Agg, plan.Type) {
	x := a.Args[0]
	if x.Type.IsInteger() && x.Type.Kind != plan.Int128 {
		x = plan.Cast(x, plan.DecimalOf(len(x.Type.Range().Hi.String()), 0))
	}
	a.Func, a.Args = plan.AggSum, []*plan.Expr{x}
	return a, plan.DecimalOf(plan.MaxPrecision, int(x.Type.Scale))
}

// combining writes a call of an aggregate or window function, whose result is of type t, but not its filter or order.
func (w *writer) combining(a plan.Agg, t plan.Type) *pb.AggregateFunction {
	args := message.Map(a.Args, w.expr)
	call := &pb.AggregateFunction{
		Arguments: message.Map(rexes(args), message.Argument), OutputType: w.TypeOf(t, a.Func != plan.AggCount),
		Phase: pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT, Invocation: message.Invocation(a.Distinct),
	}
	if twin, ok := findTwin(a.Func, args); ok {
		call.FunctionReference, call.Options = w.Function(twin.URN(), twin.Compound()), optionsOf(twin)
	} else {
		call.FunctionReference = w.own(a.Func, t, a.Args)
	}
	return call
}

// measure adds a, whose result is of type t, and gives a reference to it.
func (g grouping) measure(a plan.Agg, t plan.Type) value {
	call, nullable := g.combining(a, t), a.Func != plan.AggCount
	call.Sorts = g.sorts(a.OrderBy)
	measure := &pb.AggregateRel_Measure{Measure: call}
	if a.Filter != nil {
		measure.Filter = g.expr(a.Filter).rex
	}
	g.rel.Measures = append(g.rel.Measures, measure)
	return value{message.Field(len(g.rel.GetGroupingExpressions())+len(g.rel.GetMeasures())-1, 0), g.Written(t), nullable}
}
