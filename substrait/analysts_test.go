package substrait_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

// This file has plans with windows, nested values and gqe's own relations, as another producer would write them.

var (
	ascending  = `"sorts":[{"expr":` + field(0) + `,"direction":"SORT_DIRECTION_ASC_NULLS_LAST"}]`
	descending = strings.Replace(ascending, "ASC", "DESC", 1)
	sumOfField = invoke("sum", field(0))
	pair       = `{"nested":{"struct":{"fields":` + list(field(0), number(7)) + `}}}`
	twoNumbers = `{"nested":{"list":{"values":` + list(field(0), number(7)) + `}}}`
)

func own(name, fields string) string {
	return `{"@type":"type.googleapis.com/gqe.` + name + `"` + strings.TrimSuffix(","+fields, ",") + `}`
}

func enhanced(name, fields string) string {
	return `"advancedExtension":{"enhancement":` + own(name, fields) + `}`
}

func framed(call, unit, lower, upper string) string {
	return fmt.Sprintf(`%s,"boundsType":"BOUNDS_TYPE_%s","lowerBound":{%s},"upperBound":{%s}`, call, unit, lower, upper)
}

func lastTwo(unit string) string {
	return framed(sumOfField, unit, `"preceding":{"offset":1}`, `"currentRow":{}`)
}

func window(call string, rest ...string) string {
	return over("window", numbers("1 2 2 4"), strings.Join(append(rest, `"windowFunctions":[{`+call+`}]`), ","))
}

func windowOf(call string) string { return `{"windowFunction":{` + call + `,` + ascending + `}}` }

func partOf(e, path string) string {
	return `{"selection":{"expression":` + e + `,"directReference":` + path + `}}`
}

func text(s string) string { return `{"literal":{"string":` + quote(s) + `}}` }

func measure(call string) string {
	return over("aggregate", numbers("1 2 2 4"), `"measures":[{"measure":{`+call+`}}]`)
}

func recursion(step string) string {
	return `{"extensionMulti":{"detail":` + own("Recursion", `"id":1`) + `,"inputs":` + list(numbers("1"), step) + `}}`
}

var round = `{"extensionLeaf":{"detail":` + own("Round", `"id":1`) + `}}`

func valueOf(exprs ...string) string { return project(numbers("3"), 1, exprs...) }

func TestAnalystsPlans(t *testing.T) {
	e := open(t)
	lateral := `{"join":{"type":"JOIN_TYPE_LEFT","left":` + numbers("1 5") + `,"right":` +
		over("filter", numbers("2 3"), `"condition":`+fn("gt", field(0), outerField(1, 0))) + `,` + enhanced("Lateral", "") + `}}`
	noon := `{"literal":{"precisionTimestampTz":{"precision":0,"value":43200}}}`
	numbered := project(over("sort", numbers("1 2 3"), descending), 1, windowOf(invoke("row_number")))
	for name, c := range map[string]struct{ rel, want string }{
		"rows":   {window(lastTwo("ROWS"), ascending), "1,1 2,3 2,4 4,6"},
		"range":  {window(lastTwo("RANGE"), ascending), "1,1 2,5 2,5 4,4"},
		"groups": {window(lastTwo("ROWS"), ascending, enhanced("Frames", `"calls":[{"groups":true,"exclude":"TIES"}]`)), "1,1 2,3 2,3 4,8"},
		"window expressions": {
			project(numbers("1 2 2"), 1, windowOf(invoke("rank")), fn("add", windowOf(invoke("lag", field(0))), number(10))), "1,null 2,11 2,12",
		},
		"a project keeps its order": {over("fetch", numbered, `"countExpr":`+number(1)), "3"},
		"sorted measure":            {measure(invoke("string_agg", field(0), text("-")) + "," + descending), "4-2-2-1"},
		"quantile": {project(measure(`"name":"quantile","arguments":[{"enum":"MINIMUM"},{"enum":"EXACT"},{"value":`+number(2)+`},{"value":`+field(0)+`}],`+ascending),
			1, partOf(field(0), `{"listElement":{}}`), partOf(field(0), `{"listElement":{"offset":-1}}`)), "1,2"},
		"parts": {valueOf(partOf(pair, `{"structField":{"field":1}}`), partOf(twoNumbers, `{"listElement":{"offset":2}}`), fn("index_in", number(7), twoNumbers),
			partOf(`{"literal":{"map":{"keyValues":[{"key":{"i64":1},"value":{"string":"a"}}]}}}`, `{"mapKey":{"mapKey":{"i64":1}}}`)), "7,null,1,a"},
		"inner lambda": {valueOf(partOf(fn("transform", twoNumbers, lambda(`{"i64":{}}`, fn("transform", twoNumbers,
			lambda(`{"i64":{}}`, fn("subtract", parameter(1), parameter(0)))))), `{"listElement":{"child":{"listElement":{"offset":1}}}}`)), "-4"},
		"failed cast": {valueOf(`{"cast":{"type":{"date":{}},"failureBehavior":1,"input":` + fn("repeat", text("x"), field(0)) + `}}`), "null"},
		"zones": {valueOf(fn("strftime", noon, text("%H"), text("Asia/Tokyo")),
			fn("equal", noon, fn("assume_timezone", fn("local_timestamp", noon, text("Asia/Tokyo")), text("Asia/Tokyo"))),
			fn("equal", noon, fn("strptime_timestamp", text("1970 21"), text("%Y %H"), text("Asia/Tokyo")))), "21,true,true"},
		"pattern options": {valueOf(`{"scalarFunction":{"options":[{"name":"case_sensitivity","preference":["CASE_INSENSITIVE"]}],` +
			invoke("regexp_replace", text("aAaA"), text("a"), text("-"), number(2), number(0)) + `}}`), "a---"},
		"copies":    {over("extensionSingle", numbers("2 null -1"), `"detail":`+own("Copies", "")), "2,0 2,1"},
		"recursion": {recursion(project(over("filter", round, `"condition":`+fn("lt", field(0), number(3))), 1, fn("add", field(0), number(1)))), "1 2 3"},
		"lateral":   {lateral, "1,2 1,3 5,null"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, e, planOf(c.rel, widthOf(c.want)), c.want) })
	}
	expect(t, e, planOf(valueOf(pair), 3), `{"c1":3,"c2":7}`)
}

