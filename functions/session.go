package functions

import (
	"slices"
	"strings"
	"time"

	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Session is what a statement's answer depends on besides its text and its tables. Other ranks see only plans, so it is
// written into them: the clock as a constant, and the zone as an argument. A call that has been given no zone means UTC.
type Session struct {
	Zone  string    // as zone.Canonical gives it; empty means UTC
	Start time.Time // what now() is throughout the statement
}

const (
	clockNow   = "now"
	inTimeZone = "in_time_zone"
)

// Apply writes the session into a bound query. Doing so again changes nothing.
func (s Session) Apply(q *plan.Query) error {
	w := newSessionWriter(s)
	w.node(q.Root)
	return w.err
}

// Evaluator is evaluate for expressions that the session has not been written into.
func (s Session) Evaluator(evaluate plan.Evaluator) plan.Evaluator {
	return func(e *plan.Expr) (plan.Value, error) {
		w := newSessionWriter(s)
		if e = w.expr(e); w.err != nil {
			return plan.Value{}, w.err
		}
		return evaluate(e)
	}
}

// A sessionWriter remembers what it has done, since queries share both nodes and expressions.
type sessionWriter struct {
	Session
	nodes map[plan.Node]bool
	exprs map[*plan.Expr]*plan.Expr
	err   error
}

func newSessionWriter(s Session) *sessionWriter {
	return &sessionWriter{Session: s, nodes: map[plan.Node]bool{}, exprs: map[*plan.Expr]*plan.Expr{}}
}

func (w *sessionWriter) node(n plan.Node) {
	if w.nodes[n] {
		return
	}
	w.nodes[n] = true
	if ref, ok := n.(*plan.CTERef); ok {
		w.node(ref.CTE.Root)
	}
	for _, e := range n.Exprs() {
		*e = w.expr(*e)
	}
	for _, in := range n.Inputs() {
		w.node(*in)
	}
}

func (w *sessionWriter) expr(e *plan.Expr) *plan.Expr {
	if e == nil || e.Kind == plan.ExprColumn || e.Kind == plan.ExprLiteral {
		return e
	}
	if done := w.exprs[e]; done != nil {
		return done
	}
	if e.Subquery != nil {
		w.node(e.Subquery.Root)
	}
	out := e
	for i, a := range e.Args {
		if written := w.expr(a); written != a {
			if out == e {
				out = e.At(e.Pos)
				out.Args = slices.Clone(e.Args)
			}
			out.Args[i] = written
		}
	}
	switch {
	case out.Is(clockNow):
		out = held(timestampTZ, wide.From(w.Start.UnixMicro())).At(e.Pos)
	case isInfinity(out):
		w.err = fault.At(fault.Unsupported, e.Pos, "an infinite %s is not supported; use a far one, such as '9999-12-31'", e.Type)
	default:
		out = withZone(out, w.Zone)
	}
	w.exprs[e] = out
	return out
}

// isInfinity spots the constants that DuckDB takes for the ends of time. Having them would slow every date function.
func isInfinity(e *plan.Expr) bool {
	if e.Kind != plan.ExprCast || e.Type != date && e.Type != timestamp && e.Type != timestampTZ || !isLiteral(e.Args[0]) {
		return false
	}
	word := strings.ToLower(strings.Trim(e.Args[0].Value.Str, " -"))
	return word == "infinity" || word == "inf"
}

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

func zonedExpansionOf(e *plan.Expr) zonedExpansion {
	if e.Kind == plan.ExprCast {
		return zonedCasts[kindPair{e.Args[0].Type.Kind, e.Type.Kind}]
	}
	if f := declared[e.Name]; e.Kind == plan.ExprCall && f != nil {
		for _, o := range f.overloads {
			if o.inZone == nil {
				continue
			}
			if cost, ok := o.cost(e.Args); ok && cost == 0 {
				return o.inZone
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
	targets := []plan.Type{date, timestamp, timestampTZ, timeOfDay, varchar}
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
