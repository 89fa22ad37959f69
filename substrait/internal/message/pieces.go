package message

import (
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// JoinTypes has Substrait's name for each plan.JoinKind.
var JoinTypes = []pb.JoinRel_JoinType{
	plan.InnerJoin: pb.JoinRel_JOIN_TYPE_INNER, plan.LeftJoin: pb.JoinRel_JOIN_TYPE_LEFT,
	plan.RightJoin: pb.JoinRel_JOIN_TYPE_RIGHT, plan.FullJoin: pb.JoinRel_JOIN_TYPE_OUTER,
	plan.SemiJoin: pb.JoinRel_JOIN_TYPE_LEFT_SEMI, plan.AntiJoin: pb.JoinRel_JOIN_TYPE_LEFT_ANTI,
	plan.MarkJoin:      pb.JoinRel_JOIN_TYPE_LEFT_MARK,
	plan.RightSemiJoin: pb.JoinRel_JOIN_TYPE_RIGHT_SEMI, plan.RightAntiJoin: pb.JoinRel_JOIN_TYPE_RIGHT_ANTI,
}

// Map applies f to each item in order. It is nil if there are none.
func Map[T, U any](items []T, f func(T) U) []U {
	if len(items) == 0 {
		return nil
	}
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// Text is s as the valid UTF-8 that a string in a message must be.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// Field refers to a column of a relation's input, or of the query that lies stepsOut subqueries outside.
func Field(index, stepsOut int) *pb.Expression {
	ref := &pb.Expression_FieldReference{
		ReferenceType: &pb.Expression_FieldReference_DirectReference{DirectReference: &pb.Expression_ReferenceSegment{
			ReferenceType: &pb.Expression_ReferenceSegment_StructField_{StructField: &pb.Expression_ReferenceSegment_StructField{Field: int32(index)}},
		}},
		RootType: &pb.Expression_FieldReference_RootReference_{RootReference: &pb.Expression_FieldReference_RootReference{}},
	}
	if stepsOut > 0 {
		ref.RootType = &pb.Expression_FieldReference_OuterReference_{OuterReference: &pb.Expression_FieldReference_OuterReference{StepsOut: uint32(stepsOut)}}
	}
	return &pb.Expression{RexType: &pb.Expression_Selection{Selection: ref}}
}

// Argument passes a value to a function.
func Argument(value *pb.Expression) *pb.FunctionArgument {
	return &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Value{Value: value}}
}

// Call applies the function with that anchor.
func Call(anchor uint32, result *pb.Type, args []*pb.Expression) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_ScalarFunction_{ScalarFunction: &pb.Expression_ScalarFunction{
		FunctionReference: anchor, OutputType: result, Arguments: Map(args, Argument),
	}}}
}

// Cast converts input, and fails if that cannot be done.
func Cast(input *pb.Expression, to *pb.Type) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_Cast_{Cast: &pb.Expression_Cast{
		Input: input, Type: to, FailureBehavior: pb.Expression_Cast_FAILURE_BEHAVIOR_THROW_EXCEPTION,
	}}}
}

// Emit outputs count columns, from first on.
func Emit(first, count int) *pb.RelCommon {
	mapping := make([]int32, count)
	for i := range mapping {
		mapping[i] = int32(first + i)
	}
	return EmitOnly(mapping)
}

// EmitOnly outputs the given columns.
func EmitOnly(mapping []int32) *pb.RelCommon {
	return &pb.RelCommon{EmitKind: &pb.RelCommon_Emit_{Emit: &pb.RelCommon_Emit{OutputMapping: mapping}}}
}

// Reference reads another of the plan's relations.
func Reference(ordinal int) *pb.Rel {
	return &pb.Rel{RelType: &pb.Rel_Reference{Reference: &pb.ReferenceRel{SubtreeOrdinal: int32(ordinal)}}}
}

