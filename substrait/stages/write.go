package stages

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// WriteStaged gives s as a binary Substrait plan.
func WriteStaged(s *plan.Staged) (_ []byte, err error) {
	defer fault.Recover(&err)
	b := message.NewBuilder(producer)
	last := len(s.Stages) - 1
	for _, stage := range s.Stages[:last] {
		b.Add(writeStage(b, stage, nil))
	}
	p, err := b.Finish(writeStage(b, s.Stages[last], s.Names), s.Columns(), s.Names)
	if err != nil {
		return nil, err
	}
	return proto.Marshal(p)
}

// nodeWriter writes one relation.
type nodeWriter struct {
	*message.Builder
	scope  []plan.Column // the columns of its inputs
	detail extension.Node
}

func writeStage(b *message.Builder, s *plan.Stage, names []string) *pb.Rel {
	w := &nodeWriter{Builder: b, scope: s.Root.Columns()}
	w.detail.Kind = &extension.Node_Stage{Stage: &extension.Stage{
		Exchange: uint32(s.Exchange), Ordered: s.Ordered, Rows: s.Rows, Names: message.Map(names, bytesOf),
	}}
	if l := s.Loop; l != nil {
		w.detail.GetStage().Loop = &extension.Loop{All: int32(l.All), Latest: int32(l.Latest), Enough: l.Enough}
	}
	rel := &pb.ExchangeRel{Input: writeNode(b, s.Root), AdvancedExtension: w.enhancement()}
	switch s.Exchange {
	case plan.HashExchange:
		rel.ExchangeKind = &pb.ExchangeRel_ScatterByFields{ScatterByFields: &pb.ExchangeRel_ScatterFields{
			Fields: message.Map(s.Keys, func(id plan.ColumnID) *pb.Expression_FieldReference {
				return message.Field(w.index(id), 0).GetSelection()
			}),
		}}
	case plan.BroadcastExchange:
		rel.ExchangeKind = &pb.ExchangeRel_Broadcast_{Broadcast: &pb.ExchangeRel_Broadcast{}}
	default: // Substrait has no exchange by sampled ranges; a gather is a range exchange with one range
		rel.ExchangeKind = &pb.ExchangeRel_SingleTarget{SingleTarget: &pb.ExchangeRel_SingleBucketExpression{
			Expression: b.Literal(plan.Of(plan.Int32), plan.Value{}),
		}}
	}
	return &pb.Rel{RelType: &pb.Rel_Exchange{Exchange: rel}}
}

