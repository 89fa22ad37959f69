package message

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// Specification is the minor version of Substrait whose messages are written.
const Specification = 85

// Builder gathers one plan's declarations. It keeps the first failure, so that writing need not stop to check for one.
type Builder struct {
	// HugeAsDecimal writes HUGEINT as decimal<38,0>.
	HugeAsDecimal bool
	// NeedsHuge says that decimal<38,0> would not mean what some HUGEINT does.
	NeedsHuge bool

	plan       pb.Plan
	urns       map[string]uint32
	functions  map[[2]string]uint32
	types      map[plan.Kind]uint32
	variations map[plan.Type]uint32
	urls       map[string]bool
	err        error
}

// NewBuilder starts a plan.
func NewBuilder(producer string) *Builder {
	return &Builder{
		plan: pb.Plan{Version: &pb.Version{MinorNumber: Specification, Producer: producer}},
		urns: map[string]uint32{}, functions: map[[2]string]uint32{}, types: map[plan.Kind]uint32{}, urls: map[string]bool{},
		variations: map[plan.Type]uint32{},
	}
}

// Fail makes Finish fail.
func (b *Builder) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Add appends a relation that references can name, and gives its ordinal.
func (b *Builder) Add(rel *pb.Rel) int {
	b.plan.Relations = append(b.plan.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Rel{Rel: rel}})
	return len(b.plan.Relations) - 1
}

// Finish ends the plan with its root, whose columns are to have these names.
func (b *Builder) Finish(root *pb.Rel, cols []plan.Column, names []string) (*pb.Plan, error) {
	cols = slices.Clone(cols)
	for i := range min(len(cols), len(names)) {
		cols[i].Name = names[i]
	}
	b.plan.Relations = append(b.plan.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Root{Root: &pb.RelRoot{Input: root, Names: Names(cols)}}})
	return &b.plan, b.err
}

// Any packs one of gqe's messages, and declares its type.
func (b *Builder) Any(m proto.Message) *anypb.Any {
	packed, err := anypb.New(m)
	if err != nil {
		b.Fail(fault.New(fault.Internal, "internal error: %w", err))
	} else if !b.urls[packed.GetTypeUrl()] {
		b.urls[packed.GetTypeUrl()] = true
		b.plan.ExpectedTypeUrls = append(b.plan.ExpectedTypeUrls, packed.GetTypeUrl())
	}
	return packed
}

// Enhancement carries one of gqe's messages in a relation.
func (b *Builder) Enhancement(m proto.Message) *extensions.AdvancedExtension {
	return &extensions.AdvancedExtension{Enhancement: b.Any(m)}
}

// Function declares a function by its name and signature, and gives its anchor.
func (b *Builder) Function(urn, compound string) uint32 {
	key := [2]string{urn, compound}
	if b.functions[key] == 0 {
		b.functions[key] = uint32(len(b.functions) + 1)
		b.plan.Extensions = append(b.plan.Extensions, &extensions.SimpleExtensionDeclaration{
			MappingType: &extensions.SimpleExtensionDeclaration_ExtensionFunction_{
				ExtensionFunction: &extensions.SimpleExtensionDeclaration_ExtensionFunction{
					ExtensionUrnReference: b.urn(urn), FunctionAnchor: b.functions[key], Name: compound,
				},
			},
		})
	}
	return b.functions[key]
}

// OwnFunction is Function for the one in gqe.yaml that takes args.
func (b *Builder) OwnFunction(name string, args []*plan.Expr) uint32 {
	compound, ok := extension.Function(name, args)
	if !ok {
		b.Fail(fault.New(fault.Internal, "internal error: gqe's extension declares no function %s", name))
	}
	return b.Function(extension.URN, compound)
}

func (b *Builder) userType(kind plan.Kind) uint32 {
	if b.types[kind] == 0 {
		name := extension.TypeName(kind)
		if name == "" {
			b.Fail(fault.New(fault.Unsupported, "the type %s cannot be written as Substrait", plan.Of(kind)))
		}
		b.types[kind] = uint32(len(b.types) + 1)
		b.plan.Extensions = append(b.plan.Extensions, &extensions.SimpleExtensionDeclaration{
			MappingType: &extensions.SimpleExtensionDeclaration_ExtensionType_{
				ExtensionType: &extensions.SimpleExtensionDeclaration_ExtensionType{
					ExtensionUrnReference: b.urn(extension.URN), TypeAnchor: b.types[kind], Name: name,
				},
			},
		})
	}
	return b.types[kind]
}

func (b *Builder) urn(urn string) uint32 {
	if b.urns[urn] == 0 {
		b.urns[urn] = uint32(len(b.urns) + 1)
		b.plan.ExtensionUrns = append(b.plan.ExtensionUrns, &extensions.SimpleExtensionURN{ExtensionUrnAnchor: b.urns[urn], Urn: urn})
	}
	return b.urns[urn]
}
