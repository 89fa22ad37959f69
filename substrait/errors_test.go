package substrait_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

func binaryOf(t testing.TB, plan string) []byte {
	var p pb.Plan
	must(t, protojson.Unmarshal([]byte(plan), &p))
	data, err := proto.Marshal(&p)
	must(t, err)
	return data
}

func nested(depth int, e string, wrap func(string) string) string {
	before, after, _ := strings.Cut(wrap("@"), "@")
	return strings.Repeat(before, depth) + e + strings.Repeat(after, depth)
}

func TestBadPlans(t *testing.T) {
	e, _ := withPeople(t)
	one := numbers("1")
	of := func(rel string) string { return planOf(rel, 1) }
	value := func(e string) string { return of(project(one, 1, e)) }
	good := binaryOf(t, value(fn("add", field(0), number(1))))
	const bad, unsupported = fault.Query, fault.Unsupported
	for _, c := range []struct {
		plan string
		kind fault.Kind
		want string
	}{
		{"", bad, "no root relation"},
		{"select 1", bad, "not a Substrait plan"},
		{of(one)[:60], bad, "cut short after 60 bytes"},
		{of(one) + "{}", bad, "something follows"},
		{string(good[:len(good)/2+20]), bad, "(at relations[0].root.input.project"},
		{string(protowire.AppendVarint(protowire.AppendTag(good[:len(good):len(good)], 99, protowire.VarintType), 1)), unsupported, "field 99 of Plan"},
		{of(`{"topN":{}}`), unsupported, "field topN of Rel is unknown to gqe, and may change the result (at relations[0].root.input)"},
		{of(`{"write":{}}`), unsupported, "relation write is not supported (at relations[0].root.input.write)"},
		{of(over("filter", one, `"advancedExtension":{"enhancement":{"@type":"x/y.Z","a":1}}`)), unsupported, "enhancement"},
		{of(over("filter", one, `"condition":`+field(0))), bad, "must be a boolean, not BIGINT (at relations[0].root.input.filter.condition)"},
		{of(over("filter", `{}`, `"condition":`+field(0))), bad, "relation is missing (at relations[0].root.input.filter.input)"},
		{of(over("fetch", one, `"countExpr":`+number(-2))), bad, "negative"},
		{of(over("sort", one, `"sorts":[{"direction":9}]`)), unsupported, "value 9 is unknown to gqe (at relations[0].root.input.sort.sorts[0].direction)"},
		{of(over("exchange", one, `"scatterByFields":{"fields":[`+ref(9)+`]}`)), bad, "index 9 is out of range"},
		{of(over("exchange", one, `"multiTarget":{}`)), unsupported, "exchange"},
		{of(over("aggregate", one, `"measures":[{"measure":{"phase":1,`+invoke("sum", field(0))+`}}]`)), unsupported, "INITIAL_TO_INTERMEDIATE"},
		{of(project(one, 5, field(0))), bad, "index 5 is out of range: there are 2 fields (at relations[0].root.input.project.common.emit.outputMapping[0])"},
		{planOf(project(one, 1, slices.Repeat([]string{field(0)}, limit.Columns+1)...), limit.Columns+1), bad, "more than 20000 fields"},
		{planOf(one, 2), bad, "2 names for 1 fields"},
		{planOf(`{"reference":{}}`, 1, `{"reference":{}}`), bad, "refers to itself (at relations[0].rel.reference)"},
		{planOf(equijoin("LEFT_SINGLE", "2", "2 2"), 2), bad, "more than one row"},
		{value(fn("abs", field(1))), bad, "there are 1 fields (at relations[0].root.input.project.expressions[0].scalarFunction.arguments[0].value.selection)"},
		{value(outerField(1, 0)), bad, "1 steps out"},
		{value(fn("frobnicate")), unsupported, `"frobnicate" is not supported`},
		{value(fn("sum", field(0))), bad, "an aggregate"},
		{value(fn("abs")), bad, "does not take 0 values"},
		{value(`{"scalarFunction":{"functionReference":4}}`), bad, "anchor 4"},
		{value(`{"scalarFunction":{"options":[{"name":"mood"}],` + invoke("abs", field(0)) + `}}`), unsupported, `option "mood"`},
		{value(`{"scalarFunction":{"outputType":{"date":{}},` + invoke("abs", field(0)) + `}}`), bad, "its output type is DATE"},
		{value(`{"literal":{"i8":300}}`), bad, "does not fit"},
		{value(`{"literal":{"i8":3,"typeVariationReference":1}}`), unsupported, "variation"},
		{value(`{"literal":{"precisionTimestamp":{"precision":9,"value":1}}}`), unsupported, "microseconds"},
		{value(`{"dynamicParameter":{}}`), bad, "has no value"},
		{value(nested(limit.Depth, field(0), func(e string) string { return fn("abs", e) })), bad, "nest more than 1000 deep (at relations[0]"},
		{value(nested(60, field(0), func(e string) string { return fn("nullif", e, number(0)) })), bad, "too large"},
		{of(strings.Replace(people("id", `{"i32":{}}`), "PEOPLE", "peeple", 1)), bad, `did you mean "people"? (at relations[0].root.input.read.namedTable)`},
		{of(people("nam", `{"string":{}}`)), bad, `no column "nam" in people; did you mean "name"? (at relations[0].root.input.read.baseSchema.names[0])`},
		{of(people("name", `{"i64":{}}`)), bad, "to be BIGINT, but it is VARCHAR"},
		{of(people("name", `{"list":{"type":{"func":{}}}}`)), unsupported, "type func"},
		{of(people("id", `{"i8":{}}`)), bad, "TINYINT"},
		{of(people("age", `{"i32":{"nullability":"NULLABILITY_REQUIRED"}}`)), bad, "has a NULL"},
		{of(`{"read":{"localFiles":{"items":[{"uriFile":"x","start":4}]}}}`), unsupported, "range"},
	} {
		if _, err := query(t, e, c.plan); fault.KindOf(err) != c.kind || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got the error %.400v of kind %d, want %q of kind %d", err, fault.KindOf(err), c.want, c.kind)
		}
	}
}

func TestDeepestPlan(t *testing.T) {
	sum := nested(limit.Depth-2, field(0), func(e string) string { return fn("add", e, number(1)) })
	expect(t, open(t), planOf(project(numbers("2"), 1, sum), 1), "1000")
}

// FuzzRead asks only that no plan, run to its end, finds a bug in gqe.
func FuzzRead(f *testing.F) {
	e := open(f)
	for name, c := range relations {
		plan := planOf(c.rel, widthOf(c.want), numbers("7 8"))
		if f.Add([]byte(plan)); name != "old anti" {
			f.Add(binaryOf(f, plan))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := drain(ctx, e, data); fault.KindOf(err) == fault.Internal {
			t.Fatal(err)
		}
	})
}
