package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

var (
	boolean   = plan.Of(plan.Bool)
	integer   = plan.Of(plan.Int32)
	bigint    = plan.Of(plan.Int64)
	hugeint   = plan.Of(plan.Int128)
	double    = plan.Of(plan.Float64)
	varchar   = plan.Of(plan.String)
	date      = plan.Of(plan.Date)
	timestamp = plan.Of(plan.Timestamp)
	instant   = plan.Of(plan.TimestampTZ)
	interval  = plan.Of(plan.Interval)
)

// kinds has the types that gqe computes on, by their field in the Type message.
var kinds = map[string]plan.Kind{
	"bool": plan.Bool, "i8": plan.Int8, "i16": plan.Int16, "i32": plan.Int32, "i64": plan.Int64, "fp32": plan.Float32, "fp64": plan.Float64,
	"string": plan.String, "varchar": plan.String, "fixedChar": plan.String, "decimal": plan.Decimal,
	"date": plan.Date, "timestamp": plan.Timestamp, "precisionTimestamp": plan.Timestamp,
	"intervalYear": plan.Interval, "intervalDay": plan.Interval, "intervalCompound": plan.Interval,
	"timestampTz": plan.TimestampTZ, "precisionTimestampTz": plan.TimestampTZ, "time": plan.Time, "precisionTime": plan.Time,
	"binary": plan.Blob, "fixedBinary": plan.Blob, "uuid": plan.UUID, "list": plan.List, "map": plan.Map, "struct": plan.Struct,
}

func (r *reader) typeOf(field string, t *pb.Type) plan.Type {
	defer r.pop(r.push(field))
	out, err := r.tryType(t)
	r.check(err)
	return out
}

// tryType gives an error for a valid type that gqe lacks, which matters only if a value of it is used.
func (r *reader) tryType(t *pb.Type) (plan.Type, error) {
	name, inner := variant(r.unaliased(t))
	kind, ok := kinds[name]
	switch inner := inner.(type) {
	case *pb.Type_UserDefined:
		name = r.userTypes[inner.TypeReference]
		if named, ok := extension.NamedType(name); ok {
			return r.varied(named, inner.TypeVariationReference)
		}
	case *pb.Type_List:
		return r.nestedType(kind, inner.GetTypeVariationReference(), inner.GetType())
	case *pb.Type_Map:
		return r.nestedType(kind, inner.GetTypeVariationReference(), inner.GetKey(), inner.GetValue())
	case *pb.Type_Struct:
		return r.nestedType(kind, inner.GetTypeVariationReference(), inner.GetTypes()...)
	case *pb.Type_Decimal:
		return r.varied(r.decimal(inner.Precision, inner.Scale), inner.TypeVariationReference)
	}
	if name == "" {
		r.fail("the type is missing or not declared")
	}
	varying, hasVariation := inner.(interface{ GetTypeVariationReference() uint32 })
	if !ok || !hasVariation {
		return plan.Of(plan.Opaque), fault.New(fault.Unsupported, "the type %s is not supported", name)
	}
	return r.varied(plan.Of(kind), varying.GetTypeVariationReference())
}

func (r *reader) unaliased(t *pb.Type) *pb.Type {
	if t.GetAlias() == nil {
		return t
	}
	for _, alias := range r.plan.TypeAliases {
		if alias.TypeAliasAnchor == t.GetAlias().TypeAliasReference {
			return alias.Type
		}
	}
	r.fail("no type alias has the anchor %d", t.GetAlias().TypeAliasReference)
	return nil
}

func (r *reader) decimal(precision, scale int32) plan.Type {
	if precision < 1 || precision > plan.MaxPrecision || scale < 0 || scale > precision {
		r.fail("there is no decimal with precision %d and scale %d", precision, scale)
	}
	return plan.DecimalOf(int(precision), int(scale))
}

// varied applies a type variation. DataFusion has its own, which it does not declare.
func (r *reader) varied(t plan.Type, variation uint32) (plan.Type, error) {
	switch {
	case variation == 0, r.producer.dataFusion && (t == varchar || t == interval || t.Kind == plan.Blob || t.Kind == plan.List):
		return t, nil
	case r.producer.dataFusion && variation == 1 && t.Kind >= plan.Int8 && t.Kind <= plan.Int64:
		return plan.Of(t.Kind - plan.Int8 + plan.Uint8), nil
	}
	return plan.Of(plan.Opaque), fault.New(fault.Unsupported, "the variation %d of %s is not supported", variation, t)
}

func isRequired(t *pb.Type) bool {
	_, inner := variant(t)
	n, ok := inner.(interface{ GetNullability() pb.Type_Nullability })
	return ok && n.GetNullability() == pb.Type_NULLABILITY_REQUIRED
}

// innerNames counts the names that the structs within t take from a schema's list.
func innerNames(t *pb.Type) (count int) {
	if t == nil {
		return 0
	}
	for _, field := range t.GetStruct().GetTypes() {
		count += 1 + innerNames(field)
	}
	return count + innerNames(t.GetList().GetType()) + innerNames(t.GetMap().GetKey()) + innerNames(t.GetMap().GetValue())
}

// converts reports whether every value of one type is either the same in another or outside its range, floats aside.
func converts(from, to plan.Type) bool {
	return from == to || from.Kind == plan.Null || from.IsFloat() && to.IsFloat() || from.IsExact() && to.IsExact() && from.Scale <= to.Scale ||
		from.IsNested() && alike(from, to, converts)
}

// alike reports whether two nested types have one shape, and parts that pass a test.
func alike(a, b plan.Type, pass func(a, b plan.Type) bool) bool {
	return a.Kind == b.Kind && slices.EqualFunc(message.Parts(a), message.Parts(b), pass)
}
