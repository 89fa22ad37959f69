package extension

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/functions"
)

var update = flag.Bool("update", false, "rewrite gqe.yaml")

const preamble = `%YAML 1.2
---
# Written by "go test ./substrait/extension -run TestYAML -update".
# The functions are those of gqe's SQL, as docs/functions.md describes them. Where a return type is "any" or a decimal,
# the call's output type gives it.
`

func TestYAML(t *testing.T) {
	var b strings.Builder
	fmt.Fprintf(&b, "%surn: %s\ntypes:\n", preamble, URN)
	for _, u := range userTypes {
		fmt.Fprintf(&b, "  - name: %q\n    description: %q\n    structure: {value: string}\n", u.name, u.doc)
	}
	fmt.Fprintf(&b, "type_variations:\n  - parent: struct\n    name: %q\n    description: %q\n    functions: INHERITS\n", named,
		"A struct whose members have names. A plan declares it with a colon and then each name in quotes.")
	for i, section := range []string{"scalar_functions", "aggregate_functions", "window_functions"} {
		fmt.Fprintf(&b, "%s:\n", section)
		for _, name := range slices.Sorted(maps.Keys(declarations())) {
			if d := declarations()[name]; d.Aggregate == (i == 1) && d.Window == (i == 2) {
				writeFunction(&b, d)
			}
		}
	}
	if *update {
		if err := os.WriteFile("gqe.yaml", []byte(b.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile("gqe.yaml"); err != nil || string(stored) != b.String() {
		t.Errorf("gqe.yaml is not up to date (%v); run go test ./substrait/extension -run TestYAML -update", err)
	}
}

func writeFunction(b *strings.Builder, d functions.Declaration) {
	fmt.Fprintf(b, "  - name: %q\n    description: %q\n    impls:\n", d.Name, d.Doc)
	written := map[string]bool{} // lists of different elements have one signature
	for _, s := range d.Signatures {
		if written[signature(s.Params)] {
			continue
		}
		written[signature(s.Params)] = true
		var args []string
		for i, p := range s.Params {
			_, long := spell(p)
			args = append(args, fmt.Sprintf("{value: %q}", strings.Replace(long, "P,S", fmt.Sprintf("P%d,S%d", i+1, i+1), 1)))
		}
		more := ""
		if s.Repeats {
			more = ", variadic: {min: 1}"
		}
		_, result := spell(s.Result)
		name, parameters, _ := strings.Cut(result, "<")
		if parameters != "" {
			parameters = "<" + parameters
		}
		fmt.Fprintf(b, "      - {args: [%s]%s, nullability: DECLARED_OUTPUT, return: %q}\n", strings.Join(args, ", "), more, name+"?"+parameters)
	}
}
