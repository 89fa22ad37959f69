package functions

import (
	"slices"

	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file knows which calls and casts depend on the session's zone, and how a plan says what that is.

const inTimeZone = "in_time_zone"

// withZone makes the zone an argument of a call or cast that depends on it.
func withZone(e *plan.Expr, name string) *plan.Expr {
	if name == "" || name == zone.UTC || zonedExpansionOf(e) == nil {
		return e
	}
	what := e.Name
	if e.Kind == plan.ExprCast {
		what = e.Type.String()
	}
	return plan.Call(inTimeZone, e.Type, append([]*plan.Expr{plan.StringLit(name), plan.StringLit(what)}, e.Args...)...).At(e.Pos)
}

// A zonedExpansion is the expansion of a call or cast that depends on the session's zone.
type zonedExpansion func(e *plan.Expr, z timeZone) *plan.Expr

func (f zonedExpansion) inUTC(e *plan.Expr) *plan.Expr { return f(e, utc) }

func (o overload) zoned(expand zonedExpansion) overload {
	o.inZone = expand
	return o.expands(expand.inUTC)
}

var zonedCasts = map[kindPair]zonedExpansion{}

func declareZonedCast(from, to plan.Kind, expand zonedExpansion) {
	zonedCasts[kindPair{from, to}] = expand
	declareCast(from, to, expand.inUTC)
}

// zonedExpansionOf is nil for a node that means the same in every zone.
func zonedExpansionOf(e *plan.Expr) zonedExpansion {
	if expand := declaredInZone(e); expand != nil {
		return expand
	}
	if !holdsInstant(e.Type) && !slices.ContainsFunc(e.Args, func(a *plan.Expr) bool { return holdsInstant(a.Type) }) {
		return nil
	}
	// Functions that take any type, such as to_json, know nothing of zones, but may expand to casts that do.
	expand, depends := expansionOf(e), false
	if expand != nil {
		visitAbove(expand(e), e.Args, func(n *plan.Expr) { depends = depends || zonedExpansionOf(n) != nil })
	}
	if !depends {
		return nil
	}
	return func(e *plan.Expr, z timeZone) *plan.Expr {
		w := newSessionWriter(Session{Zone: z.name})
		for _, a := range e.Args {
			w.exprs[a] = a
		}
		return w.expr(expand(e))
	}
}

func holdsInstant(t plan.Type) bool {
	switch t.Kind {
	case plan.List, plan.Map:
		return holdsInstant(t.Element())
	case plan.Struct:
		return slices.ContainsFunc(t.Members(), func(m plan.Member) bool { return holdsInstant(m.Type) })
	}
	return t == timestampTZ
}

func declaredInZone(e *plan.Expr) zonedExpansion {
	if e.Kind == plan.ExprCast {
		return zonedCasts[kindPair{e.Args[0].Type.Kind, e.Type.Kind}].guardedIf(convertsMoment(e.Args[0].Type, e.Type))
	}
	if f := declared[e.Name]; e.Kind == plan.ExprCall && f != nil {
		for _, o := range f.overloads {
			if o.inZone == nil {
				continue
			}
			if cost, ok := o.cost(e.Args); ok && cost == 0 {
				return o.inZone.guardedIf(o.takesMoment())
			}
		}
	}
	return nil
}

func init() {
	zones.declare(inTimeZone, "Given a zone, and the name of a function or a type, that call or cast in that zone rather than the "+
		"session's. Plans use it; DuckDB has no such function.",
		takes(plan.String, plan.String, anyKind).orMore().binds(bindInZone).expands(func(e *plan.Expr) *plan.Expr {
			inner := plan.Call(e.Args[1].Value.Str, e.Type, e.Args[2:]...)
			if inner.Name == e.Type.String() {
				inner.Kind, inner.Name = plan.ExprCast, ""
			}
			return zonedExpansionOf(inner)(inner, timeZone{name: e.Args[0].Value.Str})
		}))
}

func bindInZone(e *plan.Expr) (*plan.Expr, error) {
	if !isLiteral(e.Args[0]) || !isLiteral(e.Args[1]) {
		return nil, fault.New(fault.Query, "the first two arguments of %s must be constants", inTimeZone)
	}
	name, err := zone.Canonical(e.Args[0].Value.Str)
	if err != nil {
		return nil, err
	}
	what, args := e.Args[1].Value.Str, e.Args[2:]
	targets := []plan.Type{date, timestamp, timestampTZ, timeOfDay, varchar, plan.Of(plan.JSON)}
	if i := slices.IndexFunc(targets, func(t plan.Type) bool { return t.String() == what }); i >= 0 && len(args) == 1 {
		e, err = BindCast(args[0], targets[i], 0)
	} else {
		e, err = Bind(what, args, 0)
	}
	if err != nil {
		return nil, err
	}
	return withZone(e, name), nil
}
