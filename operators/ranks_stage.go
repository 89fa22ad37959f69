package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// arrange runs, from the leaves up, the parts of n whose rows must change rank in the middle of a stage. ordered says that the
// order of n's rows can be seen.
func (r *Runner) arrange(n plan.Node, ordered bool) error {
	_, limits := n.(*plan.Limit)
	for _, in := range n.Inputs() {
		if err := r.arrange(*in, ordered || limits); err != nil {
			return err
		}
	}
	switch n := n.(type) {
	case *plan.Join:
		return r.arrangeJoin(n)
	case *plan.Limit:
		own := &plan.Limit{Input: n.Input, Count: n.Offset + n.Count}
		if n.Count < 0 || own.Count < 0 {
			own.Count = -1
		}
		return r.placeOnFirst(n.Input, own)
	case *plan.UnionAll:
		for i := 0; ordered && i < len(n.Arms); i++ {
			if err := r.placeOnFirst(n.Arms[i], n.Arms[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// placeOnFirst has the rows of source, from all ranks, stand for n's on the first.
func (r *Runner) placeOnFirst(n, source plan.Node) error {
	if r.onlyOnFirst(n) {
		return nil
	}
	const name = "gathered rows"
	rows, err := r.gather(name, r.now(), func(insert func(*memory.Batch) error) error {
		return r.produce(source, into(n.Columns(), collection{name: name, ordered: true}, insert))
	})
	if err == nil {
		r.peers.placed[n] = placedRows{rows, n.Columns()}
	}
	return err
}

// now is the turn of rows that the running stage needs.
func (r *Runner) now() memory.Turn { return memory.Turn{int64(r.stage.ID)} }

// onlyOnFirst reports whether no other rank can have rows of n, once that is arranged.
func (r *Runner) onlyOnFirst(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Values, *plan.Limit:
		return true
	case *plan.StageInput:
		return r.exchanges[n.Stage.ID].onFirst
	case *plan.Filter, *plan.Project, *plan.Sort, *plan.Aggregate, *plan.Window, *plan.Repeat:
		return r.onlyOnFirst(*n.Inputs()[0])
	}
	return false
}

// distribute runs a stage on all ranks, and leaves its rows on those that their reader needs them on.
func (r *Runner) distribute(s *plan.Stage, x *exchange, output func(insert func(*memory.Batch) error) error) (err error) {
	_, sorted := x.reader.(*plan.Sort)
	if err := r.arrange(s.Root, s.Ordered && !sorted); err != nil {
		return err
	}
	x.onFirst = r.onlyOnFirst(s.Root)
	var rows *table.Rows
	var whole bool
	switch reader := x.reader.(type) {
	case *plan.Join:
		return r.distributeBuild(reader, x, output)
	case *plan.Aggregate, *plan.Window:
		switch {
		case x.onFirst:
			return r.keep(x, s.Rows, output)
		case x.keys == nil:
			x.onFirst = true
			rows, err = r.gather(x.name, x.turn, output)
		default:
			rows, whole, err = r.distributeGroups(s, x, output)
		}
	default:
		if err := r.keep(x, s.Rows, output); err != nil || !sorted || x.onFirst {
			return err
		}
		rows, err = r.distributeSort(reader.(*plan.Sort), x)
		x.rows.release()
	}
	if x.rows, x.batches, x.stretches = nil, 0, nil; err == nil {
		x.rows = single(x.turn, rows)
	}
	if whole {
		x.batches = 1
	}
	return err
}

// smallBytes is the size up to which rows cost less to move than another meeting of the ranks does.
const smallBytes = 256 << 10

// distributeSort gives this rank's range of the order. Few rows, or the leaders that a LIMIT wants, all go to the first.
func (r *Runner) distributeSort(n *plan.Sort, x *exchange) (*table.Rows, error) {
	rows := x.rows.all()
	s := sorter{Runner: r, allowance: r.grant(x.demand, rows.Count(), rows.Bytes()), node: n, cols: n.Input.Columns()}
	if n.Top > 0 && n.Top <= streamRows && len(n.Keys) > 0 {
		x.onFirst = true
		return r.gather(x.name, x.turn, func(insert func(*memory.Batch) error) error {
			s.next = into(s.cols, collection{name: x.name, ordered: true}, insert)
			return s.rows(rows, x.turn, true)
		})
	}
	sizes, err := r.tell(rows.Count(), rows.Bytes())
	if err != nil {
		return nil, err
	}
	if x.onFirst = sizes.sum(0) == 0 || len(n.Keys) == 0 || sizes.sum(1) <= smallBytes && !r.env.Squeeze; x.onFirst {
		return r.bring(x.name, x.turn, rows, 0)
	}
	samples, err := r.trade(x.name, x.turn, nil, func(t *table.Shuffle) error {
		wanted := 256 * float64(r.peers.count()) * float64(rows.Count()) / float64(sizes.sum(0))
		sample, err := s.sample(rows.Share(64), int64(wanted))
		if sample == nil {
			return err
		}
		defer sample.Release()
		return r.sendBatch(t, sample, everyRank)
	})
	if err != nil {
		return nil, err
	}
	defer samples.Release()
	sample, err := samples.Whole(r.ctx, x.name)
	if err != nil {
		return nil, err
	}
	splitters, err := s.splitters(sample, int64(r.peers.others))
	if err != nil {
		return nil, err
	}
	defer splitters.Release()
	r.env.Note("sort: a range for each rank")
	return r.trade(x.name, x.turn, s.router(splitters, false), func(t *table.Shuffle) error {
		return rows.Drain(r.ctx, func(b *memory.Batch) error { return t.Insert(r.ctx, b) })
	})
}

// gatherResult runs the last stage on all ranks. The first emits the rows, once none can fail any more.
func (r *Runner) gatherResult(s *plan.Stage, output func(insert func(*memory.Batch) error) error, emit func(*memory.Batch) error) error {
	if err := r.arrange(s.Root, s.Ordered); err != nil {
		return err
	}
	if r.onlyOnFirst(s.Root) {
		return output(emit)
	}
	rows, err := r.gather("result", r.now(), output)
	if err != nil {
		return err
	}
	return rows.Drain(r.ctx, emit)
}
