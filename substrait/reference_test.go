package substrait

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gqe/gqe/internal/fault"
)

var update = flag.Bool("update", false, "rewrite docs/substrait-reference.md")

// Knows reports whether gqe claims a function.
func Knows(name string) bool { return known[name] != nil }

func TestReference(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Substrait reference\n\n<!-- Written by `go test ./substrait -run TestReference -update`. -->\n\n" +
		"What gqe reads. [substrait.md](substrait.md) says how, and what it refuses within these.\n\n" +
		"| Message | Read | Refused |\n|---|---|---|\n")
	inPlan := func(rel *pb.Rel) *pb.Plan {
		return &pb.Plan{Relations: []*pb.PlanRel{{RelType: &pb.PlanRel_Rel{Rel: rel}}}}
	}
	writeVariants(t, &page, "Relation", &pb.Rel{}, inPlan)
	writeVariants(t, &page, "Expression", &pb.Expression{}, func(e *pb.Expression) *pb.Plan {
		table := &pb.ReadRel{ReadType: &pb.ReadRel_VirtualTable_{VirtualTable: &pb.ReadRel_VirtualTable{}}}
		return inPlan(&pb.Rel{RelType: &pb.Rel_Filter{Filter: &pb.FilterRel{Input: &pb.Rel{RelType: &pb.Rel_Read{Read: table}}, Condition: e}}})
	})
	var lacking []string
	for _, f := range variantsOf(&pb.Type{}) {
		if _, ok := kinds[f.JSONName()]; !ok && !strings.HasPrefix(f.JSONName(), "userDefined") && f.JSONName() != "alias" {
			lacking = append(lacking, f.JSONName())
		}
	}
	fmt.Fprintf(&page, "| Type | %s | %s |\n", code(slices.Sorted(maps.Keys(kinds))), code(lacking))
	fmt.Fprintf(&page, "\nJoin types: %s.\n\nThe components of `extract`: %s, `UNIX_TIME`.\n",
		code(slices.Sorted(maps.Keys(joinKinds))), code(slices.Sorted(maps.Keys(components))))
	for _, g := range []group{logic, comparison, arithmetic, reals, roundings, text, patterns, moments, lists, measures, windows} {
		fmt.Fprintf(&page, "\n## %s\n\n| Function | Also called | Options |\n|---|---|---|\n", g)
		for _, name := range slices.Sorted(maps.Keys(known)) {
			if f := known[name]; f.group == string(g) && f.names[0] == name {
				var options []string
				for _, o := range f.options {
					options = append(options, "`"+o.name+"`: "+strings.Join(o.values, ", "))
				}
				fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, code(f.names[1:]), strings.Join(options, "<br>"))
			}
		}
	}
	const path = "../docs/substrait-reference.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if old, err := os.ReadFile(path); err != nil || string(old) != page.String() {
		t.Errorf("%s is out of date (%v); run this test with -update", path, err)
	}
}

func variantsOf(m proto.Message) (out []protoreflect.FieldDescriptor) {
	fields := m.ProtoReflect().Descriptor().Oneofs().Get(0).Fields()
	for i := range fields.Len() {
		out = append(out, fields.Get(i))
	}
	return out
}

// writeVariants learns what the reader takes by showing it an empty message of each kind.
func writeVariants[M proto.Message](t *testing.T, page *strings.Builder, title string, m M, inPlan func(M) *pb.Plan) {
	var read, refused []string
	for _, f := range variantsOf(m) {
		m.ProtoReflect().Mutable(f)
		data, err := proto.Marshal(inPlan(m))
		if err != nil {
			t.Fatal(err)
		}
		_, err = Read(t.Context(), data, Env{})
		if fault.KindOf(err) == fault.Unsupported && strings.Contains(err.Error(), " not supported (at") {
			refused = append(refused, f.JSONName())
		} else {
			read = append(read, f.JSONName())
		}
	}
	fmt.Fprintf(page, "| %s | %s | %s |\n", title, code(read), code(refused))
}

func code(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
