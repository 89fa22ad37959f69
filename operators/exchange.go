package operators

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// exchange is a stage's output on its way to the stages that read it.
type exchange struct {
	demand  // of the operator that reads it
	turn    memory.Turn
	readers int    // that have yet to read
	rows    *split // once the stage has run
	batches int64  // that the stage gave, or 0 if they came from several ranks
	// stretches describes each batch, if they are ranged and came from this rank alone.
	stretches []keyStretch

	reader plan.Node   // the operator that holds the rows, if any
	stage  *plan.Stage // that it runs in
	// onFirst says that no other rank has rows. undivided says that they must be held at once, as on every other rank.
	onFirst, undivided bool
	// byRange says that each rank has the build rows whose keys it will probe.
	byRange bool
	// looped says that a recursion reads the rows in every round.
	looped bool
}

// planExchanges notes who reads each stage, and when.
func planExchanges(stages []*plan.Stage) []exchange {
	all := make([]exchange, len(stages))
	for i := range all {
		all[i].demand = demand{name: "shared rows"}
	}
	for _, s := range stages {
		// A node that is nearer the root has its rows later.
		var depth int64
		plan.Walk(s.Root, func(n plan.Node) {
			depth--
			if in, ok := n.(*plan.StageInput); ok {
				x := &all[in.Stage.ID]
				if x.readers++; x.turn == nil {
					x.turn = memory.Turn{int64(s.ID), depth}
				}
			} else if in, d := demandOf(n); in != nil {
				all[in.Stage.ID] = exchange{demand: d, turn: memory.Turn{int64(s.ID), depth}, reader: n, stage: s}
			}
		})
	}
	markLooped(stages, all)
	return all
}

// demandOf is the stage that n must hold, if any, and its need for memory. The figures bound those of both back ends.
func demandOf(n plan.Node) (*plan.StageInput, demand) {
	var input plan.Node
	var d demand
	var keys []*plan.Expr
	switch n := n.(type) {
	case *plan.Join:
		input, d = n.Right, demand{name: buildReservation, copies: 1, perRow: buildRowBytes(n), join: n}
		if len(n.Bounds) > 0 {
			d.copies, d.perRow = 2, d.perRow+40+17*int64(len(n.Bounds))
		}
		for _, k := range n.Keys {
			keys = append(keys, k.Right)
		}
	case *plan.Sort:
		input, d = n.Input, demand{name: sortReservation, copies: 1, perRow: 40 + 8*int64(len(n.Keys))}
	case *plan.Window:
		input, keys, d = n.Input, n.Partition, demand{name: windowReservation, copies: 2, perRow: windowRowBytes(n)}
	case *plan.Aggregate:
		if n.Phase == plan.Final {
			input, keys = n.Input, n.Keys
			d = demand{name: groupReservation, copies: 2, perRow: 16 + 32*int64(len(n.Keys)+len(n.Aggs))}
			d.ranged = len(keys) > 0 && isWord(keys[0].Type)
		}
	}
	in, _ := input.(*plan.StageInput)
	if in != nil {
		for _, k := range keys {
			d.keys = append(d.keys, position(in.Cols, k.Column))
		}
	}
	return in, d
}

// buildRowBytes is what a join adds to each build row: its index and set, a flag for a match, and a key if that must be computed.
func buildRowBytes(n *plan.Join) int64 {
	const indexed = pipeline.IndexRowBytes + 1
	if len(n.Keys) == 1 && !n.Keys[0].NullsEqual && isWord(n.Keys[0].Right.Type) {
		return indexed
	}
	return indexed + 8
}

// isWord reports whether t is held as an integer of at most 64 bits.
func isWord(t plan.Type) bool { return t.HeldAsInteger() && t.Range().Within(wide.Range64) }

// receive hands over the exchange that an operator holds. Its rows have the input's columns, and the caller releases them.
func (r *Runner) receive(input plan.Node) (x exchange, err error) {
	in, ok := input.(*plan.StageInput)
	if !ok || r.exchanges[in.Stage.ID].rows == nil {
		return x, fault.New(fault.Internal, "internal error: a %T stands where an exchange belongs", input)
	}
	x, r.exchanges[in.Stage.ID].rows = r.exchanges[in.Stage.ID], nil
	return x, nil
}

// stageInput streams a stage that other nodes may read too.
func (r *Runner) stageInput(n *plan.StageInput, next sink) error {
	x := &r.exchanges[n.Stage.ID]
	rows := x.rows.all()
	if x.readers--; x.readers > 0 || x.looped {
		rows = rows.Share(0)
	}
	from, positions := n.Stage.Root.Columns(), make([]int, len(n.From))
	for i, id := range n.From {
		positions[i] = position(from, id)
	}
	return r.lend(rows, func(b *memory.Batch) error {
		picked := &memory.Batch{Rows: b.Rows}
		for _, at := range positions {
			picked.Columns = append(picked.Columns, b.Columns[at])
		}
		return r.feed(picked, n.Cols, next)
	})
}
