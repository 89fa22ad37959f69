package stages

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// deepest bounds the nesting of messages. Each level of an expression takes three, and of a plan two.
const deepest = 100_000

// reader reads one plan. It panics with a refusal, which ReadStaged recovers.
type reader struct {
	ctx         context.Context
	resolve     Resolver
	functions   map[uint32]string
	types       map[uint32]plan.Type
	memberNames map[uint32][]string
	tables      map[string]plan.Table
	staged      plan.Staged
}

type refusal struct{ err error }

// require refuses the plan unless ok.
func require(ok bool, format string, args ...any) {
	if !ok {
		panic(refusal{fault.New(fault.Corrupt, "the stages are damaged, or from another version of gqe: "+format, args...)})
	}
}

func at[T any](items []T, i int32, what string) T {
	if i < 0 || int(i) >= len(items) {
		require(false, "there is no %s %d", what, i)
	}
	return items[i]
}

// ReadStaged undoes WriteStaged.
func ReadStaged(ctx context.Context, data []byte, resolve Resolver) (_ *plan.Staged, err error) {
	defer fault.Recover(&err)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.err
		default:
			panic(r)
		}
	}()
	var p pb.Plan
	err = proto.UnmarshalOptions{RecursionLimit: deepest}.Unmarshal(data, &p)
	require(err == nil, "%w", err)
	require(p.GetVersion().GetProducer() == producer, "their producer is %q", p.GetVersion().GetProducer())
	r := &reader{
		ctx: ctx, resolve: resolve, functions: map[uint32]string{}, types: map[uint32]plan.Type{},
		memberNames: map[uint32][]string{}, tables: map[string]plan.Table{},
	}
	r.declare(&p)
	last := len(p.GetRelations()) - 1
	require(last >= 0 && p.GetRelations()[last].GetRoot() != nil, "there is no result")
	for _, rel := range p.GetRelations()[:last] {
		r.stage(rel.GetRel().GetExchange())
	}
	r.stage(p.GetRelations()[last].GetRoot().GetInput().GetExchange())
	require(len(r.staged.Names) == len(r.staged.Columns()), "the result's names and columns differ in number")
	return &r.staged, nil
}

func (r *reader) declare(p *pb.Plan) {
	for _, d := range p.GetExtensions() {
		var ok bool
		if f := d.GetExtensionFunction(); f != nil {
			r.functions[f.GetFunctionAnchor()], ok = extension.FunctionName(f.GetName())
			require(ok, "there is no function %q", f.GetName())
			continue
		}
		if v := d.GetExtensionTypeVariation(); v != nil {
			r.memberNames[v.GetTypeVariationAnchor()], ok = extension.MemberNames(v.GetName())
			require(ok, "there is no variation %q", v.GetName())
			continue
		}
		t := d.GetExtensionType()
		r.types[t.GetTypeAnchor()], ok = extension.NamedType(t.GetName())
		require(ok, "there is no type %q", t.GetName())
	}
}

func (r *reader) stage(rel *pb.ExchangeRel) {
	root := r.node(rel.GetInput())
	n := r.open(rel.GetAdvancedExtension(), root)
	detail := n.detail.GetStage()
	require(detail != nil && detail.GetExchange() <= uint32(plan.RangeExchange), "a stage has no exchange")
	r.staged.Names = message.Map(detail.GetNames(), stringOf)
	r.staged.Stages = append(r.staged.Stages, &plan.Stage{
		ID: len(r.staged.Stages), Root: root, Exchange: plan.Exchange(detail.GetExchange()), Ordered: detail.GetOrdered(), Rows: detail.GetRows(),
		Keys: message.Map(rel.GetScatterByFields().GetFields(), func(f *pb.Expression_FieldReference) plan.ColumnID { return n.column(f).ID }),
	})
	if l, stages := detail.GetLoop(), r.staged.Stages; l != nil {
		stages[len(stages)-1].Loop = &plan.Loop{All: at(stages, l.GetAll(), "stage").ID, Latest: at(stages, l.GetLatest(), "stage").ID, Enough: l.GetEnough()}
	}
}

func stringOf(b []byte) string { return string(b) }

