package operators

import (
	"errors"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

const (
	buildReservation = "join build"
	probeReservation = "join probe"
)

// build is a join's build side. Devices index one Int a row: the keys packed if they are small integers, and otherwise
// their hash, in which case the probe compares the keys themselves. Its index and sets are made when first wanted.
type build struct {
	runner *Runner
	join   *plan.Join
	stats  *JoinStats      // nil until the join runs
	sets   map[int]*keySet // by the join key's position, or wholeKey

	// parts, if set, is the rows, which do not fit the allowance. The fields below are then unset.
	parts     *split
	allowance allowance
	// need and granted are for the statistics: what all the rows ask for, and the allowance before any filter took from it.
	need, granted int64

	batch   *memory.Batch  // nil if there are no rows; a column is nil once nothing needs it
	key     *memory.Column // nil if there are no rows or no keys, and once the index stands for it
	packing packing        // nil if key is a hash
	dense   bool           // whether a bitmap can say exactly which keys there are
	leeway  int64          // the bytes up to which its index and sets may be larger than they must, for speed
	index   *pipeline.Index
	probed  bool
	// reach, if the rows are sorted for the join's Bounds, is what a probe searches: a column for each bound, and then any key.
	reach *memory.Batch
	// shared says that every rank has these rows, and probes them with its own.
	shared bool
	// matched, if set, adds steps for the probe rows that have a match.
	matched func(*flow)
}

// buildOf is j's build side, whose stage has finished.
func (r *Runner) buildOf(j *plan.Join) (*build, error) {
	if b := r.builds[j]; b != nil {
		return b, nil
	}
	x, err := r.receive(j.Right)
	if err != nil {
		return nil, err
	}
	rows, bytes := x.rows.size()
	b := &build{runner: r, join: j, sets: map[int]*keySet{}, parts: x.rows, allowance: r.grant(x.demand, rows, bytes)}
	b.need, b.granted = x.of(rows, bytes), b.allowance.bytes
	if r.builds[j] = b; !b.allowance.fits(rows, bytes) && !x.undivided {
		return b, nil
	}
	all := x.rows.all()
	b.parts = single(x.turn, all)
	if _, err = r.hold(&b.allowance, all, x.turn, b.load); errors.Is(err, errTooLarge) {
		if x.undivided {
			return nil, fault.New(fault.Resource, "%w: a join's build side of %s no longer fits this rank; raise %s",
				memory.ErrNoRoom, memory.FormatBytes(bytes), r.Device.Pool().Tier().Flag())
		}
		return b, nil
	}
	b.parts = nil
	return b, err
}

// load takes the build rows, which may be nil, unless it fails. A large index is built at once, while it is not too late
// to divide them.
func (b *build) load(batch *memory.Batch) error {
	b.batch = batch
	err := b.computeKey()
	if err == nil && b.sorts() {
		err = b.sort()
	} else if err == nil && !b.bySet() && rowsOf(batch)*8 > b.leeway {
		err = b.makeIndex()
	}
	if err != nil {
		b.key.Release()
		b.batch, b.key = nil, nil
	}
	return err
}

// bySet reports whether a bitmap of the keys is all that the join needs.
func (b *build) bySet() bool {
	kind := b.join.Kind
	return b.dense && b.join.Cond == nil && (kind == plan.SemiJoin || kind == plan.AntiJoin || kind == plan.MarkJoin)
}

// newPart is the build side of some of a join's rows, which load gives it.
func (r *Runner) newPart(j *plan.Join, stats *JoinStats) *build {
	return &build{runner: r, join: j, sets: map[int]*keySet{}, stats: stats}
}

func (b *build) empty() bool { return b.batch == nil && b.parts == nil }

func (b *build) computeKey() (err error) {
	j := b.join
	if b.batch == nil || len(j.Keys) == 0 {
		return nil
	}
	b.key, err = b.compute(b.batch, func(f *flow) datum {
		keys := make([]datum, len(j.Keys))
		for i, k := range j.Keys {
			keys[i] = f.value(k.Right, pipeline.True)
		}
		b.packing = f.planPacking(keys, func(i int) bool { return j.Keys[i].NullsEqual && keys[i].valid != pipeline.True })
		return b.combine(f, keys)
	})
	if b.leeway = b.runner.leeway(); err == nil && b.packing != nil {
		b.dense = b.planSet().Exact
	}
	return err
}

func (r *Runner) dropBuild(j *plan.Join) {
	r.builds[j].release()
	delete(r.builds, j)
}

func (b *build) release() {
	var held []*memory.Buffer
	for _, s := range b.sets {
		if s != nil && s.KeySet != nil {
			held = append(held, s.Bits)
			defer s.Release()
		}
	}
	b.count(held)
	b.index.Release()
	b.reach.Release()
	b.key.Release()
	b.batch.Release()
	b.parts.release()
}

// compute makes a column with a value for each of a batch of build rows.
func (b *build) compute(batch *memory.Batch, lower func(*flow) datum) (c *memory.Column, err error) {
	err = b.runner.over(batch, b.join.Right.Columns(), func(f *flow) error {
		batch, err := f.whole(buildReservation, lower(f))
		if err == nil {
			c = batch.Columns[0]
		}
		return err
	})
	return c, err
}

// combine makes one Int of either side's keys. It is NULL for a row that can match nothing.
func (b *build) combine(f *flow, keys []datum) datum {
	if b.packing != nil {
		v, ok := b.packing.pack(f, keys)
		return datum{v: v, valid: ok}
	}
	values, valid := make([]pipeline.Value, len(keys)), pipeline.True
	for i, k := range keys {
		if values[i] = f.Ordinal(k.v); !b.join.Keys[i].NullsEqual {
			valid = f.And(valid, k.valid)
			continue
		}
		// The two sides' fillers may differ, so NULL hashes as zero.
		zero := f.Filler(values[i])
		if f.Class(zero) <= functions.Wide {
			zero = f.Int(0)
		}
		values[i] = f.Select(k.valid, values[i], zero)
	}
	return datum{v: f.Hash(values...), valid: valid}
}

// probeKey is combine of the probe side's keys.
func (b *build) probeKey(f *flow) datum {
	if b.batch == nil || len(b.join.Keys) == 0 {
		return datum{v: f.Int(0), valid: pipeline.True}
	}
	keys := make([]datum, len(b.join.Keys))
	for i, k := range b.join.Keys {
		keys[i] = f.value(k.Left, pipeline.True)
	}
	return b.combine(f, keys)
}

// residual is what a pair of rows must still satisfy once the index has brought them together.
func (b *build) residual() []*plan.Expr {
	var conds []*plan.Expr
	if b.packing == nil {
		for _, k := range b.join.Keys {
			op := plan.OpEq
			if k.NullsEqual {
				op = plan.OpSame
			}
			conds = append(conds, plan.Call(op, plan.Of(plan.Bool), k.Left, k.Right))
		}
	}
	return append(conds, plan.Conjuncts(b.join.Cond)...)
}

// leeway is so small a part of the room that nothing else will miss it.
func (r *Runner) leeway() int64 { return r.Device.Pool().Room() / 256 }

func (b *build) planIndex() (*pipeline.Index, error) {
	if b.reach != nil {
		return &pipeline.Index{Layout: pipeline.AllRows, Rows: b.reach.Rows, Spans: true}, nil
	}
	x, err := pipeline.PlanIndex(b.key, rowsOf(b.batch))
	if err == nil {
		x.Loosen(b.leeway)
	}
	return x, err
}

func (b *build) makeIndex() error {
	r := b.runner
	x, err := b.planIndex()
	if err != nil {
		return err
	}
	if s := b.sets[wholeKey]; x.Layout == pipeline.Ranked && s != nil && s.Exact {
		x.Bits = s.Bits.Retain()
	}
	if x.Layout > pipeline.Identity {
		if err := r.Device.Index(r.ctx, x, b.key); err != nil {
			x.Release()
			return err
		}
	}
	b.index = x
	return nil
}

// indexed is the index, for a probe.
func (b *build) indexed() (*pipeline.Index, error) {
	if b.probed {
		return b.index, nil
	}
	if b.index == nil {
		if err := b.makeIndex(); err != nil {
			return nil, err
		}
	}
	if b.probed = true; b.runner.builds[b.join] == b {
		layout := b.index.Layout.String()
		if b.index.Spans {
			layout = "sorted"
		}
		b.runner.env.Note("%s join: %s index", b.join.Kind, layout)
	}
	if b.batch == nil {
		return b.index, nil
	}
	return b.index, b.trim()
}

// trimRows is the size from which a build side is worth searching for columns that it no longer needs.
const trimRows = 1 << 12

// trim lets go of the keys once the index stands for them, and of any other column that no row will be asked for.
func (b *build) trim() error {
	r, n := b.runner, b.join
	if b.index.Rows < trimRows && !r.env.Squeeze {
		return nil
	}
	if r.builds[n] == b {
		if err := b.prepareFilters(); err != nil {
			return err
		}
	}
	used := r.usedAbove(n)
	if used == nil { // a block of a join stands in for it under another kind
		return nil
	}
	used.addExprs(b.residual()...)
	for i, c := range n.Right.Columns() {
		if !used[c.ID] {
			b.batch.Columns[i].Release()
			b.batch.Columns[i] = nil
		}
	}
	b.key.Release()
	b.key = nil
	return nil
}
