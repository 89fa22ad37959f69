package operators

import (
	"errors"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// splitJoin runs a join whose build side does not fit, a part of that side at a time.
type splitJoin struct {
	*Runner
	allowance
	node  *plan.Join
	cols  []plan.Column // of the probe side, that the join or anything after it reads
	stats *JoinStats
	next  sink
}

// probeSide is the rows that probe some partitions.
type probeSide struct {
	send producer
	// A pass over them reads near bytes in the device's own memory and brings it far bytes. Both are zero if they can be
	// sent only once.
	near, far int64
	// bytes estimates their size.
	bytes int64
}

// farCost is how many bytes of the device's own memory can be read in the time that one is fetched.
const farCost = 50

// revisits reports whether so many passes move fewer bytes than a shuffle, which writes the rows out and reads them back.
func (p probeSide) revisits(passes int, room int64) bool {
	pass := float64(p.near) + farCost*float64(p.far)
	return pass > 0 && float64(passes)*pass <= pass+4*float64(p.bytes)+2*farCost*float64(max(p.bytes-room, 0))
}

func (r *Runner) splitJoin(b *build, next sink) error {
	if err := b.prepareFilters(); err != nil {
		return err
	}
	n := b.join
	used := r.usedAbove(n)
	used.addNode(n)
	j := splitJoin{r, b.allowance, n, used.among(n.Left.Columns()), b.stats, next}
	side := probeSide{send: func(s sink) error { return r.produce(n.Left, s) }}
	if scan := scanUnder(n.Left); scan != nil && r.peers.scattered[n] == nil {
		if t, ok := scan.Table.(*catalog.Table); ok && t.Rows() > 0 {
			var made int64
			side.near, side.far, made = t.Bytes(scan.Fields, r.Device)
			kept := min(float64(n.LeftRows)/float64(t.Rows()), 1) * min(float64(len(j.cols))/float64(max(len(scan.Fields), 1)), 1)
			side.bytes = int64(kept * float64(made))
		}
	}
	if key, ok := clusteredProbe(n); ok && len(b.parts.parts) == 1 && r.peers.others == 0 {
		if stretches := j.stretches(b.parts.all()); stretches != nil {
			b.parts.all().Release()
			return j.byStretches(stretches, key, b.parts, side)
		}
	}
	return j.partitions(b.parts, side)
}

// scanUnder is the Scan that n only filters and projects, in the same way each time, or nil.
func scanUnder(n plan.Node) *plan.Scan {
	if givesRandom(n) {
		return nil
	}
	switch n := n.(type) {
	case *plan.Scan:
		return n
	case *plan.Filter:
		return scanUnder(n.Input)
	case *plan.Project:
		return scanUnder(n.Input)
	}
	return nil
}

// partitions joins the build rows s with the rows that may match them.
func (j splitJoin) partitions(s *split, side probeSide) error {
	runs := s.runs(j.allowance)
	var probes *split
	switch {
	case len(runs) == 1:
	case side.revisits(len(runs), j.Device.Pool().Room()-j.bytes-j.Device.Pool().Margin()):
		j.stats.use(Revisited)
	default:
		j.stats.use(Shuffled)
		var err error
		if probes, err = j.shuffleProbes(s, runs, side); err != nil {
			return err
		}
		defer probes.release()
	}
	for i, g := range runs {
		part := side
		if probes != nil {
			part = j.stored(probes.parts[i])
		} else if len(runs) > 1 {
			part = j.within(side, s.hashing, g)
		}
		if err := j.rows(s.take(g), s.turnOf(g), g.hot, part); err != nil {
			return err
		}
		if probes != nil {
			probes.parts[i].Release()
		}
	}
	return nil
}

// rows joins a run of build rows, and drains it.
func (j splitJoin) rows(rows *table.Rows, turn memory.Turn, hot bool, side probeSide) error {
	if j.holds(rows) {
		b := j.newPart(j.node, j.stats)
		if _, err := j.hold(&j.allowance, rows, turn, b.load); err == nil {
			defer b.release()
			return b.run(side.send, j.next)
		} else if !errors.Is(err, errTooLarge) {
			return err
		}
	}
	if hot || j.keys == nil {
		return j.inBlocks(rows, turn, side)
	}
	s, err := j.rehash(j.allowance, rows, turn)
	if err != nil {
		return err
	}
	defer s.release()
	return j.partitions(s, side)
}

// stored is a probe side that borrows rows.
func (j splitJoin) stored(rows *table.Rows) probeSide {
	return probeSide{far: rows.Bytes() + 1, bytes: rows.Bytes(), send: func(s sink) error { return j.feedAll(rows.Share(0), j.cols, s) }}
}

// within is those of side's rows that belong to a run of partitions.
func (j splitJoin) within(side probeSide, h table.Hashing, g run) probeSide {
	all := side.send
	side.bytes = side.bytes / int64(h.Partitions) * int64(g.to-g.from)
	side.send = func(s sink) error {
		return all(s.after(func(f *flow) error {
			var keys []table.Key
			for _, k := range j.node.Keys {
				d := f.value(k.Left, pipeline.True)
				keys = append(keys, table.Key{Value: d.v, Valid: d.valid})
			}
			f.Keep(f.InRange(h.Bucket(f.Builder, keys), wide.Between(int64(g.from), int64(g.to-1))))
			return nil
		}))
	}
	return side
}

// shuffleProbes gives the probe side a partition for each run of the build side's.
func (j splitJoin) shuffleProbes(like *split, runs []run, side probeSide) (*split, error) {
	rows := probeRowsOf(j.node, j.cols)
	starts := make([]int, len(runs))
	for i, g := range runs {
		starts[i] = g.from
	}
	router := j.ByHashRuns(like.hashing, starts, rows.keys)
	s, err := j.routedSpool(probeReservation, like.turn, table.Hashing{Partitions: len(runs)}, router)
	if err != nil {
		return nil, err
	}
	return s.fill(func(insert func(*memory.Batch) error) error { return side.send(rows.into(insert)) })
}

// probeRows is the form in which a probe side is stored: some of its columns, and then any keys that are computed.
type probeRows struct {
	cols     []plan.Column
	computed []*plan.Expr
	keys     []int // their positions
	estimate int64
}

func probeRowsOf(n *plan.Join, cols []plan.Column) probeRows {
	p := probeRows{cols: cols, estimate: n.LeftRows}
	for _, k := range n.Keys {
		if k.Left.Kind == plan.ExprColumn {
			p.keys = append(p.keys, position(cols, k.Left.Column))
		} else {
			p.keys, p.computed = append(p.keys, len(cols)+len(p.computed)), append(p.computed, k.Left)
		}
	}
	return p
}

func (p probeRows) into(insert func(*memory.Batch) error) sink {
	return sink{take: func(f *flow) error {
		out := slices.Clip(f.all(p.cols))
		for _, e := range p.computed {
			out = append(out, f.eval(e, pipeline.True))
		}
		return f.collect(out, collection{name: probeReservation, rows: p.estimate}, insert)
	}}
}
