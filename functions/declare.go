package functions

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

// anyKind, as a parameter, takes an argument as it is. As a result, it says that the overload's bind decides.
const anyKind = plan.Kind(255)

// listBit marks a parameter or result that is a list of the kind in the other bits.
const listBit = 0x80

// listOf, as a parameter or result, is a list of a kind that has no parameters. List itself is any list.
func listOf(element plan.Kind) plan.Kind { return element | listBit }

func isListOf(k plan.Kind) bool { return k != anyKind && k&listBit != 0 }

// typeFor is the type that a parameter or result stands for. For List, Struct and Map it is the one that a NULL takes.
func typeFor(k plan.Kind) plan.Type {
	switch null := plan.Of(plan.Null); {
	case isListOf(k):
		return plan.ListOf(plan.Of(k &^ listBit))
	case k == plan.List:
		return plan.ListOf(null)
	case k == plan.Map:
		return plan.MapOf(null, null)
	}
	return plan.Of(k)
}

// A function is a name's overloads. Arguments pick one by DuckDB's costs for implicit casts.
type function struct {
	topic     string
	names     []string // the first is the one that plans use
	doc       string
	overloads []overload
	combining
}

// An overload is one signature. Decimal, as a parameter, is any decimal.
type overload struct {
	params []plan.Kind
	result plan.Kind
	// repeats allows any number of further arguments like the last.
	repeats bool
	// bind, if set, finishes a new call whose arguments are cast: it may change the call, or give another expression.
	bind func(call *plan.Expr) (*plan.Expr, error)
	// expand computes the call. It is nil if bind always gives something else.
	expand expansion
	// shortcut, if set, computes it more cheaply where the arguments are known to be small.
	shortcut shortcut
	// inZone is set if the call depends on the session's time zone. It computes the call in a zone other than UTC.
	inZone zonedExpansion
}

// An expansion rewrites one node as an expression of the same type. It must not change the node or its arguments.
type expansion func(e *plan.Expr) *plan.Expr

// declared holds every function under each of its names.
var declared = map[string]*function{}

// A topic is a section of the reference page.
type topic string

// declare adds a function. Its names are separated by commas.
func (t topic) declare(names, doc string, overloads ...overload) *function {
	f := &function{topic: string(t), names: strings.Split(names, ", "), doc: doc, overloads: overloads}
	for _, name := range f.names {
		if declared[name] != nil {
			panic("functions: " + name + " is declared twice")
		}
		declared[name] = f
		f.also(awaited[name]...)
		delete(awaited, name)
	}
	return f
}

// awaited holds what extend was given for the names that are not yet declared.
var awaited = map[string][]overload{}

// extend adds overloads to a function that another file declares, whether earlier or later.
func extend(name string, overloads ...overload) {
	if f := declared[name]; f != nil {
		f.also(overloads...)
	} else {
		awaited[name] = append(awaited[name], overloads...)
	}
}

// also adds overloads.
func (f *function) also(overloads ...overload) *function {
	f.overloads = append(f.overloads, overloads...)
	return f
}

func takes(params ...plan.Kind) overload { return overload{params: params, result: anyKind} }

func (o overload) orMore() overload {
	o.repeats = true
	return o
}

func (o overload) gives(result plan.Kind) overload {
	o.result = result
	return o
}

func (o overload) binds(bind func(call *plan.Expr) (*plan.Expr, error)) overload {
	o.bind = bind
	return o
}

// becomes replaces the call, as soon as it is bound, so that the optimizer sees what it stands for.
func (o overload) becomes(rewrite expansion) overload {
	return o.binds(func(call *plan.Expr) (*plan.Expr, error) { return rewrite(call), nil })
}

// is makes the call one of the engine's own operators.
func (o overload) is(operator string) overload {
	return o.becomes(func(e *plan.Expr) *plan.Expr { return plan.Call(operator, e.Type, e.Args...) })
}

func (o overload) expands(expand expansion) overload {
	o.expand = expand
	return o
}

// runs computes the call with one kernel.
func (o overload) runs(k *Kernel) overload {
	return o.expands(func(e *plan.Expr) *plan.Expr { return k.of(e.Type, e.Args...) })
}

// over copies o for each of kinds, which stands in for anyKind among its parameters and result.
func (o overload) over(kinds ...plan.Kind) []overload {
	copies := make([]overload, len(kinds))
	for i, kind := range kinds {
		c := o
		c.params = slices.Clone(o.params)
		for j, p := range c.params {
			if p == anyKind {
				c.params[j] = kind
			}
		}
		if c.result == anyKind {
			c.result = kind
		}
		copies[i] = c
	}
	return copies
}

func (o overload) accepts(count int) bool {
	return count == len(o.params) || o.repeats && count > len(o.params)
}

func (o overload) param(i int) plan.Kind { return o.params[min(i, len(o.params)-1)] }

// signature spells the parameters, for messages and the reference page.
func (o overload) signature() string {
	names := make([]string, len(o.params))
	for i, p := range o.params {
		names[i] = kindName(p)
	}
	if o.repeats {
		names = append(names, "...")
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func kindName(k plan.Kind) string {
	if isListOf(k) {
		return typeFor(k).String()
	}
	switch k {
	case anyKind:
		return "ANY"
	case plan.Decimal:
		return "DECIMAL"
	default:
		return plan.Of(k).String()
	}
}

// The families of types that overloads come in.
var (
	signedKinds   = []plan.Kind{plan.Int8, plan.Int16, plan.Int32, plan.Int64, plan.Int128}
	unsignedKinds = []plan.Kind{plan.Uint8, plan.Uint16, plan.Uint32, plan.Uint64}
	integerKinds  = slices.Concat(signedKinds, unsignedKinds)
	floatKinds    = []plan.Kind{plan.Float32, plan.Float64}
	exactKinds    = slices.Concat(integerKinds, []plan.Kind{plan.Decimal})
	numberKinds   = slices.Concat(exactKinds, floatKinds)
	momentKinds   = []plan.Kind{plan.Date, plan.Timestamp}
)
