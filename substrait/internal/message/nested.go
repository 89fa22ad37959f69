package message

import (
	"encoding/binary"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// Parts are the types that Substrait says t is made of: a list's element, a map's key and value, or a struct's members.
func Parts(t plan.Type) []plan.Type {
	if t.Kind == plan.Map {
		t = t.Element()
	}
	return Map(t.Members(), func(m plan.Member) plan.Type { return m.Type })
}

// InnerNames are the names of the members of the structs in t, depth first, as a schema or a root lists them.
func InnerNames(t plan.Type) (names []string) {
	members := t.Members()
	for i, part := range Parts(t) {
		if t.Kind == plan.Struct {
			names = append(names, Text(members[i].Name))
		}
		names = append(names, InnerNames(part)...)
	}
	return names
}

// Names lists each column's name and then its InnerNames.
func Names(cols []plan.Column) (names []string) {
	for _, c := range cols {
		names = append(append(names, Text(c.Name)), InnerNames(c.Type)...)
	}
	return names
}

// Variation declares the names of a struct's members, and gives their anchor, or 0 if there are none.
func (b *Builder) Variation(t plan.Type) uint32 {
	if _, known := b.variations[t]; !known {
		b.variations[t] = 0
		if name := extension.Variation(t); name != "" {
			b.variations[t] = uint32(len(b.variations))
			b.plan.Extensions = append(b.plan.Extensions, &extensions.SimpleExtensionDeclaration{
				MappingType: &extensions.SimpleExtensionDeclaration_ExtensionTypeVariation_{
					ExtensionTypeVariation: &extensions.SimpleExtensionDeclaration_ExtensionTypeVariation{
						ExtensionUrnReference: b.urn(extension.URN), TypeVariationAnchor: b.variations[t], Name: name,
					},
				},
			})
		}
	}
	return b.variations[t]
}

func (b *Builder) nestedType(t plan.Type, n pb.Type_Nullability) *pb.Type {
	parts := Map(Parts(t), func(part plan.Type) *pb.Type {
		b.NeedsHuge = b.NeedsHuge || part.Kind == plan.Int128
		return b.Type(part)
	})
	switch t.Kind {
	case plan.List:
		return &pb.Type{Kind: &pb.Type_List_{List: &pb.Type_List{Type: parts[0], Nullability: n}}}
	case plan.Map:
		return &pb.Type{Kind: &pb.Type_Map_{Map: &pb.Type_Map{Key: parts[0], Value: parts[1], Nullability: n}}}
	default:
		return &pb.Type{Kind: &pb.Type_Struct_{Struct: &pb.Type_Struct{Types: parts, Nullability: n, TypeVariationReference: b.Variation(t)}}}
	}
}

// parts gives the elements, entries or members of a value.
func (b *Builder) parts(t plan.Type, v plan.Value) (parts []*pb.Expression_Literal) {
	for part, value := range packed.Parts(t, v.Str) {
		b.NeedsHuge = b.NeedsHuge || part.Kind == plan.Int128
		l := b.Literal(part, value).GetLiteral()
		l.Nullable = !value.Null // the elements of a list must have one type
		parts = append(parts, l)
	}
	return parts
}

func (b *Builder) nestedLiteral(t plan.Type, v plan.Value, l *pb.Expression_Literal) {
	switch parts := b.parts(t, v); {
	case t.Kind == plan.Struct:
		l.LiteralType, l.TypeVariationReference = &pb.Expression_Literal_Struct_{Struct: &pb.Expression_Literal_Struct{Fields: parts}}, b.Variation(t)
	case t.Kind == plan.List && parts == nil:
		l.LiteralType = &pb.Expression_Literal_EmptyList{EmptyList: b.TypeOf(t, false).GetList()}
	case t.Kind == plan.List:
		l.LiteralType = &pb.Expression_Literal_List_{List: &pb.Expression_Literal_List{Values: parts}}
	case parts == nil:
		l.LiteralType = &pb.Expression_Literal_EmptyMap{EmptyMap: b.TypeOf(t, false).GetMap()}
	default:
		l.LiteralType = &pb.Expression_Literal_Map_{Map: &pb.Expression_Literal_Map{
			KeyValues: Map(parts, func(entry *pb.Expression_Literal) *pb.Expression_Literal_Map_KeyValue {
				pair := entry.GetStruct().GetFields()
				return &pb.Expression_Literal_Map_KeyValue{Key: pair[0], Value: pair[1]}
			}),
		}}
	}
}

// Packed is the literal of type t that has these literals as its elements, entries or members.
func Packed(t plan.Type, parts ...*plan.Expr) *plan.Expr {
	var value []byte
	for _, part := range parts {
		value = packed.Append(value, part.Type, part.Value)
	}
	return plan.Lit(t, plan.Value{Str: string(value)})
}

const uuidSign = 1 << 63

func uuidBytes(v wide.Int) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(v.Hi)^uuidSign), v.Lo)
}

// UUID is the literal that has these 16 bytes.
func UUID(b []byte) *plan.Expr {
	v := wide.Int{Hi: int64(binary.BigEndian.Uint64(b) ^ uuidSign), Lo: binary.BigEndian.Uint64(b[8:])}
	return plan.Lit(plan.Of(plan.UUID), plan.Value{Int: v})
}