// writeNode relies on Go's order of evaluation: in each literal, the enhancement comes after the expressions.
func writeNode(b *message.Builder, node plan.Node) *pb.Rel {
	w := &nodeWriter{Builder: b}
	var inputs []*pb.Rel
	for _, in := range node.Inputs() {
		inputs, w.scope = append(inputs, writeNode(b, *in)), append(w.scope, (*in).Columns()...)
	}
	switch n := node.(type) {
	case *plan.Scan:
		return w.read(w.scan(n), n.Cols)
	case *plan.Values:
		return w.read(b.Values(n.Cols, n.Rows), n.Cols)
	case *plan.Series:
		return w.read(b.Series(n), n.Columns())
	case *plan.StageInput:
		w.scope = n.Stage.Root.Columns()
		from := message.Map(n.From, func(id plan.ColumnID) int32 { return int32(w.index(id)) })
		return &pb.Rel{RelType: &pb.Rel_Project{Project: &pb.ProjectRel{
			Input: message.Reference(n.Stage.ID), Common: message.EmitOnly(from), AdvancedExtension: w.enhancement(n.Cols...),
		}}}
	case *plan.Filter:
		return &pb.Rel{RelType: &pb.Rel_Filter{Filter: &pb.FilterRel{Input: inputs[0], Condition: w.expr(n.Cond), AdvancedExtension: w.enhancement()}}}
	case *plan.Project:
		return &pb.Rel{RelType: &pb.Rel_Project{Project: &pb.ProjectRel{
			Input: inputs[0], Expressions: message.Map(n.Values, w.expr), Common: message.Emit(len(w.scope), len(n.Values)),
			AdvancedExtension: w.enhancement(n.Cols...),
		}}}
	case *plan.Join:
		return &pb.Rel{RelType: &pb.Rel_Join{Join: w.join(n, inputs)}}
	case *plan.Aggregate:
		return &pb.Rel{RelType: &pb.Rel_Aggregate{Aggregate: w.aggregate(n, inputs[0])}}
	case *plan.Sort:
		w.detail.Kind = &extension.Node_Sort{Sort: &extension.Sort{Top: n.Top}}
		sorts := message.Map(n.Keys, func(k plan.SortKey) *pb.SortField { return message.SortField(k, w.expr(k.Expr)) })
		return &pb.Rel{RelType: &pb.Rel_Sort{Sort: &pb.SortRel{Input: inputs[0], Sorts: sorts, AdvancedExtension: w.enhancement()}}}
	case *plan.Window:
		return w.window(n, inputs[0])
	case *plan.Repeat:
		w.detail.Kind = &extension.Node_Repeat{Repeat: &extension.Repeat{}}
		return w.carrying(inputs[0], []*plan.Expr{n.Times}, n.Copy)
	case *plan.Limit:
		return &pb.Rel{RelType: &pb.Rel_Fetch{Fetch: b.Fetch(n, inputs[0])}}
	case *plan.UnionAll:
		return &pb.Rel{RelType: &pb.Rel_Set{Set: &pb.SetRel{Inputs: inputs, Op: pb.SetRel_SET_OP_UNION_ALL, AdvancedExtension: w.enhancement(n.Cols...)}}}
	}
	b.Fail(fault.New(fault.Internal, "internal error: a stage holds a %T", node))
	return nil
}

func bytesOf(s string) []byte { return []byte(s) }

// enhancement ends the relation, which defines cols.
func (w *nodeWriter) enhancement(cols ...plan.Column) *extensions.AdvancedExtension {
	w.detail.ColumnIds = message.Map(cols, func(c plan.Column) int32 { return int32(c.ID) })
	w.detail.ColumnNames = message.Map(cols, func(c plan.Column) []byte { return []byte(c.Name) })
	return w.Enhancement(&w.detail)
}

func (w *nodeWriter) index(id plan.ColumnID) int {
	i := slices.IndexFunc(w.scope, func(c plan.Column) bool { return c.ID == id })
	if i < 0 {
		w.Fail(fault.New(fault.Internal, "internal error: column #%d is read where it does not exist", id))
	}
	return i
}

func (w *nodeWriter) read(rel *pb.ReadRel, cols []plan.Column) *pb.Rel {
	rel.AdvancedExtension = w.enhancement(cols...)
	return &pb.Rel{RelType: &pb.Rel_Read{Read: rel}}
}

func (w *nodeWriter) scan(n *plan.Scan) *pb.ReadRel {
	detail := &extension.Scan{
		Table: []byte(n.Table.Name()), Paths: message.Map(message.PathsOf(n.Table), bytesOf), Position: int32(n.Pos),
		Fields: message.Map(n.Fields, func(f int) int32 { return int32(f) }),
		KeyFilters: message.Map(n.KeyFilters, func(f plan.KeyFilter) *extension.KeyFilter {
			return &extension.KeyFilter{Join: int32(f.Join), Key: int32(f.Key), ColumnId: int32(f.Column), Passing: f.Passing}
		}),
	}
	if t, ok := n.Table.(Snapshotter); ok {
		var err error
		detail.Snapshot, err = t.Snapshot()
		w.Fail(fault.Place(err, n.Pos))
	}
	w.detail.Kind = &extension.Node_Scan{Scan: detail}
	fields := n.Table.Fields()
	return &pb.ReadRel{
		BaseSchema: w.Schema(message.Map(n.Fields, func(f int) plan.Column { return plan.Column{Name: fields[f].Name, Type: fields[f].Type} })),
		ReadType:   &pb.ReadRel_NamedTable_{NamedTable: &pb.ReadRel_NamedTable{Names: []string{message.Text(n.Table.Name())}}},
	}
}