func TestBadAnalystsPlans(t *testing.T) {
	e := open(t)
	frames := func(call string) string { return enhanced("Frames", `"calls":[{`+call+`}]`) }
	entry := `{"key":{"i64":1},"value":{"i64":1}}`
	for rel, want := range map[string]string{
		window(lastTwo("RANGE")):                                                               "exactly one ORDER BY",
		window(lastTwo("RANGE"), frames(`"lower":0`)):                                          "exactly one sort key",
		window(lastTwo("ROWS"), frames(`"upper":0`)):                                           "only the offset",
		window(lastTwo("ROWS"), frames(`"filter":0`)):                                          "must be a boolean",
		window(lastTwo("ROWS"), frames(`"exclude":9`)):                                         "value 9 is unknown",
		window(lastTwo("ROWS"), frames(`"order":[{"field":4}]`)):                               "index 4 is out of range",
		window(lastTwo("ROWS"), enhanced("Frames", `"calls":[{},{}]`)):                         "2 calls for 1 functions",
		window(lastTwo("ROWS"), enhanced("Lateral", "")):                                       "does not know this one",
		window(framed(sumOfField, "ROWS", `"preceding":{"offset":-1}`, "")):                    "negative",
		window(framed(sumOfField, "ROWS", `"following":{}`, `"currentRow":{}`)):                "after its upper bound",
		window(invoke("abs", field(0))):                                                        "not an aggregate",
		measure(invoke("rank")):                                                                "needs a window",
		measure(invoke("string_agg", field(0), field(0))):                                      "use a constant",
		over("filter", numbers("1"), `"condition":`+windowOf(sumOfField)):                      "only in a project",
		valueOf(windowOf(invoke("sum", windowOf(sumOfField)))):                                 "not inside another",
		valueOf(partOf(pair, `{"structField":{"field":2}}`)):                                   "the struct has 2 fields",
		valueOf(partOf(pair, `{"listElement":{}}`)):                                            "has no part",
		valueOf(`{"literal":{"list":{}}}`):                                                     "has no type",
		valueOf(`{"literal":{"list":{"values":[{"date":1},{"list":{"values":[{"i8":1}]}}]}}}`): "cannot mix",
		valueOf(`{"literal":{"map":{"keyValues":` + list(entry, entry) + `}}}`):                "must be distinct",
		valueOf(`{"literal":{"struct":{},"typeVariationReference":3}}`):                        "variation 3",
		valueOf(`{"literal":{"uuid":"AA=="}}`):                                                 "16 bytes",
		valueOf(`{"literal":{"time":-1}}`):                                                     "does not fit",
		valueOf(parameter(0)):                                                                  "within 0 lambdas",
		valueOf(fn("transform", twoNumbers, twoNumbers)):                                       "takes a lambda",
		valueOf(fn("transform", twoNumbers, lambda(`{"date":{}}`, parameter(0)))):              "is given a BIGINT",
		valueOf(fn("filter", twoNumbers, lambda(`{"i64":{}}`, parameter(0)))):                  "must give a boolean",
		over("extensionSingle", valueOf(text("2")), `"detail":`+own("Copies", "")):             "must be an integer",
		over("extensionSingle", numbers("1"), `"detail":{"@type":"example.com/x.Y"}`):          "only detail",
		round:                                   "inside the step",
		recursion(`{"reference":{}}`):           "not behind a reference",
		recursion(numbers("2")):                 "never end",
		recursion(project(round, 1, text("x"))): "VARCHAR here",
		join("join", "OUTER", "1", "1", enhanced("Lateral", "")): "inner or left",
	} {
		refused(t, e, planOf(rel, 1, round), want)
	}
	// The engine's primitives, and calls that SQL cannot spell, by way of gqe's extension.
	for rel, want := range map[string]string{
		window(invoke("nth", field(0), field(0))):                                                     "nth",
		measure(invoke("joined", field(0))):                                                           "joined",
		valueOf(fn("lambda_parameter", number(1), number(0))):                                         "only plans call",
		valueOf(fn("map_elements", twoNumbers, field(0), number(1))):                                  "takes a lambda",
		valueOf(fn("in_time_zone", text("UTC"), text("retype"), field(0))):                            "retype",
		valueOf(`{"scalarFunction":{"outputType":{"string":{}},` + invoke("retype", field(0)) + `}}`): "cannot take or give VARCHAR",
	} {
		plan := `{"extensionUrns":[{"urn":"extension:io.gqe:gqe"}],` + planOf(rel, 1)[1:]
		refused(t, e, plan, want)
	}
}

func refused(t *testing.T, e *engine.Engine, plan, want string) {
	t.Helper()
	if _, err := query(t, e, plan); fault.KindOf(err) == fault.Internal || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got the error %.400v, want %q", err, want)
	}
}
