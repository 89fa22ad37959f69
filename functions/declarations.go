package functions

import (
	"maps"
	"slices"

	"github.com/gqe/gqe/plan"
)

// AnyKind, in a Signature, is a parameter that takes every type, or a result that depends on the arguments.
const AnyKind = anyKind

// Declaration describes a function, for catalogues that other systems read.
type Declaration struct {
	Name, Doc  string
	Aggregate  bool
	Window     bool
	Signatures []Signature
}

// Signature is one overload. Repeats allows any number of further arguments like the last.
type Signature struct {
	Params  []plan.Kind
	Result  plan.Kind
	Repeats bool
}

// outerKinds leaves out what lists are lists of.
func outerKinds(kinds ...plan.Kind) (outer []plan.Kind) {
	for _, k := range kinds {
		outer = append(outer, typeFor(k).Kind)
	}
	return outer
}

// Declarations lists every function once, in the order of the names that plans use.
func Declarations() []Declaration {
	var all []Declaration
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		f := declared[name]
		if f.names[0] != name {
			continue
		}
		d := Declaration{Name: name, Doc: f.doc, Aggregate: IsAggregate(name), Window: IsWindow(name)}
		for _, o := range f.overloads {
			d.Signatures = append(d.Signatures, Signature{outerKinds(o.params...), outerKinds(o.result)[0], o.repeats})
		}
		all = append(all, d)
	}
	return all
}
