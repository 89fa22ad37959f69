package substrait_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSubqueriesKeepOrder(t *testing.T) {
	e := open(t)
	sorted := over("sort", numbers("2 5 1 4 3"), `"sorts":[{"direction":"SORT_DIRECTION_DESC_NULLS_LAST","expr":`+field(0)+`}]`)
	larger := over("filter", numbers("1 2 3 4 5 6"), `"condition":`+fn("gt", field(0), outerField(1, 0)))
	total := fmt.Sprintf(`{"subquery":{"scalar":{"input":%s}}}`, over("aggregate", larger, `"measures":[{"measure":{`+invoke("sum", field(0))+`}}]`))
	firstTwo := func(rel string) string { return over("fetch", rel, `"countExpr":`+number(2)) }
	for _, input := range []string{
		sorted, project(sorted, 1, fn("abs", field(0))), over("fetch", sorted, `"countExpr":`+number(4)), `{"reference":{}}`,
		over("sort", numbers("2 5 1 4 3"), `"sorts":[{"direction":"SORT_DIRECTION_ASC_NULLS_LAST","expr":`+total+`}]`),
	} {
		expect(t, e, planOf(firstTwo(project(input, 1, total)), 1, sorted), "11 6")
		expect(t, e, planOf(firstTwo(over("filter", input, `"condition":`+fn("gt", total, number(6)))), 1, sorted), "3 4")
	}
}

func TestExtensionURIs(t *testing.T) {
	e := open(t)
	plan := planOf(project(numbers("2"), 1, fn("abs", field(0))), 1)
	for uri, refused := range map[string]bool{"/functions_arithmetic.yaml": false, "https://example.com/mine.yaml": true} {
		binary := fmt.Sprintf("\x0a%c\x12%c%s%s", len(uri)+2, len(uri), uri, binaryOf(t, plan))
		for _, old := range []string{fmt.Sprintf(`{"extensionUris":[{"uri":%q}],%s`, uri, plan[1:]), binary} {
			if _, err := query(t, e, old); (err != nil) != refused || refused && !strings.Contains(err.Error(), uri) {
				t.Errorf("a function of %s gave the error %v", uri, err)
			}
		}
	}
}
