package operators

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// scattered is what every rank knows of a build side that was not broadcast.
type scattered struct {
	rows int64
	room int64           // the least that any rank may hold of it
	fits bool            // whether a rank could hold it all
	sets map[int]*keySet // for key filters, by the key's position
}

func (s *scattered) release() {
	for _, set := range s.sets {
		if set != nil {
			set.Release()
		}
	}
	s.sets = nil
}

// marksBuild reports whether a join gives build rows according to whether they matched.
func marksBuild(kind plan.JoinKind) bool {
	return kind == plan.RightJoin || kind == plan.FullJoin || kind == plan.RightSemiJoin || kind == plan.RightAntiJoin
}

// distributeBuild runs a build side's stage, and broadcasts it if that is sure to be best. Otherwise the rows stay where they
// are until the probe side's size is known too.
func (r *Runner) distributeBuild(n *plan.Join, x *exchange, output func(insert func(*memory.Batch) error) error) error {
	x.onFirst = false
	if err := r.keep(x, 0, output); err != nil {
		return err
	}
	rows := x.rows.all()
	x.rows = single(x.turn, rows)
	pool := r.Device.Pool()
	key, probed, err := r.probedRange(n)
	if err != nil {
		return err
	}
	sizes, err := r.tell(rows.Count(), rows.Bytes(), Granted(pool, pool.Room()), probed.Lo.Int64(), probed.Hi.Int64())
	if err != nil {
		return err
	}
	count, bytes, room := sizes.sum(0), sizes.sum(1), sizes.least(2)
	if marksBuild(n.Kind) {
		room /= 4 // the ranks cannot divide it each in its own way, so it must surely fit
	}
	fits := allowance{x.demand, room}.fits(count, bytes)
	var ranges []wide.Range
	for _, told := range sizes {
		ranges = append(ranges, wide.Between(told[3], told[4]))
	}
	byRange := key >= 0 && fits && (bytes > smallBytes/4 || r.env.Squeeze) && littleOverlap(ranges)
	if byRange && marksBuild(n.Kind) { // every build row must then be on exactly one rank
		ranges = tiled(ranges)
	}
	if x.byRange = byRange && ranges != nil; x.byRange {
		r.env.Note("build side: to the ranks that have its keys")
		own, err := r.sendByRange(x, rows, x.keys[key], ranges)
		if err == nil {
			x.rows = single(x.turn, own)
		}
		return err
	}
	// The keys of a filter would go to every rank anyway.
	cheap := bytes <= smallBytes || len(r.filtered[n]) > 0 || len(n.Keys) == 0 ||
		float64(bytes)*float64(r.peers.others) <= 4*float64(n.LeftRows)*float64(len(ProbeColumns(x.stage, n)))
	if fits && cheap && !r.env.Squeeze {
		r.env.Note("broadcast: %d rows, %s", count, memory.FormatBytes(bytes))
		everyones, err := r.bring(x.name, x.turn, rows, everyRank)
		if err == nil {
			x.rows, x.undivided = single(x.turn, everyones), marksBuild(n.Kind)
		}
		return err
	}

	s := &scattered{rows: count, room: room, fits: fits, sets: map[int]*keySet{}}
	r.peers.scattered[n] = s
	for _, i := range r.filtered[n] {
		if _, made := s.sets[i]; !made && count > 0 && count*16 <= room {
			if s.sets[i], err = r.setOfAll(n, i, rows.Share(0), room); err != nil {
				return err
			}
		}
	}
	delete(r.filtered, n) // a set of one rank's keys would drop rows that match on another
	return nil
}

// setOfAll drains rows, and makes the set of one key's values on all ranks.
func (r *Runner) setOfAll(n *plan.Join, i int, rows *table.Rows, room int64) (*keySet, error) {
	defer rows.Release()
	key, cols := n.Keys[i].Right, n.Right.Columns()
	at := position(cols, key.Column)
	keys, err := r.trade(buildReservation, r.now(), nil, func(s *table.Shuffle) error {
		return r.lend(rows, func(b *memory.Batch) error {
			return r.sendBatch(s, &memory.Batch{Rows: b.Rows, Columns: b.Columns[at : at+1]}, everyRank)
		})
	})
	if err != nil {
		return nil, err
	}
	return r.setOfRows(key, cols[at:at+1], keys, room/4)
}

// arrangeJoin brings the rows of a join's two sides together.
func (r *Runner) arrangeJoin(n *plan.Join) error {
	if s := r.peers.scattered[n]; s != nil {
		defer s.release()
		return r.meet(n, s)
	}
	if !marksBuild(n.Kind) || r.exchanges[n.Right.(*plan.StageInput).Stage.ID].byRange {
		return nil
	}
	b, err := r.buildOf(n)
	if err != nil {
		return err
	}
	b.shared = true
	return r.runAhead(r.peers.placed, n, func(next sink) error { return r.join(n, next) })
}

// runAhead stores rows of a join, which source sends.
func (r *Runner) runAhead(in map[plan.Node]placedRows, n *plan.Join, source producer) error {
	cols := r.usedAbove(n).among(n.Columns())
	rows, err := r.respool(probeReservation, r.now(), func(insert func(*memory.Batch) error) error {
		return source(into(cols, collection{name: probeReservation}, insert))
	})
	if err != nil {
		return err
	}
	if earlier, ok := in[n]; ok {
		earlier.rows.Append(rows.all())
	} else {
		in[n] = placedRows{rows.all(), cols}
	}
	return nil
}

// poolMarks is for a build side that every rank has probed with its own rows. Each rank takes a portion of the build
// rows, and learns which of those matched on any; use gets a flow over them, with the build row and that answer.
func (b *build) poolMarks(matched *memory.Buffer, use func(f *flow, row, found pipeline.Value) error) error {
	r := b.runner
	marks := &memory.Batch{Rows: b.batch.Rows, Columns: []*memory.Column{flagColumn(matched)}}
	rows, err := r.trade(buildReservation, r.now(), nil, func(s *table.Shuffle) error {
		for rank := range r.peers.count() {
			if err := s.InsertInto(r.ctx, rank, marks.Slice(r.peers.portion(rank, marks.Rows))); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer rows.Release()
	pooled, err := rows.Whole(r.ctx, buildReservation)
	if pooled == nil {
		return err
	}
	defer pooled.Release()
	first, count := r.peers.portion(r.peers.rank, marks.Rows)
	return r.with(count, func(f *flow) error {
		from := func(offset int64) pipeline.Value {
			return f.Arithmetic(pipeline.Add, f.Row(), f.Int(offset), pipeline.Blame{})
		}
		found := pipeline.False
		for rank := range int64(r.peers.count()) {
			found = f.Or(found, f.ReadFlag(pooled.Columns[0].Data, from(rank*count)))
		}
		return use(f, from(first), found)
	})
}
