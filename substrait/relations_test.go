package substrait_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
)

var equalFields = fn("equal", field(0), field(1))

func join(kind, typ, left, right, rest string) string {
	return fmt.Sprintf(`{%q:{"type":"JOIN_TYPE_%s","left":%s,"right":%s,%s}}`, kind, typ, numbers(left), numbers(right), rest)
}

func equijoin(typ, left, right string) string {
	return join("join", typ, left, right, `"expression":`+equalFields)
}

func set(op string, arms ...string) string {
	for i, arm := range arms {
		arms[i] = numbers(arm)
	}
	return `{"set":{"op":"SET_OP_` + op + `","inputs":` + list(arms...) + `}}`
}

func compared(op, reduction, values string) string {
	return project(numbers("1 5 null"), 1, field(0), fmt.Sprintf(
		`{"subquery":{"setComparison":{"comparisonOp":"COMPARISON_OP_%s","reductionOp":"REDUCTION_OP_%s","left":%s,"right":%s}}}`,
		op, reduction, field(0), numbers(values)))
}

func over(kind, input, rest string) string {
	return fmt.Sprintf(`{%q:{"input":%s,%s}}`, kind, input, rest)
}

func exists(rel, condition string) string {
	return `{"subquery":{"setPredicate":{"predicateOp":"PREDICATE_OP_EXISTS","tuples":` + over("filter", rel, `"condition":`+condition) + `}}}`
}

// people reads one column of the table that withPeople registers.
func people(name, typ string) string {
	return fmt.Sprintf(`{"read":{"namedTable":{"names":["main","PEOPLE"]},"baseSchema":{"names":[%q],"struct":{"types":[%s]}}}}`, name, typ)
}

func withPeople(t testing.TB) (e *engine.Engine, path string) {
	e, path = open(t), filepath.Join(t.TempDir(), "some people.parquet")
	result, err := e.Query(t.Context(), "from (values (1, 'Ann', 30), (2, 'Bo', null), (300, 'Cy', 7)) v(id, name, age)")
	must(t, err)
	must(t, save(t, result, path))
	must(t, e.RegisterFiles(t.Context(), "people", path))
	return e, path
}

const rollup = `"groupings":[{"expressionReferences":[0]},{}],"groupingExpressions":[{"selection":{"directReference":{"structField":{}}}}],` +
	`"measures":[{"measure":{"name":"count","arguments":[]}}]`

