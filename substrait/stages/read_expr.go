package stages

import (
	"encoding/binary"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// nodeReader reads one relation's expressions, in the order in which they were written.
type nodeReader struct {
	*reader
	scope             []plan.Column // the columns of its inputs
	detail            extension.Node
	positions, labels int32 // how many have been taken
}

func (r *reader) open(ext *extensions.AdvancedExtension, inputs ...plan.Node) *nodeReader {
	n := &nodeReader{reader: r}
	require(ext.GetEnhancement().UnmarshalTo(&n.detail) == nil, "a relation lacks gqe's enhancement")
	for _, in := range inputs {
		n.scope = append(n.scope, in.Columns()...)
	}
	return n
}

// define gives the columns that the relation defines, which have these types.
func (n *nodeReader) define(types []plan.Type) (cols []plan.Column) {
	ids, names := n.detail.GetColumnIds(), n.detail.GetColumnNames()
	require(len(ids) == len(types) && len(names) == len(types), "a relation names the wrong number of columns")
	for i, t := range types {
		cols = append(cols, plan.Column{ID: plan.ColumnID(ids[i]), Name: string(names[i]), Type: t})
	}
	return cols
}

func typesOf(exprs []*plan.Expr) []plan.Type {
	return message.Map(exprs, func(e *plan.Expr) plan.Type { return e.Type })
}

func (n *nodeReader) position() fault.Pos {
	n.positions++
	return fault.Pos(at(n.detail.GetPositions(), n.positions-1, "position"))
}

func (n *nodeReader) column(ref *pb.Expression_FieldReference) plan.Column {
	return at(n.scope, ref.GetDirectReference().GetStructField().GetField(), "column")
}

func (n *nodeReader) optional(e *pb.Expression) *plan.Expr {
	if e == nil {
		return nil
	}
	return n.expr(e)
}

func (n *nodeReader) arguments(args []*pb.FunctionArgument) []*plan.Expr {
	return message.Map(args, func(a *pb.FunctionArgument) *plan.Expr { return n.expr(a.GetValue()) })
}

func (n *nodeReader) expr(e *pb.Expression) (out *plan.Expr) {
	pos := n.position()
	if call := e.GetScalarFunction(); call != nil {
		out = plan.Call(n.function(call.GetFunctionReference()), n.typeOf(call.GetOutputType()), n.arguments(call.GetArguments())...)
		out.Pos = pos
		return out
	}
	label := at(n.detail.GetLabels(), n.labels, "label")
	n.labels++
	switch e := e.GetRexType().(type) {
	case *pb.Expression_Selection:
		out = plan.Ref(n.column(e.Selection))
	case *pb.Expression_Literal_:
		out = n.literal(e.Literal)
	case *pb.Expression_Cast_:
		out = &plan.Expr{Kind: plan.ExprCast, Type: n.typeOf(e.Cast.GetType()), Args: []*plan.Expr{n.expr(e.Cast.GetInput())}}
	default:
		require(false, "an expression is missing or of an unknown kind")
	}
	out.Pos, out.Name = pos, string(label)
	return out
}

func (r *reader) function(anchor uint32) string {
	name, ok := r.functions[anchor]
	require(ok, "a function is not declared")
	return name
}

func (r *reader) userType(anchor uint32) plan.Type {
	t, ok := r.types[anchor]
	require(ok, "a type is not declared")
	return t
}

func decimal(precision, scale int32) plan.Type {
	require(0 <= scale && scale <= precision && 0 < precision && precision <= plan.MaxPrecision, "a decimal has no valid size")
	return plan.DecimalOf(int(precision), int(scale))
}

func (r *reader) typeOf(t *pb.Type) plan.Type {
	switch t := t.GetKind().(type) {
	case *pb.Type_Bool:
		return plan.Of(plan.Bool)
	case *pb.Type_I8_:
		return plan.Of(plan.Int8)
	case *pb.Type_I16_:
		return plan.Of(plan.Int16)
	case *pb.Type_I32_:
		return plan.Of(plan.Int32)
	case *pb.Type_I64_:
		return plan.Of(plan.Int64)
	case *pb.Type_Fp32:
		return plan.Of(plan.Float32)
	case *pb.Type_Fp64:
		return plan.Of(plan.Float64)
	case *pb.Type_Decimal_:
		return decimal(t.Decimal.GetPrecision(), t.Decimal.GetScale())
	case *pb.Type_String_:
		return plan.Of(plan.String)
	case *pb.Type_Date_:
		return plan.Of(plan.Date)
	case *pb.Type_PrecisionTimestamp_:
		return plan.Of(plan.Timestamp)
	case *pb.Type_IntervalCompound_:
		return plan.Of(plan.Interval)
	case *pb.Type_PrecisionTimestampTz:
		return plan.Of(plan.TimestampTZ)
	case *pb.Type_PrecisionTime_:
		return plan.Of(plan.Time)
	case *pb.Type_Uuid:
		return plan.Of(plan.UUID)
	case *pb.Type_Binary_:
		return plan.Of(plan.Blob)
	case *pb.Type_List_:
		return plan.ListOf(r.typeOf(t.List.GetType()))
	case *pb.Type_Map_:
		return r.mapOf(t.Map)
	case *pb.Type_Struct_:
		return r.structOf(message.Map(t.Struct.GetTypes(), r.typeOf), t.Struct.GetTypeVariationReference())
	case *pb.Type_UserDefined_:
		return r.userType(t.UserDefined.GetTypeReference())
	}
	require(false, "a type is missing or of an unknown kind")
	return plan.Type{}
}

func (r *reader) literal(l *pb.Expression_Literal) *plan.Expr {
	integer := func(kind plan.Kind, v int64) *plan.Expr { return plan.Lit(plan.Of(kind), plan.IntValue(v)) }
	switch l := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return plan.NullOf(r.typeOf(l.Null))
	case *pb.Expression_Literal_Boolean:
		return plan.BoolLit(l.Boolean)
	case *pb.Expression_Literal_I8:
		return integer(plan.Int8, int64(l.I8))
	case *pb.Expression_Literal_I16:
		return integer(plan.Int16, int64(l.I16))
	case *pb.Expression_Literal_I32:
		return integer(plan.Int32, int64(l.I32))
	case *pb.Expression_Literal_I64:
		return integer(plan.Int64, l.I64)
	case *pb.Expression_Literal_Date:
		return integer(plan.Date, int64(l.Date))
	case *pb.Expression_Literal_PrecisionTimestamp_:
		return integer(plan.Timestamp, l.PrecisionTimestamp.GetValue())
	case *pb.Expression_Literal_Fp32:
		return plan.Lit(plan.Of(plan.Float32), plan.Value{Float: float64(l.Fp32)})
	case *pb.Expression_Literal_Fp64:
		return plan.Lit(plan.Of(plan.Float64), plan.Value{Float: l.Fp64})
	case *pb.Expression_Literal_String_:
		return plan.StringLit(l.String_)
	case *pb.Expression_Literal_Binary:
		return plan.Lit(plan.Of(plan.Blob), plan.Value{Str: string(l.Binary)})
	case *pb.Expression_Literal_PrecisionTimestampTz:
		return integer(plan.TimestampTZ, l.PrecisionTimestampTz.GetValue())
	case *pb.Expression_Literal_PrecisionTime_:
		return integer(plan.Time, l.PrecisionTime.GetValue())
	case *pb.Expression_Literal_Uuid:
		require(len(l.Uuid) == 16, "a UUID is not of 16 bytes")
		return message.UUID(l.Uuid)
	case *pb.Expression_Literal_Decimal_:
		b := l.Decimal.GetValue()
		require(len(b) == 16, "a decimal is not of 16 bytes")
		v := wide.Int{Lo: binary.LittleEndian.Uint64(b), Hi: int64(binary.LittleEndian.Uint64(b[8:]))}
		return plan.Lit(decimal(l.Decimal.GetPrecision(), l.Decimal.GetScale()), plan.Value{Int: v})
	case *pb.Expression_Literal_IntervalCompound_:
		years, days := l.IntervalCompound.GetIntervalYearToMonth(), l.IntervalCompound.GetIntervalDayToSecond()
		micros := int64(days.GetSeconds())*1_000_000 + days.GetSubseconds()
		return plan.Lit(plan.Of(plan.Interval), plan.IntervalValue(years.GetYears()*12+years.GetMonths(), days.GetDays(), micros))
	case *pb.Expression_Literal_UserDefined_:
		t := r.userType(l.UserDefined.GetTypeReference())
		v, err := extension.NamedValue(t, l.UserDefined)
		require(err == nil, "%w", err)
		return plan.Lit(t, v)
	}
	nested := r.nestedLiteral(l)
	require(nested != nil, "a literal is missing or of an unknown kind")
	return nested
}