func (w *nodeWriter) join(n *plan.Join, inputs []*pb.Rel) *pb.JoinRel {
	terms := message.Map(n.Keys, func(k plan.JoinKey) *plan.Expr {
		if k.NullsEqual {
			return plan.Call(plan.OpSame, plan.Of(plan.Bool), k.Left, k.Right)
		}
		return plan.Call(plan.OpEq, plan.Of(plan.Bool), k.Left, k.Right)
	})
	for _, b := range n.Bounds {
		terms = append(terms, plan.Call(map[bool]string{false: plan.OpLe, true: plan.OpGe}[b.Above], plan.Of(plan.Bool), b.Left, b.Right))
	}
	if n.Cond != nil {
		terms = append(terms, n.Cond)
	}
	var marks []plan.Column
	if n.Kind == plan.MarkJoin {
		marks = append(marks, n.Mark)
	}
	w.detail.Kind = &extension.Node_Join{Join: &extension.Join{
		Keys: int32(len(n.Keys)), Bounds: int32(len(n.Bounds)), LeftRows: n.LeftRows, Id: int32(n.ID),
	}}
	return &pb.JoinRel{
		Left: inputs[0], Right: inputs[1], Type: message.JoinTypes[n.Kind], Expression: w.expr(plan.And(terms...)),
		AdvancedExtension: w.enhancement(marks...),
	}
}

var phases = [...]pb.AggregationPhase{
	plan.Whole:   pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT,
	plan.Partial: pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_INTERMEDIATE,
	plan.Final:   pb.AggregationPhase_AGGREGATION_PHASE_INTERMEDIATE_TO_RESULT,
}

func (w *nodeWriter) aggregate(n *plan.Aggregate, input *pb.Rel) *pb.AggregateRel {
	rel := &pb.AggregateRel{Input: input, Groupings: message.Grouping(len(n.Keys)), GroupingExpressions: message.Map(n.Keys, w.expr)}
	for _, a := range n.Aggs {
		w.detail.Positions = append(w.detail.Positions, int32(a.Pos))
		call := &pb.AggregateFunction{
			FunctionReference: w.OwnFunction(a.Func, a.Args), Arguments: message.Map(message.Map(a.Args, w.expr), message.Argument),
			OutputType: w.Type(a.Col.Type), Phase: phases[n.Phase], Invocation: message.Invocation(a.Distinct),
		}
		rel.Measures = append(rel.Measures, &pb.AggregateRel_Measure{Measure: call, Filter: w.expr(a.Filter)})
	}
	w.detail.Kind = &extension.Node_Aggregate{Aggregate: &extension.Aggregate{Phase: uint32(n.Phase), Groups: n.Groups, InputRows: n.InputRows}}
	rel.AdvancedExtension = w.enhancement(n.Columns()...)
	return rel
}

func (w *nodeWriter) expr(e *plan.Expr) *pb.Expression {
	if e == nil {
		return nil
	}
	w.detail.Positions = append(w.detail.Positions, int32(e.Pos))
	if e.Kind == plan.ExprCall {
		return message.Call(w.OwnFunction(e.Name, e.Args), w.Type(e.Type), message.Map(e.Args, w.expr))
	}
	w.detail.Labels = append(w.detail.Labels, []byte(e.Name))
	switch e.Kind {
	case plan.ExprColumn:
		return message.Field(w.index(e.Column), 0)
	case plan.ExprLiteral:
		return w.Literal(e.Type, e.Value)
	case plan.ExprCast:
		return message.Cast(w.expr(e.Args[0]), w.Type(e.Type))
	default:
		w.Fail(fault.New(fault.Internal, "internal error: a stage holds a subquery or a kernel"))
		return nil
	}
}