// relations have their rows, sorted as text, with commas between fields.
var relations = map[string]struct{ rel, want string }{
	"right join":        {equijoin("RIGHT", "1 2", "2 3"), "2,2 null,3"},
	"right semi":        {equijoin("RIGHT_SEMI", "2 2 1", "2 3"), "2"},
	"right anti":        {equijoin("RIGHT_ANTI", "2 2 1", "2 3 null"), "3 null"},
	"old anti":          {equijoin("ANTI", "1 2", "2"), "1"},
	"left single":       {equijoin("LEFT_SINGLE", "1 2", "2 3 3"), "1,null 2,2"},
	"right single":      {equijoin("RIGHT_SINGLE", "2 3 3", "1 2"), "2,2 null,1"},
	"left mark":         {equijoin("LEFT_MARK", "1 2 null", "2 null"), "1,null 2,true null,null"},
	"right mark":        {join("join", "RIGHT_MARK", "2", "1 3 null", `"expression":`+fn("lt", field(0), field(1))), "1,false 3,true null,null"},
	"post-join filter":  {join("join", "LEFT", "1 2", "2", `"expression":`+equalFields+`,"postJoinFilter":`+fn("is_null", field(1))), "1,null"},
	"nested loop":       {join("nestedLoopJoin", "RIGHT_SEMI", "2", "1 3", `"expression":`+fn("lt", field(0), field(1))), "3"},
	"merge join":        {join("mergeJoin", "OUTER", "1 2", "2 3", `"leftKeys":[`+ref(0)+`],"rightKeys":[`+ref(0)+`]`), "1,null 2,2 null,3"},
	"hash join":         {join("hashJoin", "INNER", "1 null", "null 3", `"keys":[{"left":`+ref(0)+`,"right":`+ref(0)+`,"comparison":{"simple":2}}]`), "null,null"},
	"minus primary":     {set("MINUS_PRIMARY", "1 2 2 3 null null", "1", "3"), "2 null"},
	"minus all":         {set("MINUS_PRIMARY_ALL", "1 1 1 2 2 3", "1 3", "2 2 4"), "1 1"},
	"minus multiset":    {set("MINUS_MULTISET", "1 2 2 3", "1 2", "1"), "2 2 3"},
	"intersect primary": {set("INTERSECTION_PRIMARY", "1 2 2 3", "1", "2"), "1 2"},
	"intersect":         {set("INTERSECTION_MULTISET", "1 2 2 null", "1 2 2 null", "2 2 null"), "2 null"},
	"intersect all":     {set("INTERSECTION_MULTISET_ALL", "1 2 2 2", "1 2 2", "2 2 2"), "2 2"},
	"grouping sets":     {over("aggregate", numbers("1 1 null"), rollup), "1,2,0 null,1,0 null,3,1"},
	"sets of nothing":   {over("aggregate", numbers(""), rollup), "null,0,1"},
	"measure filter":    {over("aggregate", numbers("1 2 2 5"), `"measures":[{"filter":`+fn("lt", field(0), number(5))+`,"measure":{"invocation":2,`+invoke("sum", field(0))+`}}]`), "3"},
	"close variance":    {over("aggregate", numbers("1000000000001 1000000000002 1000000000003"), `"measures":[{"measure":{`+invoke("variance", field(0))+`}}]`), "1"},
	"fetch":             {over("fetch", numbers("1 2 3 4"), `"offsetExpr":`+number(1)+`,"countExpr":`+fn("add", number(1), number(1))), "2 3"},
	"fetch all":         {over("fetch", numbers("1 2"), `"offset":1`), "2"},
	"exchange":          {over("exchange", numbers("1"), `"roundRobin":{},"common":{"emit":{"outputMapping":[0,0]}}`), "1,1"},
	"project appends":   {over("project", numbers("4"), `"expressions":[`+fn("divide", field(0), number(3))+`]`), "4,1"},
	"references":        {`{"cross":{"left":{"reference":{}},"right":{"reference":{}}}}`, "7,7 7,8 8,7 8,8"},
	"greater than any":  {compared("GT", "ANY", "2 null"), "1,null 5,true null,null"},
	"greater than all":  {compared("GT", "ALL", "2 3"), "1,false 5,true null,null"},
	"all of nothing":    {compared("NE", "ALL", ""), "1,true 5,true null,true"},
	"two steps out": {over("filter", numbers("1 2 3"), `"condition":`+
		exists(numbers("10"), exists(numbers("12"), fn("equal", field(0), fn("add", outerField(1, 0), outerField(2, 0)))))), "2"},
	"switch":         {project(numbers("1 2"), 1, `{"switchExpression":{"match":`+field(0)+`,"ifs":[{"if":{"i32":2},"then":`+number(9)+`}]}}`), "9 null"},
	"row in list":    {project(numbers("1 2"), 1, `{"multiOrList":{"value":`+list(field(0), field(0))+`,"options":[{"fields":`+list(number(2), number(2))+`}]}}`), "false true"},
	"cast or null":   {project(numbers("1 300"), 1, `{"cast":{"type":{"i8":{}},"failureBehavior":1,"input":`+field(0)+`}}`), "1 null"},
	"cast to length": {project(numbers("12345"), 1, `{"cast":{"type":{"varchar":{"length":2}},"input":`+field(0)+`}}`), "12"},
	"exact power":    {project(numbers("39"), 1, `{"scalarFunction":{"outputType":{"i64":{}},`+invoke("power", number(3), field(0))+`}}`), "4052555153018976267"},
	"decimal quotient": {project(numbers("2 -2"), 1, `{"scalarFunction":{"outputType":{"decimal":{"precision":9,"scale":3}},`+
		invoke("divide", field(0), number(3))+`}}`), "-0.667 0.667"},
	"narrower column": {people("ID", `{"i16":{"nullability":"NULLABILITY_REQUIRED"}}`), "1 2 300"},
}

func widthOf(want string) int {
	first, _, _ := strings.Cut(want, " ")
	return strings.Count(first, ",") + 1
}

func expect(t *testing.T, e *engine.Engine, plan, want string) {
	t.Helper()
	rows, err := query(t, e, plan)
	must(t, err)
	var got []string
	for _, row := range rows {
		got = append(got, strings.Join(row, ","))
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRelations(t *testing.T) {
	e, _ := withPeople(t)
	for name, c := range relations {
		t.Run(name, func(t *testing.T) {
			plan := planOf(c.rel, widthOf(c.want), numbers("7 8"))
			expect(t, e, plan, c.want)
			if name != "old anti" {
				expect(t, e, string(binaryOf(t, plan)), c.want)
			}
		})
	}
}

func TestLocalFiles(t *testing.T) {
	e, path := withPeople(t)
	expect(t, e, planOf(fmt.Sprintf(`{"read":{"localFiles":{"items":[{"uriFile":%q,"parquet":{}}]},"baseSchema":{"names":["age","name"]},
		"filter":%s,"projection":{"select":{"structItems":[{"field":1}]}}}}`,
		"file://"+strings.ReplaceAll(path, " ", "%20"), fn("gt", field(0), number(10))), 1), "Ann")
}

func TestOldProducers(t *testing.T) {
	e := open(t)
	old := strings.NewReplacer(`"minorNumber":85}`, `"minorNumber":53,"producer":"DuckDB"},"extensionUris":[{"uri":"x"}]`)
	expect(t, e, old.Replace(planOf(over("project", numbers("4"), `"expressions":[`+number(1)+`]`), 1)), "1")
	expect(t, e, old.Replace(planOf(over("fetch", numbers("1 2"), `"offset":1`), 1)), "")
}

func TestDataFusionsGroupingSets(t *testing.T) {
	sets := fmt.Sprintf(`"groupings":[{"expressionReferences":[0]},{},{"expressionReferences":[1]}],"groupingExpressions":%s,`+
		`"measures":[{"measure":{%s}}]`, list(field(0), field(0)), invoke("sum", field(0)))
	plan := strings.Replace(planOf(over("aggregate", numbers("4 4"), sets), 3), `85}`, `85,"producer":"datafusion"}`, 1)
	expect(t, open(t), plan, "4,0,8 4,0,8 null,1,8")
}
