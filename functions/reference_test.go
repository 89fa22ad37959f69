package functions

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/plan"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/functions.md")

const (
	referencePath   = "../docs/functions.md"
	referenceMarker = "<!-- The rest is written by `go test ./functions -run TestReference -update`. -->\n"
)

func allFunctions() (all []*function) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if f := declared[name]; f.names[0] == name {
			all = append(all, f)
		}
	}
	return all
}

// families are the words that stand for several types in the page, widest first.
var families = []struct {
	word  string
	kinds []plan.Kind
}{
	{"number", numberKinds}, {"exact", exactKinds}, {"integer", integerKinds}, {"signed", signedKinds},
	{"float", floatKinds}, {"moment", momentKinds},
}

// shape spells an overload, with word in place of kind. A result that binding decides is left out.
func shape(o overload, kind plan.Kind, word string) string {
	name := func(k plan.Kind) string {
		if k == kind {
			return word
		}
		return kindName(k)
	}
	var params []string
	for _, p := range o.params {
		params = append(params, name(p))
	}
	if o.repeats {
		params = append(params, "...")
	}
	if o.result == anyKind {
		return "(" + strings.Join(params, ", ") + ")"
	}
	return "(" + strings.Join(params, ", ") + ") → " + name(o.result)
}

// shapes lists overloads, folding those that differ only within a family.
func shapes(overloads []overload) (lines []string) {
	exact := func(o overload) string { return shape(o, plan.Opaque, "") }
	var left []string
	for _, o := range overloads {
		left = append(left, exact(o))
	}
	for _, o := range overloads {
		if !slices.Contains(left, exact(o)) {
			continue
		}
		line, covered := fold(o, left)
		if covered == nil {
			line, covered = exact(o), []string{exact(o)}
		}
		lines, left = append(lines, line), slices.DeleteFunc(left, func(s string) bool { return slices.Contains(covered, s) })
	}
	return lines
}

// fold finds a family all of whose members have an overload like o among those left.
func fold(o overload, left []string) (line string, covered []string) {
	for _, family := range families {
		for _, p := range o.params {
			whole := shape(o, p, family.word)
			// A parameter or the result may be of the same type only by chance.
			for _, line := range []string{whole, keepFirst(whole, family.word, 2, p), keepFirst(whole, family.word, 1, p)} {
				covered = nil
				for _, kind := range family.kinds {
					covered = append(covered, strings.ReplaceAll(line, family.word, kindName(kind)))
				}
				if slices.Contains(family.kinds, p) && !slices.ContainsFunc(covered, func(s string) bool { return !slices.Contains(left, s) }) {
					return line, covered
				}
			}
		}
	}
	return "", nil
}

// keepFirst turns word back into kind, but for its first n uses.
func keepFirst(line, word string, n int, kind plan.Kind) string {
	return strings.Replace(strings.ReplaceAll(line, word, kindName(kind)), kindName(kind), word, n)
}

func referenceTables() string {
	var page strings.Builder
	for _, section := range []topic{operators, conditionals, numbers, text, patterns, jsonTopic, encodings, dates, intervals, aggregates, statistics, windows} {
		fmt.Fprintf(&page, "\n## %s\n\n| Name | Types | Meaning |\n|---|---|---|\n", section)
		for _, f := range allFunctions() {
			if f.topic == string(section) {
				names := strings.ReplaceAll(strings.Join(f.names, "`, `"), "|", `\|`)
				fmt.Fprintf(&page, "| `%s` | %s | %s |\n", names, strings.Join(shapes(f.overloads), "<br>"), f.doc)
			}
		}
	}
	return page.String()
}

func TestReference(t *testing.T) {
	page := string(must(os.ReadFile(referencePath)))
	introduction, _, _ := strings.Cut(page, referenceMarker)
	want := introduction + referenceMarker + referenceTables()
	if *update {
		succeed(t, os.WriteFile(referencePath, []byte(want), 0o644))
	} else if page != want {
		t.Error("docs/functions.md is stale; run go test ./functions -run TestReference -update")
	}
	for _, f := range allFunctions() {
		if !strings.Contains(want, f.doc) || !strings.HasSuffix(f.doc, ".") {
			t.Errorf("%s needs a sentence of documentation, under a topic that the page has", f.names[0])
		}
	}
}
