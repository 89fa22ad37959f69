package substrait

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gqe/gqe/internal/limit"
)

const damaged = "this is not a Substrait plan, or it is damaged or cut short"

// audit refuses what the reader would otherwise pass over without seeing: unknown fields and values, and enhancements.
// If the bytes are not sound, it only finds where they break off. Walking them costs far less than reflection does.
func (r *reader) audit(data []byte, message protoreflect.MessageDescriptor, sound bool) {
	const mostMessages = 10 * limit.Depth // in one another, as for the protobuf library
	if len(r.steps) > mostMessages {
		r.reach(len(r.steps))
	}
	var last protowire.Number
	for index := 0; len(data) > 0; index++ {
		r.countFields(1)
		number, kind, n := protowire.ConsumeTag(data)
		if n < 0 {
			r.fail(damaged)
		}
		if data = data[n:]; number != last {
			last, index = number, 0
		}
		size := protowire.ConsumeFieldValue(number, kind, data)
		value := data
		if size >= 0 {
			value, data = data[:size], data[size:]
		}
		f := message.Fields().ByNumber(number)
		switch {
		case f != nil && holds(f, kind):
			mark := r.pushAt(f.JSONName(), indexIn(f, index))
			r.auditField(f, value, sound)
			r.pop(mark)
		case sound && !slices.ContainsFunc(idle[message.Name()], func(i idleField) bool { return i.number == number }):
			r.refuse(unknownField, number, message.Name())
		}
		if size < 0 {
			r.fail(damaged)
		}
	}
}

func (r *reader) auditField(f protoreflect.FieldDescriptor, value []byte, sound bool) {
	first, n := protowire.ConsumeVarint(value)
	switch {
	case n < 0:
	case f.Kind() == protoreflect.EnumKind && sound && f.Enum().Values().ByNumber(protoreflect.EnumNumber(first)) == nil:
		r.refuse("the value %d is unknown to gqe", first)
	case f.Kind() != protoreflect.MessageKind, f.Name() == "hint":
	case f.Name() == "enhancement" && sound:
		// The steps end in the relation, its advancedExtension and this. These read their own.
		if owner := r.steps[max(len(r.steps)-3, 0)].field; owner != "join" && owner != "window" && owner != "localFiles" {
			r.refuse(unknownEnhancement)
		}
	default:
		r.emits = r.emits || f.Name() == "emit"
		r.audit(value[n:], f.Message(), sound)
	}
}

// holds reports whether the protobuf library takes a value of that wire type for f, and not as an unknown field.
func holds(f protoreflect.FieldDescriptor, kind protowire.Type) bool {
	switch f.Kind() {
	case protoreflect.MessageKind, protoreflect.StringKind, protoreflect.BytesKind:
		return kind == protowire.BytesType
	case protoreflect.FloatKind:
		return kind == protowire.Fixed32Type
	case protoreflect.DoubleKind:
		return kind == protowire.Fixed64Type
	default:
		return kind == protowire.VarintType || kind == protowire.BytesType && f.IsList()
	}
}
