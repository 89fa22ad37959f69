package substrait

import (
	"encoding/binary"
	"math"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

//nolint:staticcheck // old plans have the deprecated forms
func (r *reader) literal(l *pb.Expression_Literal) *plan.Expr {
	var e *plan.Expr
	whole := func(kind plan.Kind, v int64) *plan.Expr { return plan.Lit(plan.Of(kind), plan.IntValue(v)) }
	switch v := l.GetLiteralType().(type) {
	case nil:
		r.fail("the literal has no value")
	case *pb.Expression_Literal_Null:
		if v.Null.GetKind() == nil {
			return plan.NullOf(plan.Of(plan.Null))
		}
		return plan.NullOf(r.typeOf("null", v.Null))
	case *pb.Expression_Literal_Boolean:
		e = plan.BoolLit(v.Boolean)
	case *pb.Expression_Literal_I8:
		e = whole(plan.Int8, int64(v.I8))
	case *pb.Expression_Literal_I16:
		e = whole(plan.Int16, int64(v.I16))
	case *pb.Expression_Literal_I32:
		e = whole(plan.Int32, int64(v.I32))
	case *pb.Expression_Literal_I64:
		e = plan.IntLit(v.I64)
	case *pb.Expression_Literal_Fp32:
		e = plan.Lit(plan.Of(plan.Float32), plan.Value{Float: float64(v.Fp32)})
	case *pb.Expression_Literal_Fp64:
		e = float(v.Fp64)
	case *pb.Expression_Literal_String_:
		e = plan.StringLit(v.String_)
	case *pb.Expression_Literal_FixedChar:
		e = plan.StringLit(v.FixedChar)
	case *pb.Expression_Literal_VarChar_:
		e = plan.StringLit(v.VarChar.GetValue())
	case *pb.Expression_Literal_Decimal_:
		e = r.decimalLiteral(v.Decimal)
	case *pb.Expression_Literal_Date:
		e = whole(plan.Date, int64(v.Date))
	case *pb.Expression_Literal_Timestamp:
		e = whole(plan.Timestamp, v.Timestamp)
	case *pb.Expression_Literal_PrecisionTimestamp_:
		e = whole(plan.Timestamp, r.micros(v.PrecisionTimestamp.GetValue(), v.PrecisionTimestamp.GetPrecision()))
	case *pb.Expression_Literal_TimestampTz:
		e = whole(plan.TimestampTZ, v.TimestampTz)
	case *pb.Expression_Literal_PrecisionTimestampTz:
		e = whole(plan.TimestampTZ, r.micros(v.PrecisionTimestampTz.GetValue(), v.PrecisionTimestampTz.GetPrecision()))
	case *pb.Expression_Literal_Time:
		e = whole(plan.Time, v.Time)
	case *pb.Expression_Literal_PrecisionTime_:
		e = whole(plan.Time, r.micros(v.PrecisionTime.GetValue(), v.PrecisionTime.GetPrecision()))
	case *pb.Expression_Literal_Binary, *pb.Expression_Literal_FixedBinary:
		e = plan.Lit(plan.Of(plan.Blob), plan.Value{Str: string(l.GetBinary()) + string(l.GetFixedBinary())})
	case *pb.Expression_Literal_Uuid:
		if len(v.Uuid) != 16 {
			r.fail("a UUID literal has 16 bytes, not %d", len(v.Uuid))
		}
		e = message.UUID(v.Uuid)
	case *pb.Expression_Literal_IntervalYearToMonth_:
		e = r.interval(v.IntervalYearToMonth, nil)
	case *pb.Expression_Literal_IntervalDayToSecond_:
		e = r.interval(nil, v.IntervalDayToSecond)
	case *pb.Expression_Literal_IntervalCompound_:
		e = r.interval(v.IntervalCompound.GetIntervalYearToMonth(), v.IntervalCompound.GetIntervalDayToSecond())
	case *pb.Expression_Literal_UserDefined_:
		e = r.userLiteral(v.UserDefined)
	default:
		if e = r.nestedLiteral(l); e.Type.Kind == plan.Struct { // whose variation is its names
			return e
		}
	}
	t, err := r.varied(e.Type, l.TypeVariationReference)
	r.check(err)
	if t != e.Type { // unsigned, in the bits of a signed number
		e = plan.Lit(t, plan.Value{Int: wide.FromUint(e.Value.Int.Lo & t.Range().Hi.Lo)})
	}
	if t.HeldAsInteger() && !t.Range().Has(e.Value.Int) {
		r.fail("the literal that is held as %s does not fit its type, %s", e.Value.Int, t)
	}
	return e
}

func float(v float64) *plan.Expr { return plan.Lit(double, plan.Value{Float: v}) }

func (r *reader) decimalLiteral(d *pb.Expression_Literal_Decimal) *plan.Expr {
	if len(d.GetValue()) != 16 {
		r.fail("a decimal literal has 16 bytes, not %d", len(d.GetValue()))
	}
	v := wide.Int{Lo: binary.LittleEndian.Uint64(d.Value), Hi: int64(binary.LittleEndian.Uint64(d.Value[8:]))}
	return plan.Lit(r.decimal(d.Precision, d.Scale), plan.Value{Int: v})
}

func (r *reader) userLiteral(u *pb.Expression_Literal_UserDefined) *plan.Expr {
	name := r.userTypes[u.GetTypeReference()]
	t, ok := extension.NamedType(name)
	if !ok {
		r.refuse("a literal of the user-defined type %q is not supported", name)
	}
	v, err := extension.NamedValue(t, u)
	r.check(err)
	if t.Kind == plan.JSON {
		v = r.constant(r.convert(plan.StringLit(v.Str), t))
	}
	return plan.Lit(t, v)
}

const microDigits = 6

// micros converts a count of 10^-precision seconds.
func (r *reader) micros(v int64, precision int32) int64 {
	if precision < 0 || precision > 12 {
		r.fail("the precision of a time must be from 0 to 12, not %d", precision)
	}
	n, lost := wide.From(v).Mul(wide.Pow10(microDigits)).QuoRem(wide.Pow10(int(precision)))
	if !n.IsInt64() || lost != (wide.Int{}) {
		r.refuse("%d at precision %d is not a 64-bit number of microseconds, which is how gqe holds times", v, precision)
	}
	return n.Int64()
}

func (r *reader) interval(long *pb.Expression_Literal_IntervalYearToMonth, short *pb.Expression_Literal_IntervalDayToSecond) *plan.Expr {
	months := int64(long.GetYears())*12 + int64(long.GetMonths())
	micros := wide.From(int64(short.GetSeconds())*1e6 + int64(short.GetMicroseconds())) //nolint:staticcheck // old plans have it
	micros = micros.Add(wide.From(r.micros(short.GetSubseconds(), short.GetPrecision())))
	if months < math.MinInt32 || months > math.MaxInt32 || !micros.IsInt64() {
		r.fail("the interval is too long")
	}
	return plan.Lit(interval, plan.IntervalValue(int32(months), short.GetDays(), micros.Int64()))
}
