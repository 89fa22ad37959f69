package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// This file reads the relations that gqe.proto adds.

const unknownEnhancement = "an enhancement changes what a plan means, and gqe does not know this one"

// enhancement reads a relation's, which must be such a message, and reports whether there is one.
func (r *reader) enhancement(ext *extensions.AdvancedExtension, m proto.Message) bool {
	if ext.GetEnhancement() == nil {
		return false
	}
	if !ext.Enhancement.MessageIs(m) {
		r.push("advancedExtension.enhancement")
		r.refuse(unknownEnhancement)
	}
	r.detail("advancedExtension.enhancement", ext.Enhancement, m)
	return true
}

func (r *reader) detail(field string, detail *anypb.Any, m proto.Message) {
	defer r.pop(r.push(field))
	descriptor := m.ProtoReflect().Descriptor()
	if !detail.MessageIs(m) {
		r.refuse("the only detail that gqe knows here is %s", descriptor.FullName())
	}
	if err := detail.UnmarshalTo(m); err != nil {
		r.fail(damaged+": %v", err)
	}
	r.audit(detail.Value, descriptor, true)
}

func (r *reader) copies(rel *pb.ExtensionSingleRel) relation {
	var detail extension.Copies
	r.detail("detail", rel.Detail, &detail)
	in := r.relation("input", rel.Input)
	times := r.fieldAt(in.fields, detail.Times)
	if !converts(times.Type, bigint) {
		r.fail("the number of copies must be an integer, not %s", times.Type)
	}
	node := &plan.Repeat{Input: in.node, Times: r.convert(times, bigint), Copy: r.out.NewColumn("copy", bigint)}
	return relation{node, append(slices.Clip(in.fields), node.Copy)}
}

// recursion is one whose step is being read.
type recursion struct {
	id   int32
	node *plan.Recursive
	read bool
}

func (r *reader) recursive(rel *pb.ExtensionMultiRel) relation {
	var detail extension.Recursion
	r.detail("detail", rel.Detail, &detail)
	if len(rel.Inputs) != 2 {
		r.fail("a recursion has 2 inputs, not %d", len(rel.Inputs))
	}
	seed := r.exactly(r.relationAt("inputs", 0, rel.Inputs[0]))
	if len(seed.Cols) == 0 {
		r.refuse("a recursion with no fields is not supported")
	}
	node := &plan.Recursive{ID: int(seed.Cols[0].ID), Seed: seed}
	for _, c := range seed.Cols {
		node.Cols = append(node.Cols, r.out.NewColumn(c.Name, c.Type))
	}
	open := &recursion{id: detail.Id, node: node}
	r.recursions = append(r.recursions, open)
	step := r.exactly(r.relationAt("inputs", 1, rel.Inputs[1]))
	r.recursions = r.recursions[:len(r.recursions)-1]

	defer r.pop(r.pushAt("inputs", 1))
	if !open.read {
		r.fail("the step of a recursion must read its rounds, or it would never end")
	}
	if len(step.Cols) != len(node.Cols) {
		r.fail("this input has %d fields, but the first has %d", len(step.Cols), len(node.Cols))
	}
	for i, c := range node.Cols {
		if !converts(step.Cols[i].Type, c.Type) {
			r.fail("the field %d is %s here, but %s in the first input", i, step.Cols[i].Type, c.Type)
		}
		step.Cols[i].Type, step.Values[i] = c.Type, r.byPlace(step.Values[i], c.Type)
	}
	node.Step = step
	return whole(node)
}

func (r *reader) round(rel *pb.ExtensionLeafRel) relation {
	var detail extension.Round
	r.detail("detail", rel.Detail, &detail)
	for _, open := range slices.Backward(r.recursions) {
		if open.id == detail.Id {
			open.read = true
			return whole(relational.ReadWorking(r.out, open.node, detail.All))
		}
	}
	r.fail("a round must be inside the step of the recursion %d, and not behind a reference", detail.Id)
	return relation{}
}
