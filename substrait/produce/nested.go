package produce

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
	"github.com/gqe/gqe/substrait/internal/message"
)

// lambda is one whose body is being written.
type lambda struct {
	functions.Lambda
	usesPlace bool
}

// nested writes the calls on lists and structs that Substrait has expressions for.
func (w *writer) nested(e *plan.Expr) (value, bool) {
	switch e.Name {
	case "row", "list_value":
		w.NeedsHuge = w.NeedsHuge || slices.Contains(message.Parts(e.Type), plan.Of(plan.Int128))
		parts := rexes(message.Map(e.Args, w.term))
		made := &pb.Expression_Nested{NestedType: &pb.Expression_Nested_List_{List: &pb.Expression_Nested_List{Values: parts}}}
		if e.Type.Kind == plan.Struct {
			made.NestedType = &pb.Expression_Nested_Struct_{Struct: &pb.Expression_Nested_Struct{Fields: parts}}
			made.TypeVariationReference = w.Variation(e.Type)
		}
		return value{&pb.Expression{RexType: &pb.Expression_Nested_{Nested: made}}, e.Type, false}, true
	case "struct_extract_at":
		return value{member(w.term(e.Args[0]).rex, int(e.Args[1].Value.Int.Int64())-1), e.Type, true}, true
	case functions.MapElements:
		return w.mapping(e), true
	case functions.LambdaParameter:
		return w.parameter(e), true
	}
	return value{}, false
}

// member lengthens a reference, or starts one at any other expression.
func member(of *pb.Expression, index int) *pb.Expression {
	ref := message.Field(index, 0)
	last := of.GetSelection().GetDirectReference().GetStructField()
	if last == nil {
		ref.GetSelection().RootType = &pb.Expression_FieldReference_Expression{Expression: of}
		return ref
	}
	for last.Child != nil {
		last = last.Child.GetStructField()
	}
	last.Child = ref.GetSelection().GetDirectReference()
	return of
}

// mapping is the standard transform, unless the lambda takes its element's place too.
func (w *writer) mapping(e *plan.Expr) value {
	list, open := w.term(e.Args[0]), &lambda{Lambda: functions.Lambda{List: e.Args[0], Number: e.Args[2].Value.Int.Int64()}}
	w.lambdas = append(w.lambdas, open)
	body := w.term(e.Args[1])
	w.lambdas = w.lambdas[:len(w.lambdas)-1]

	parameters := &pb.Type_Struct{Types: []*pb.Type{w.Type(list.typ.Element())}, Nullability: pb.Type_NULLABILITY_REQUIRED}
	function := value{rex: &pb.Expression{RexType: &pb.Expression_Lambda_{Lambda: &pb.Expression_Lambda{Parameters: parameters, Body: body.rex}}}}
	if !open.usesPlace {
		return w.apply(extension.Twin{Family: "list", Name: "transform", Takes: "list_func"}, e.Type, list, function)
	}
	parameters.Types = append(parameters.Types, w.TypeOf(plan.Of(plan.Int64), false))
	return value{message.Call(w.own(e.Name, e.Type, e.Args), w.Type(e.Type), rexes([]value{list, function, w.term(e.Args[2])})), e.Type, true}
}

func (w *writer) parameter(e *plan.Expr) value {
	for depth, open := range slices.Backward(w.lambdas) {
		if open.Number != e.Args[0].Value.Int.Int64() {
			continue
		}
		index := int(e.Args[1].Value.Int.Int64())
		open.usesPlace = open.usesPlace || index > 0
		ref := message.Field(index, 0)
		ref.GetSelection().RootType = &pb.Expression_FieldReference_LambdaParameterReference_{
			LambdaParameterReference: &pb.Expression_FieldReference_LambdaParameterReference{StepsOut: uint32(len(w.lambdas) - 1 - depth)},
		}
		return value{ref, e.Type, index == 0}
	}
	return w.term(functions.Expand(e)) // the error that it is outside its lambda
}
