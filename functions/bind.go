package functions

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// Bind applies an operator or scalar function, named in either case. It picks the overload, casts the arguments, and
// gives the result the type that DuckDB would. The arguments of "case" are as plan.OpCase has them, those of "in" as
// plan.OpIn has them, and "like" and "ilike" take an escape character as an optional third.
func Bind(name string, args []*plan.Expr, pos fault.Pos) (*plan.Expr, error) {
	if err := checkScalar(name, pos); err != nil {
		return nil, err
	}
	return bindCall(name, args, pos)
}

func bindCall(name string, args []*plan.Expr, pos fault.Pos) (*plan.Expr, error) {
	f := declared[strings.ToLower(name)]
	if f == nil {
		return nil, unknownFunction(name, pos)
	}
	o, err := f.resolve(name, args)
	if err != nil {
		return nil, fault.Place(err, pos)
	}
	call := plan.Call(f.names[0], typeFor(o.result), slices.Clone(args)...)
	for i, a := range args {
		switch p := o.param(i); {
		case p == plan.Decimal && a.Type.Kind == plan.Null:
			return plan.NullOf(a.Type), nil // there is no precision to give the result
		case p == plan.Decimal:
			call.Args[i] = coerce(a, asDecimal(a.Type))
		case p != anyKind && p != a.Type.Kind:
			call.Args[i] = coerce(a, typeFor(p))
		}
	}
	if len(args) > 0 && (o.result == plan.Decimal || o.result == anyKind || o.result == call.Args[0].Type.Kind) {
		call.Type = call.Args[0].Type
	}
	if o.bind != nil {
		if call, err = o.bind(call); err != nil {
			return nil, fault.Place(err, pos)
		}
	}
	return place(call, args, pos), nil
}

// resolve picks the overload whose implicit casts cost least.
func (f *function) resolve(name string, args []*plan.Expr) (overload, error) {
	var best []overload
	least := 0
	for _, o := range f.overloads {
		cost, ok := o.cost(args)
		switch {
		case !ok:
		case best == nil || cost < least:
			best, least = []overload{o}, cost
		case cost == least:
			best = append(best, o)
		}
	}
	hasNull := slices.ContainsFunc(args, func(a *plan.Expr) bool { return a.Type.Kind == plan.Null })
	if len(best) == 1 || len(best) > 1 && hasNull {
		return best[0], nil
	}
	types := make([]string, len(args))
	for i, a := range args {
		types[i] = a.Type.String()
	}
	call := name + "(" + strings.Join(types, ", ") + ")"
	if best != nil {
		return overload{}, fault.New(fault.Query, "%s is ambiguous: it could take %s; add a cast", call, signatures(best))
	}
	near := slices.DeleteFunc(slices.Clone(f.overloads), func(o overload) bool { return !o.accepts(len(args)) })
	if len(near) == 0 {
		return overload{}, fault.New(fault.Query, "no function matches %s: it takes %s", call, signatures(f.overloads))
	}
	return overload{}, fault.New(fault.Query, "no function matches %s: it takes %s; add a cast", call, signatures(near))
}

func (o overload) cost(args []*plan.Expr) (total int, ok bool) {
	if !o.accepts(len(args)) {
		return 0, false
	}
	for i, a := range args {
		cost, ok := castCost(a, o.param(i))
		if !ok {
			return 0, false
		}
		total += cost
	}
	return total, true
}

// signatures lists a few overloads: those of the commonest types, if there are many.
func signatures(overloads []overload) string {
	const most = 5
	var list []string
	for _, o := range overloads {
		rare := slices.ContainsFunc(o.params, func(k plan.Kind) bool {
			return k == plan.Int8 || k == plan.Int16 || k == plan.Int128 || k == plan.Float32 || slices.Contains(unsignedKinds, k)
		})
		if len(overloads) <= most || !rare {
			list = append(list, o.signature())
		}
	}
	text := strings.Join(list[:min(len(list), most)], " or ")
	if len(overloads) > most {
		text += ", among others"
	}
	return text
}

// place gives pos to the nodes of e that have none. It stops at inputs, the only nodes that others may share.
func place(e *plan.Expr, inputs []*plan.Expr, pos fault.Pos) *plan.Expr {
	visitAbove(e, inputs, func(n *plan.Expr) {
		if n.Pos == 0 {
			n.Pos = pos
		}
	})
	return e
}

// visitAbove visits once each node of e that is not one of inputs or below them.
func visitAbove(e *plan.Expr, inputs []*plan.Expr, visit func(*plan.Expr)) {
	seen := make(map[*plan.Expr]bool, len(inputs))
	for _, in := range inputs {
		seen[in] = true
	}
	e.Walk(func(n *plan.Expr) bool {
		if seen[n] {
			return false
		}
		seen[n] = true
		visit(n)
		return true
	})
}