// SortField sorts by value, in k's direction.
func SortField(k plan.SortKey, value *pb.Expression) *pb.SortField {
	direction := pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST
	switch {
	case k.Desc && k.NullsFirst:
		direction = pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST
	case k.Desc:
		direction = pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST
	case k.NullsFirst:
		direction = pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST
	}
	return &pb.SortField{Expr: value, SortKind: &pb.SortField_Direction{Direction: direction}}
}

// Bounds points at a frame's lower and upper bound.
func Bounds(f *plan.Frame) [2]*plan.Bound { return [2]*plan.Bound{&f.Start, &f.End} }

// Offset is the constant n with the type that it has in SQL.
func Offset(n int64) *plan.Expr {
	if n == int64(int32(n)) {
		return plan.Lit(plan.Of(plan.Int32), plan.IntValue(n))
	}
	return plan.IntLit(n)
}

// Invocation says whether an aggregate takes each value once.
func Invocation(distinct bool) pb.AggregateFunction_AggregationInvocation {
	if distinct {
		return pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
	}
	return pb.AggregateFunction_AGGREGATION_INVOCATION_ALL
}

// Grouping is the one grouping set that holds all of an aggregate's keys.
func Grouping(keys int) []*pb.AggregateRel_Grouping {
	set := &pb.AggregateRel_Grouping{}
	for i := range keys {
		set.ExpressionReferences = append(set.ExpressionReferences, uint32(i))
	}
	return []*pb.AggregateRel_Grouping{set}
}

// Schema describes columns, all of which may be NULL.
func (b *Builder) Schema(cols []plan.Column) *pb.NamedStruct {
	return &pb.NamedStruct{
		Names: Names(cols),
		Struct: &pb.Type_Struct{
			Types: Map(cols, func(c plan.Column) *pb.Type { return b.Type(c.Type) }), Nullability: pb.Type_NULLABILITY_REQUIRED,
		},
	}
}

// Values reads a virtual table, whose columns are cols.
func (b *Builder) Values(cols []plan.Column, rows [][]plan.Value) *pb.ReadRel {
	table := &pb.ReadRel_VirtualTable{}
	for _, row := range rows {
		fields := make([]*pb.Expression, len(row))
		for i, v := range row {
			fields[i] = b.Literal(cols[i].Type, v)
			fields[i].GetLiteral().Nullable = !v.Null // a row must have the schema's types exactly
		}
		table.Expressions = append(table.Expressions, &pb.Expression_Nested_Struct{Fields: fields})
	}
	return &pb.ReadRel{BaseSchema: b.Schema(cols), ReadType: &pb.ReadRel_VirtualTable_{VirtualTable: table}}
}

// Series reads an extension table.
func (b *Builder) Series(n *plan.Series) *pb.ReadRel {
	detail := b.Any(&extension.Series{Start: n.Start, Step: n.Step, Count: n.Count})
	return &pb.ReadRel{BaseSchema: b.Schema(n.Columns()), ReadType: &pb.ReadRel_ExtensionTable_{ExtensionTable: &pb.ReadRel_ExtensionTable{Detail: detail}}}
}

// Fetch is n over input.
func (b *Builder) Fetch(n *plan.Limit, input *pb.Rel) *pb.FetchRel {
	fetch, bigint := &pb.FetchRel{Input: input}, plan.Of(plan.Int64)
	if n.Offset != 0 {
		fetch.OffsetMode = &pb.FetchRel_OffsetExpr{OffsetExpr: b.Literal(bigint, plan.IntValue(n.Offset))}
	}
	if n.Count >= 0 {
		fetch.CountMode = &pb.FetchRel_CountExpr{CountExpr: b.Literal(bigint, plan.IntValue(n.Count))}
	}
	return fetch
}

// PathsOf lists the files, globs and folders of a table that a query named by them. It is nil for any other table.
func PathsOf(table plan.Table) []string {
	if t, ok := table.(interface{ Paths() []string }); ok {
		return t.Paths()
	}
	return nil
}
