package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// This file makes lists, structs and maps, and reads their parts.

// nested reads an expression that makes one.
func (r *reader) nested(n *pb.Expression_Nested, fields []plan.Column) *plan.Expr {
	if s := n.GetStruct(); s != nil {
		members := r.exprs("struct.fields", s.Fields, fields)
		t, err := r.structOf(typesOf(members), n.TypeVariationReference)
		r.check(err)
		if !slices.ContainsFunc(members, func(e *plan.Expr) bool { return e.Kind != plan.ExprLiteral }) {
			return message.Packed(t, members...)
		}
		return plan.Call("row", t, members...)
	}
	_, err := r.varied(plan.ListOf(boolean), n.TypeVariationReference)
	r.check(err)
	list := func(values []*plan.Expr) *plan.Expr { return r.bind("list_value", r.elements(values)...) }
	if n.GetMap() == nil {
		return list(r.exprs("list.values", n.GetList().GetValues(), fields))
	}
	var keys, values []*plan.Expr
	for i, entry := range n.GetMap().GetKeyValues() {
		mark := r.pushAt("map.keyValues", i)
		keys, values = append(keys, r.expr("key", entry.Key, fields)), append(values, r.expr("value", entry.Value, fields))
		r.pop(mark)
	}
	return r.bind("map", list(keys), list(values))
}

func typesOf(values []*plan.Expr) []plan.Type {
	return message.Map(values, func(e *plan.Expr) plan.Type { return e.Type })
}

func (r *reader) elements(values []*plan.Expr) []*plan.Expr {
	if len(values) == 0 {
		r.fail("a list or map with no values has no type; use the literal emptyList or emptyMap")
	}
	return r.unify(values)
}

// nestedLiteral packs a value from its parts, each of which has been checked.
func (r *reader) nestedLiteral(l *pb.Expression_Literal) *plan.Expr {
	parts := func(field string, literals []*pb.Expression_Literal) (out []*plan.Expr) {
		for i, part := range literals {
			mark := r.descend(field, i)
			out = append(out, r.literal(part))
			r.ascend(mark)
		}
		return out
	}
	uniform := func(field string, literals []*pb.Expression_Literal) []*plan.Expr {
		return message.Map(r.elements(parts(field, literals)), func(e *plan.Expr) *plan.Expr { return plan.Lit(e.Type, r.constant(e)) })
	}
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_EmptyList:
		return message.Packed(r.typeOf("emptyList", &pb.Type{Kind: &pb.Type_List_{List: v.EmptyList}}))
	case *pb.Expression_Literal_EmptyMap:
		return message.Packed(r.typeOf("emptyMap", &pb.Type{Kind: &pb.Type_Map_{Map: v.EmptyMap}}))
	case *pb.Expression_Literal_Struct_:
		members := parts("struct.fields", v.Struct.GetFields())
		t, err := r.structOf(typesOf(members), l.TypeVariationReference)
		r.check(err)
		return message.Packed(t, members...)
	case *pb.Expression_Literal_List_:
		elements := uniform("list.values", v.List.GetValues())
		return message.Packed(plan.ListOf(elements[0].Type), elements...)
	case *pb.Expression_Literal_Map_:
		entries := v.Map.GetKeyValues()
		return r.mapLiteral(uniform("map.keyValues", message.Map(entries, (*pb.Expression_Literal_Map_KeyValue).GetKey)),
			uniform("map.keyValues", message.Map(entries, (*pb.Expression_Literal_Map_KeyValue).GetValue)))
	}
	name, _ := variant(l)
	r.refuse("a literal of type %s is not supported", name)
	return nil
}

func (r *reader) mapLiteral(keys, values []*plan.Expr) *plan.Expr {
	t, taken := plan.MapOf(keys[0].Type, values[0].Type), map[string]bool{packed.Null: true}
	entries := make([]*plan.Expr, len(keys))
	for i, key := range keys {
		form := string(packed.Append(nil, key.Type, key.Value))
		if taken[form] {
			r.fail("the keys of a map must be distinct, and not NULL")
		}
		taken[form], entries[i] = true, message.Packed(t.Element(), key, values[i])
	}
	return message.Packed(t, entries...)
}

// part follows a reference into a value.
func (r *reader) part(e *plan.Expr, path *pb.Expression_ReferenceSegment) *plan.Expr {
	for depth := r.depth; path != nil; depth++ {
		r.reach(depth)
		member, element, entry := path.GetStructField(), path.GetListElement(), path.GetMapKey()
		switch {
		case member != nil && e.Type.Kind == plan.Struct:
			if count := len(e.Type.Members()); member.Field < 0 || int(member.Field) >= count {
				r.fail("the field index %d is out of range: the struct has %d fields", member.Field, count)
			}
			e, path = functions.Member(e, int(member.Field)), member.Child
		case element != nil && e.Type.Kind == plan.List:
			place := int64(element.Offset)
			if place >= 0 {
				place++
			}
			e, path = r.bind("list_extract", e, plan.IntLit(place)), element.Child
		case entry != nil && e.Type.Kind == plan.Map:
			e, path = r.bind("map_extract_value", e, r.literal(entry.MapKey)), entry.Child
		default:
			name, _ := variant(path)
			r.fail("a %s has no part of the kind %q", e.Type, name)
		}
	}
	return e
}

// mapped is the list of what a lambda gives for each element. Its second parameter, if any, is the element's place from 1.
func (r *reader) mapped(list *plan.Expr, l *pb.Expression_Lambda, fields []plan.Column) *plan.Expr {
	defer r.pop(r.push("value.lambda"))
	if list.Type.Kind != plan.List {
		r.fail("a lambda needs a list, not %s", list.Type)
	}
	each, declared := functions.Lambda{List: list, Number: int64(len(r.lambdas) + 1)}, l.GetParameters().GetTypes()
	parameters := []*plan.Expr{each.Element(), each.Place()}
	if len(declared) == 0 || len(declared) > len(parameters) {
		r.fail("a lambda has 1 or 2 parameters, not %d", len(declared))
	}
	for i, written := range declared {
		t := r.typeOf("parameters", written)
		if !converts(parameters[i].Type, t) {
			r.fail("the lambda's parameter %d is %s, but is given a %s", i, t, parameters[i].Type)
		}
		parameters[i] = r.byPlace(parameters[i], t)
	}
	r.lambdas = append(r.lambdas, parameters[:len(declared)])
	body := r.expr("body", l.Body, fields)
	r.lambdas = r.lambdas[:len(r.lambdas)-1]
	return each.Map(body)
}

func (r *reader) lambdaParameter(stepsOut uint32, index int32) *plan.Expr {
	if int(stepsOut) >= len(r.lambdas) {
		r.fail("the reference goes %d steps out, from within %d lambdas", stepsOut, len(r.lambdas))
	}
	parameters := r.lambdas[len(r.lambdas)-1-int(stepsOut)]
	if index < 0 || int(index) >= len(parameters) {
		r.fail("the lambda has no parameter %d", index)
	}
	return parameters[index]
}