func (r *reader) node(rel *pb.Rel) plan.Node {
	switch rel := rel.GetRelType().(type) {
	case *pb.Rel_Read:
		return r.read(rel.Read)
	case *pb.Rel_Filter:
		input := r.node(rel.Filter.GetInput())
		return &plan.Filter{Input: input, Cond: r.open(rel.Filter.GetAdvancedExtension(), input).expr(rel.Filter.GetCondition())}
	case *pb.Rel_Project:
		return r.project(rel.Project)
	case *pb.Rel_Join:
		return r.join(rel.Join)
	case *pb.Rel_Aggregate:
		return r.aggregate(rel.Aggregate)
	case *pb.Rel_Sort:
		return r.sort(rel.Sort)
	case *pb.Rel_Fetch:
		limit := &plan.Limit{Input: r.node(rel.Fetch.GetInput()), Offset: rel.Fetch.GetOffsetExpr().GetLiteral().GetI64(), Count: -1}
		if count := rel.Fetch.GetCountExpr(); count != nil {
			limit.Count = count.GetLiteral().GetI64()
		}
		return limit
	case *pb.Rel_Set:
		arms := message.Map(rel.Set.GetInputs(), r.node)
		types := message.Map(at(arms, 0, "arm").Columns(), func(c plan.Column) plan.Type { return c.Type })
		return &plan.UnionAll{Arms: arms, Cols: r.open(rel.Set.GetAdvancedExtension()).define(types)}
	}
	require(false, "a relation is missing or of an unknown kind")
	return nil
}

func (r *reader) read(rel *pb.ReadRel) plan.Node {
	n := r.open(rel.GetAdvancedExtension())
	cols := n.define(message.Map(rel.GetBaseSchema().GetStruct().GetTypes(), r.typeOf))
	switch {
	case rel.GetExtensionTable() != nil:
		start, step, count, err := extension.ReadSeries(rel.GetExtensionTable().GetDetail())
		require(err == nil, "%w", err)
		return &plan.Series{Col: at(cols, 0, "column"), Start: start, Step: step, Count: count}
	case rel.GetVirtualTable() != nil:
		return &plan.Values{Cols: cols, Rows: message.Map(rel.GetVirtualTable().GetExpressions(), func(row *pb.Expression_Nested_Struct) []plan.Value {
			require(len(row.GetFields()) == len(cols), "a row of values has the wrong width")
			return message.Map(row.GetFields(), func(e *pb.Expression) plan.Value { return r.literal(e.GetLiteral()).Value })
		})}
	}
	detail, names := n.detail.GetScan(), rel.GetBaseSchema().GetNames()
	require(detail != nil && len(detail.GetFields()) == len(cols) && len(names) == len(message.Names(cols)), "a scan does not say what it reads")
	scan := &plan.Scan{
		Table: r.table(detail), Cols: cols, Pos: fault.Pos(detail.GetPosition()),
		Fields: message.Map(detail.GetFields(), func(f int32) int { return int(f) }),
		KeyFilters: message.Map(detail.GetKeyFilters(), func(f *extension.KeyFilter) plan.KeyFilter {
			return plan.KeyFilter{Join: int(f.GetJoin()), Key: int(f.GetKey()), Column: plan.ColumnID(f.GetColumnId()), Passing: f.GetPassing()}
		}),
	}
	fields := scan.Table.Fields()
	for i, f := range scan.Fields {
		if f < 0 || f >= len(fields) || message.Text(fields[f].Name) != names[0] || fields[f].Type != cols[i].Type {
			panic(refusal{fault.At(fault.Query, scan.Pos, "column %d of the table %s is not %s %s here, as it is where the query was planned; "+
				"give every rank the same tables", f+1, scan.Table.Name(), names[0], cols[i].Type)})
		}
		names = names[1+len(message.InnerNames(cols[i].Type)):]
	}
	return scan
}

func (r *reader) table(scan *extension.Scan) plan.Table {
	ref := TableRef{Name: string(scan.GetTable()), Paths: message.Map(scan.GetPaths(), stringOf), Snapshot: scan.GetSnapshot()}
	key := fmt.Sprintf("%q%q%s", ref.Name, ref.Paths, ref.Snapshot)
	if r.tables[key] == nil {
		table, err := r.resolve(r.ctx, ref)
		if err != nil {
			panic(refusal{fault.Place(err, fault.Pos(scan.GetPosition()))})
		}
		r.tables[key] = table
	}
	return r.tables[key]
}

