package functions

import (
	"flag"
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

var update = flag.Bool("update", false, "rewrite the pages in docs/functions")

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
