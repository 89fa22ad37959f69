package produce

import (
	"bytes"
	"encoding/json"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// Options adjusts Write.
type Options struct {
	JSON bool
	// Evaluate, if set, folds constants, which spares a consumer the casts and functions that spell dates and intervals.
	Evaluate plan.Evaluator
}

// writer writes one plan.
type writer struct {
	*message.Builder
	evaluate   plan.Evaluator
	scopes     [][]plan.Column        // what expressions can read: the last is their own input, and the rest are outer queries'
	required   map[plan.ColumnID]bool // the columns that Substrait's rules say are never NULL
	readers    map[*plan.CTE]int
	shared     map[*plan.CTE]int            // the ordinals of those written once
	origins    map[plan.ColumnID]plan.Table // of the columns that are stored ones
	lambdas    []*lambda                    // those around the expression being written, the nearest last
	correlated []plan.Table                 // the origins of the outer columns that the open subqueries read
}

// Write gives q as Substrait.
func Write(q *plan.Query, o Options) (_ []byte, err error) {
	defer fault.Recover(&err)
	// Every sum of integers is a HUGEINT, which no other engine would take. Mostly decimal<38,0> does as well.
	p, needsHuge, err := write(q, o.Evaluate, true)
	if needsHuge {
		p, _, err = write(q, o.Evaluate, false)
	}
	switch {
	case err != nil:
		return nil, err
	case !o.JSON:
		return proto.Marshal(p)
	}
	text, err := protojson.Marshal(p)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer // protojson's own spacing varies on purpose
	err = json.Indent(&out, append(text, '\n'), "", " ")
	return out.Bytes(), err
}

func write(q *plan.Query, evaluate plan.Evaluator, hugeAsDecimal bool) (_ *pb.Plan, needsHuge bool, _ error) {
	w := &writer{
		Builder: message.NewBuilder("gqe"), evaluate: evaluate,
		required: map[plan.ColumnID]bool{}, readers: map[*plan.CTE]int{}, shared: map[*plan.CTE]int{},
		origins: map[plan.ColumnID]plan.Table{},
	}
	w.HugeAsDecimal = hugeAsDecimal
	w.countReaders(q.Root)
	p, err := w.Finish(w.node(q.Root), q.Root.Columns(), q.Names)
	return p, w.NeedsHuge, err
}

// visit walks a plan and its subqueries.
func visit(root plan.Node, f func(plan.Node)) {
	plan.Walk(root, func(n plan.Node) {
		f(n)
		for _, e := range n.Exprs() {
			(*e).Walk(func(e *plan.Expr) bool {
				if e.Subquery != nil {
					visit(e.Subquery.Root, f)
				}
				return true
			})
		}
	})
}

func (w *writer) countReaders(root plan.Node) {
	visit(root, func(n plan.Node) {
		if ref, ok := n.(*plan.CTERef); ok {
			if w.readers[ref.CTE]++; w.readers[ref.CTE] == 1 {
				w.countReaders(ref.CTE.Root)
			}
		}
	})
}

// cte is a copy of c where that will do, since few engines read a reference to a shared relation.
func (w *writer) cte(c *plan.CTE) *pb.Rel {
	if w.readers[c] == 1 || copiesAgree(c) {
		return w.node(c.Root)
	}
	if _, ok := w.shared[c]; !ok {
		w.shared[c] = w.Add(w.node(c.Root))
	}
	return message.Reference(w.shared[c])
}

// copiesAgree is false if two copies of c might give different rows, or if copying might multiply other copies.
func copiesAgree(c *plan.CTE) bool {
	agree := true
	visit(c.Root, func(node plan.Node) {
		for _, e := range node.Exprs() {
			(*e).Walk(func(e *plan.Expr) bool {
				agree = agree && !e.Is(plan.OpRandom)
				return agree
			})
		}
		switch n := node.(type) {
		case *plan.Limit, *plan.CTERef, *plan.Window, *plan.Recursive:
			agree = false
		case *plan.Aggregate:
			for _, a := range n.Aggs {
				agree = agree && !functions.FollowsInput(a) && (len(a.Args) == 0 || !a.Args[0].Type.IsFloat())
			}
		}
	})
	return agree
}
