package files_test

import (
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/plan"
)

func TestJSONAsPeopleSaveIt(t *testing.T) {
	const first, second = `{"n":1,"s":"Zoë","d":"2024-01-31","l":[{"x":1},null]}`, `{"n":2.5,"d":null,"l":[],"s":"\"]\u00e9"}`
	const want = `n DOUBLE 1.0|2.5; s VARCHAR Zoë|"]é; d DATE 2024-01-31|NULL; l STRUCT(x BIGINT)[] [{'x': 1}, NULL]|[]`
	f := start(t)
	for _, text := range append(savedForms(first+"\n"+second+"\n"),
		"["+first+","+second+"]", "[\n "+first+",\n "+second+",\n]\n", first+second, strings.ReplaceAll(first+"\n"+second, ",", ",\n  "),
		strings.Replace(first, "2024-01-31", "31 Jan 2024", 1)+",\n"+second,
	) {
		f.expect(want, plain, f.put("s.JSON", text))
	}
}

func TestJSONShapesAndFlaws(t *testing.T) {
	f := start(t)
	many := strings.Repeat(`{"a":1},`+"\n", 5000)
	ones := "a DOUBLE " + strings.Repeat("1.0|", 5000) + "0.5"
	for text, want := range map[string]string{
		`{"a":1,"b":null,"c":{}}{"a": [ 1 ]}`:       "a JSON 1|[1]; b JSON NULL|NULL; c JSON {}|NULL",
		`{"a":null,"a":1,"A":"007"}`:                "a BIGINT NULL; A_1 VARCHAR 007",
		`{"a":18446744073709551616,"d":"1/2/2026"}`: "a HUGEINT 18446744073709551616; d VARCHAR 1/2/2026",
		"[1]\n[2,3]\n":            "json BIGINT[] [1]|[2, 3]",
		"{\"a\":1}\nnull\n":       "a BIGINT 1|NULL",
		"{\"a\":1}\n2\n":          `json JSON {"a":1}|2`,
		many + `{"a":0.5}`:        ones,
		"[" + many + `{"a":0.5}]`: ones,

		many + `{"a":`:                "!line 5001 of t.json starts a record that is not valid",
		"[" + many:                    "!does not start an array that ends",
		strings.Repeat(`{"a":`, 5000): "!line 1 of t.json",
		"[]":                          "!t.json is empty",
	} {
		f.expect(want, plain, f.put("t.json", text))
	}
	o := reading.Options{OnlyTyped: true, Types: []reading.Typed{{Name: "a", Type: plan.Of(plan.Int8)}, {Name: "b", Type: plan.Of(plan.String)}}}
	f.expect(`!line 2 of t.json has "x" for "a"`, o, f.put("t.json", `{"a":"1","b":[1],"c":2}`+"\n"+`{"a":"x"}`+"\n{\n"))
	o.IgnoreErrors = true
	f.expect("a TINYINT 1; b VARCHAR [1]", o, "t.json")
}
