package message

import (
	"encoding/binary"
	"unicode/utf8"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// microseconds is the precision of timestamps and intervals.
const microseconds = 6

const microsInSecond = 1_000_000

// Written is the type that stands for t in this plan.
func (b *Builder) Written(t plan.Type) plan.Type {
	if b.HugeAsDecimal && t.Kind == plan.Int128 {
		return plan.DecimalOf(plan.MaxPrecision, 0)
	}
	return t
}

// Type is t, which may be NULL.
func (b *Builder) Type(t plan.Type) *pb.Type { return b.TypeOf(t, true) }

// TypeOf is t, and says whether it may be NULL.
func (b *Builder) TypeOf(t plan.Type, nullable bool) *pb.Type {
	n := pb.Type_NULLABILITY_REQUIRED
	if nullable {
		n = pb.Type_NULLABILITY_NULLABLE
	}
	switch t = b.Written(t); t.Kind {
	case plan.Bool:
		return &pb.Type{Kind: &pb.Type_Bool{Bool: &pb.Type_Boolean{Nullability: n}}}
	case plan.Int8:
		return &pb.Type{Kind: &pb.Type_I8_{I8: &pb.Type_I8{Nullability: n}}}
	case plan.Int16:
		return &pb.Type{Kind: &pb.Type_I16_{I16: &pb.Type_I16{Nullability: n}}}
	case plan.Int32:
		return &pb.Type{Kind: &pb.Type_I32_{I32: &pb.Type_I32{Nullability: n}}}
	case plan.Int64:
		return &pb.Type{Kind: &pb.Type_I64_{I64: &pb.Type_I64{Nullability: n}}}
	case plan.Float32:
		return &pb.Type{Kind: &pb.Type_Fp32{Fp32: &pb.Type_FP32{Nullability: n}}}
	case plan.Float64:
		return &pb.Type{Kind: &pb.Type_Fp64{Fp64: &pb.Type_FP64{Nullability: n}}}
	case plan.Decimal:
		return &pb.Type{Kind: &pb.Type_Decimal_{Decimal: &pb.Type_Decimal{Precision: int32(t.Precision), Scale: int32(t.Scale), Nullability: n}}}
	case plan.String:
		return &pb.Type{Kind: &pb.Type_String_{String_: &pb.Type_String{Nullability: n}}}
	case plan.Date:
		return &pb.Type{Kind: &pb.Type_Date_{Date: &pb.Type_Date{Nullability: n}}}
	case plan.Timestamp:
		return &pb.Type{Kind: &pb.Type_PrecisionTimestamp_{PrecisionTimestamp: &pb.Type_PrecisionTimestamp{Precision: microseconds, Nullability: n}}}
	case plan.TimestampTZ:
		return &pb.Type{Kind: &pb.Type_PrecisionTimestampTz{PrecisionTimestampTz: &pb.Type_PrecisionTimestampTZ{Precision: microseconds, Nullability: n}}}
	case plan.Time:
		return &pb.Type{Kind: &pb.Type_PrecisionTime_{PrecisionTime: &pb.Type_PrecisionTime{Precision: microseconds, Nullability: n}}}
	case plan.UUID:
		return &pb.Type{Kind: &pb.Type_Uuid{Uuid: &pb.Type_UUID{Nullability: n}}}
	case plan.Blob:
		return &pb.Type{Kind: &pb.Type_Binary_{Binary: &pb.Type_Binary{Nullability: n}}}
	case plan.List, plan.Struct, plan.Map:
		return b.nestedType(t, n)
	case plan.Interval:
		return &pb.Type{Kind: &pb.Type_IntervalCompound_{IntervalCompound: &pb.Type_IntervalCompound{Precision: microseconds, Nullability: n}}}
	default:
		return &pb.Type{Kind: &pb.Type_UserDefined_{UserDefined: &pb.Type_UserDefined{TypeReference: b.userType(t.Kind), Nullability: n}}}
	}
}

// Literal is the constant v of type t.
func (b *Builder) Literal(t plan.Type, v plan.Value) *pb.Expression {
	l, n := &pb.Expression_Literal{}, v.Int.Int64()
	switch t = b.Written(t); {
	case v.Null || t.Kind == plan.Null:
		l.LiteralType = &pb.Expression_Literal_Null{Null: b.Type(t)}
	case t.HeldAsInteger() && !t.Range().Has(v.Int):
		b.Fail(fault.New(fault.Internal, "internal error: the constant %s is no %s", v.Int, t))
	case t.Kind == plan.Bool:
		l.LiteralType = &pb.Expression_Literal_Boolean{Boolean: n != 0}
	case t.Kind == plan.Int8:
		l.LiteralType = &pb.Expression_Literal_I8{I8: int32(n)}
	case t.Kind == plan.Int16:
		l.LiteralType = &pb.Expression_Literal_I16{I16: int32(n)}
	case t.Kind == plan.Int32:
		l.LiteralType = &pb.Expression_Literal_I32{I32: int32(n)}
	case t.Kind == plan.Int64:
		l.LiteralType = &pb.Expression_Literal_I64{I64: n}
	case t.Kind == plan.Float32:
		l.LiteralType = &pb.Expression_Literal_Fp32{Fp32: float32(v.Float)}
	case t.Kind == plan.Float64:
		l.LiteralType = &pb.Expression_Literal_Fp64{Fp64: v.Float}
	case t.Kind == plan.Decimal:
		bytes := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(make([]byte, 0, 16), v.Int.Lo), uint64(v.Int.Hi))
		l.LiteralType = &pb.Expression_Literal_Decimal_{Decimal: &pb.Expression_Literal_Decimal{Value: bytes, Precision: int32(t.Precision), Scale: int32(t.Scale)}}
	case t.Kind == plan.String && utf8.ValidString(v.Str):
		l.LiteralType = &pb.Expression_Literal_String_{String_: v.Str}
	case t.IsNested():
		b.nestedLiteral(t, v, l)
	case t.Kind == plan.UUID:
		l.LiteralType = &pb.Expression_Literal_Uuid{Uuid: uuidBytes(v.Int)}
	case t.Kind == plan.Time:
		l.LiteralType = &pb.Expression_Literal_PrecisionTime_{PrecisionTime: &pb.Expression_Literal_PrecisionTime{Precision: microseconds, Value: n}}
	case t.Kind == plan.TimestampTZ:
		l.LiteralType = &pb.Expression_Literal_PrecisionTimestampTz{
			PrecisionTimestampTz: &pb.Expression_Literal_PrecisionTimestamp{Precision: microseconds, Value: n},
		}
	case t.Kind == plan.Blob:
		l.LiteralType = &pb.Expression_Literal_Binary{Binary: []byte(v.Str)}
	case t.Kind == plan.Date:
		l.LiteralType = &pb.Expression_Literal_Date{Date: int32(n)}
	case t.Kind == plan.Timestamp:
		l.LiteralType = &pb.Expression_Literal_PrecisionTimestamp_{PrecisionTimestamp: &pb.Expression_Literal_PrecisionTimestamp{Precision: microseconds, Value: n}}
	case t.Kind == plan.Interval && isStandardInterval(v):
		l.LiteralType = &pb.Expression_Literal_IntervalCompound_{IntervalCompound: interval(v)}
	default:
		l.LiteralType = &pb.Expression_Literal_UserDefined_{UserDefined: extension.NamedLiteral(b.userType(t.Kind), t, v)}
	}
	return &pb.Expression{RexType: &pb.Expression_Literal_{Literal: l}}
}

// isStandardInterval reports whether v is within the specification's 10,000 years, and its seconds fit 32 bits.
func isStandardInterval(v plan.Value) bool {
	months, days, micros := v.Interval()
	seconds := micros / microsInSecond
	return -120_000 <= months && months <= 120_000 && -3_650_000 <= days && days <= 3_650_000 && seconds == int64(int32(seconds))
}

func interval(v plan.Value) *pb.Expression_Literal_IntervalCompound {
	months, days, micros := v.Interval()
	return &pb.Expression_Literal_IntervalCompound{
		IntervalYearToMonth: &pb.Expression_Literal_IntervalYearToMonth{Years: months / 12, Months: months % 12},
		IntervalDayToSecond: &pb.Expression_Literal_IntervalDayToSecond{
			Days: days, Seconds: int32(micros / microsInSecond), Subseconds: micros % microsInSecond,
			PrecisionMode: &pb.Expression_Literal_IntervalDayToSecond_Precision{Precision: microseconds},
		},
	}
}