func (r *reader) project(rel *pb.ProjectRel) plan.Node {
	if ref := rel.GetInput().GetReference(); ref != nil {
		stage := at(r.staged.Stages, ref.GetSubtreeOrdinal(), "earlier stage")
		n := r.open(rel.GetAdvancedExtension(), stage.Root)
		from := message.Map(rel.GetCommon().GetEmit().GetOutputMapping(), func(i int32) plan.Column { return at(n.scope, i, "column") })
		return &plan.StageInput{
			Stage: stage, From: message.Map(from, func(c plan.Column) plan.ColumnID { return c.ID }),
			Cols: n.define(message.Map(from, func(c plan.Column) plan.Type { return c.Type })),
		}
	}
	input := r.node(rel.GetInput())
	n := r.open(rel.GetAdvancedExtension(), input)
	if detail := n.detail.GetWindow(); detail != nil {
		return n.window(detail, input, rel.GetExpressions())
	}
	values := message.Map(rel.GetExpressions(), n.expr)
	if n.detail.GetRepeat() != nil {
		return &plan.Repeat{Input: input, Times: at(values, 0, "count"), Copy: n.define([]plan.Type{plan.Of(plan.Int64)})[0]}
	}
	return &plan.Project{Input: input, Values: values, Cols: n.define(typesOf(values))}
}

func (r *reader) join(rel *pb.JoinRel) plan.Node {
	left, right := r.node(rel.GetLeft()), r.node(rel.GetRight())
	n := r.open(rel.GetAdvancedExtension(), left, right)
	kind, detail := slices.Index(message.JoinTypes, rel.GetType()), n.detail.GetJoin()
	require(kind >= 0 && detail != nil, "a join is of an unknown kind")
	join := &plan.Join{
		Kind: plan.JoinKind(kind), Left: left, Right: right, Cond: n.optional(rel.GetExpression()), LeftRows: detail.GetLeftRows(), ID: int(detail.GetId()),
	}
	if join.Kind == plan.MarkJoin {
		join.Mark = n.define([]plan.Type{plan.Of(plan.Bool)})[0]
	}
	keys := detail.GetKeys() + detail.GetBounds()
	if keys <= 0 {
		return join
	}
	require(join.Cond != nil, "a join lacks its keys")
	terms := []*plan.Expr{join.Cond}
	if join.Cond.Is(plan.OpAnd) {
		terms = join.Cond.Args
	}
	for i := range keys {
		key := at(terms, i, "join key")
		require(len(key.Args) == 2, "a join key is no comparison")
		if i < detail.GetKeys() {
			join.Keys = append(join.Keys, plan.JoinKey{Left: key.Args[0], Right: key.Args[1], NullsEqual: key.Is(plan.OpSame)})
		} else {
			join.Bounds = append(join.Bounds, plan.JoinBound{Left: key.Args[0], Right: key.Args[1], Above: key.Is(plan.OpGe)})
		}
	}
	join.Cond = plan.And(terms[keys:]...)
	return join
}

func (r *reader) aggregate(rel *pb.AggregateRel) plan.Node {
	input := r.node(rel.GetInput())
	n := r.open(rel.GetAdvancedExtension(), input)
	detail := n.detail.GetAggregate()
	require(detail != nil && detail.GetPhase() <= uint32(plan.Final), "an aggregate has no phase")
	out := &plan.Aggregate{
		Input: input, Keys: message.Map(rel.GetGroupingExpressions(), n.expr),
		Phase: plan.Phase(detail.GetPhase()), Groups: detail.GetGroups(), InputRows: detail.GetInputRows(),
	}
	types := typesOf(out.Keys)
	for _, m := range rel.GetMeasures() {
		call := m.GetMeasure()
		types = append(types, r.typeOf(call.GetOutputType()))
		out.Aggs = append(out.Aggs, plan.Agg{
			Pos: n.position(), Func: r.function(call.GetFunctionReference()), Args: n.arguments(call.GetArguments()),
			Filter: n.optional(m.GetFilter()), Distinct: call.GetInvocation() == message.Invocation(true),
		})
	}
	for i, c := range n.define(types) {
		if i < len(out.Keys) {
			out.KeyCols = append(out.KeyCols, c)
		} else {
			out.Aggs[i-len(out.Keys)].Col = c
		}
	}
	return out
}

func (r *reader) sort(rel *pb.SortRel) plan.Node {
	input := r.node(rel.GetInput())
	n := r.open(rel.GetAdvancedExtension(), input)
	return &plan.Sort{Input: input, Top: n.detail.GetSort().GetTop(), Keys: message.Map(rel.GetSorts(), func(f *pb.SortField) plan.SortKey {
		d := f.GetDirection()
		return plan.SortKey{
			Expr:       n.expr(f.GetExpr()),
			Desc:       d == pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST || d == pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST,
			NullsFirst: d == pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST || d == pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST,
		}
	})}
}
