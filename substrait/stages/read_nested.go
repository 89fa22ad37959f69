package stages

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

func (r *reader) structOf(types []plan.Type, variation uint32) plan.Type {
	members := message.Map(types, func(t plan.Type) plan.Member { return plan.Member{Type: t} })
	if variation != 0 {
		require(len(r.memberNames[variation]) == len(types), "a struct's names and members differ in number")
		for i, name := range r.memberNames[variation] {
			members[i].Name = name
		}
	}
	return plan.StructOf(members...)
}

func (r *reader) mapOf(t *pb.Type_Map) plan.Type {
	return plan.MapOf(r.typeOf(t.GetKey()), r.typeOf(t.GetValue()))
}

// nestedLiteral is nil for any other literal.
func (r *reader) nestedLiteral(l *pb.Expression_Literal) *plan.Expr {
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_EmptyList:
		return message.Packed(plan.ListOf(r.typeOf(v.EmptyList.GetType())))
	case *pb.Expression_Literal_EmptyMap:
		return message.Packed(r.mapOf(v.EmptyMap))
	case *pb.Expression_Literal_Struct_:
		members := message.Map(v.Struct.GetFields(), r.literal)
		return message.Packed(r.structOf(typesOf(members), l.GetTypeVariationReference()), members...)
	case *pb.Expression_Literal_List_:
		elements := message.Map(v.List.GetValues(), r.literal)
		return message.Packed(plan.ListOf(at(elements, 0, "element").Type), elements...)
	case *pb.Expression_Literal_Map_:
		entries := message.Map(v.Map.GetKeyValues(), func(entry *pb.Expression_Literal_Map_KeyValue) *plan.Expr {
			key, value := r.literal(entry.GetKey()), r.literal(entry.GetValue())
			return message.Packed(plan.MapOf(key.Type, value.Type).Element(), key, value)
		})
		pair := message.Parts(at(entries, 0, "entry").Type)
		return message.Packed(plan.MapOf(pair[0], pair[1]), entries...)
	}
	return nil
}
