package extension

import (
	"math/big"
	"unicode/utf8"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// userTypes are the types that Substrait lacks. A literal of one is a struct of one string: the integer or text
// that holds it. Text that is not UTF-8 is a binary instead.
var userTypes = []struct {
	name string
	kind plan.Kind
	doc  string
}{
	{"hugeint", plan.Int128, "A signed integer of 128 bits."},
	{"u8", plan.Uint8, "An unsigned integer of 8 bits."},
	{"u16", plan.Uint16, "An unsigned integer of 16 bits."},
	{"u32", plan.Uint32, "An unsigned integer of 32 bits."},
	{"u64", plan.Uint64, "An unsigned integer of 64 bits."},
	{"json", plan.JSON, "Valid JSON text."},
	{"text", plan.String, "A literal that string cannot hold, since it is not UTF-8."},
	{"null", plan.Null, "The type of a NULL that nothing has given another."},
	{"interval", plan.Interval, "A literal too long for interval_compound: from the low end, 32 bits of months, 32 of days and 64 of microseconds."},
}

// NamedType is the user-defined type of that name.
func NamedType(name string) (plan.Type, bool) {
	for _, t := range userTypes {
		if t.name == name {
			return plan.Of(t.kind), true
		}
	}
	return plan.Type{}, false
}

// TypeName undoes NamedType. It is empty for a kind that has no user-defined type.
func TypeName(kind plan.Kind) string {
	for _, t := range userTypes {
		if t.kind == kind {
			return t.name
		}
	}
	return ""
}

// NamedLiteral is v, of type t, as a literal of the user-defined type with that anchor.
func NamedLiteral(anchor uint32, t plan.Type, v plan.Value) *pb.Expression_Literal_UserDefined {
	held := &pb.Expression_Literal{LiteralType: &pb.Expression_Literal_String_{String_: v.Str}}
	if t.HeldAsInteger() {
		held.LiteralType = &pb.Expression_Literal_String_{String_: v.Int.String()}
	} else if !utf8.ValidString(v.Str) {
		held.LiteralType = &pb.Expression_Literal_Binary{Binary: []byte(v.Str)}
	}
	return &pb.Expression_Literal_UserDefined{
		TypeAnchorType: &pb.Expression_Literal_UserDefined_TypeReference{TypeReference: anchor},
		Val:            &pb.Expression_Literal_UserDefined_Struct{Struct: &pb.Expression_Literal_Struct{Fields: []*pb.Expression_Literal{held}}},
	}
}

// NamedValue undoes NamedLiteral, for a literal of type t. It does not check that JSON is valid.
func NamedValue(t plan.Type, literal *pb.Expression_Literal_UserDefined) (plan.Value, error) {
	const longest = 40 // a sign and 39 digits
	fields := literal.GetStruct().GetFields()
	if len(fields) == 1 && t.HeldAsBytes() {
		return plan.Value{Str: fields[0].GetString_() + string(fields[0].GetBinary())}, nil
	}
	if len(fields) == 1 && len(fields[0].GetString_()) <= longest && t.Kind != plan.Null {
		if n, ok := new(big.Int).SetString(fields[0].GetString_(), 10); ok {
			if v, ok := wide.FromBig(n); ok && t.Range().Has(v) {
				return plan.Value{Int: v}, nil
			}
		}
	}
	return plan.Value{}, fault.New(fault.Query, "a literal of the type %s must be a struct of one string, an integer that the type holds", TypeName(t.Kind))
}

// ReadSeries reads the detail of an extension table.
func ReadSeries(detail *anypb.Any) (start, step, count int64, err error) {
	var s Series
	if !detail.MessageIs(&s) {
		return 0, 0, 0, fault.New(fault.Unsupported, "an extension table of the type %q is not supported", detail.GetTypeUrl())
	}
	if err := detail.UnmarshalTo(&s); err != nil {
		return 0, 0, 0, fault.New(fault.Query, "the series is damaged: %w", err)
	}
	last := wide.From(s.GetStart()).Add(wide.From(s.GetStep()).Mul(wide.From(max(s.GetCount(), 1) - 1)))
	if s.GetCount() < 0 || !last.IsInt64() {
		return 0, 0, 0, fault.New(fault.Query, "a series of %d values from %d, in steps of %d, does not fit a BIGINT", s.GetCount(), s.GetStart(), s.GetStep())
	}
	return s.GetStart(), s.GetStep(), s.GetCount(), nil
}
