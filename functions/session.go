package functions

import (
	"slices"
	"time"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Session is what a statement's answer depends on besides its text and its tables. Other ranks see only plans, so it is
// written into them: the clock as a constant, and the zone as an argument. A call that has been given no zone means UTC.
type Session struct {
	Zone  string    // as zone.Canonical gives it; empty means UTC
	Start time.Time // what now() is throughout the statement
}

const clockNow = "now"

// Apply writes the session into a bound query. Doing so again changes nothing.
func (s Session) Apply(q *plan.Query) {
	newSessionWriter(s).node(q.Root)
}

// Evaluator is evaluate for expressions that the session has not been written into.
func (s Session) Evaluator(evaluate plan.Evaluator) plan.Evaluator {
	return func(e *plan.Expr) (plan.Value, error) { return evaluate(newSessionWriter(s).expr(e)) }
}

// A sessionWriter remembers what it has done, since queries share both nodes and expressions.
type sessionWriter struct {
	Session
	nodes map[plan.Node]bool
	exprs map[*plan.Expr]*plan.Expr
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
	if out.Is(clockNow) {
		out = held(timestampTZ, wide.From(w.Start.UnixMicro())).At(e.Pos)
	} else {
		out = withZone(out, w.Zone)
	}
	w.exprs[e] = out
	return out
}
