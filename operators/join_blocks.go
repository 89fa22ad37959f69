package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// inBlocks joins build rows that no hash divides, a block at a time. Every probe row meets every block, and carries a flag
// that says whether it has matched in any.
func (j splitJoin) inBlocks(rows *table.Rows, turn memory.Turn, side probeSide) error {
	j.stats.use(InBlocks)
	probes, err := j.respool(probeReservation, turn, func(insert func(*memory.Batch) error) error {
		return side.send(into(j.cols, collection{name: probeReservation}, func(b *memory.Batch) error {
			flags, err := memory.Filled(j.Device, probeReservation, b.Rows, 0)
			if err != nil {
				b.Release()
				return err
			}
			b.Columns = append(b.Columns, flagColumn(flags))
			return insert(b)
		}))
	})
	if err != nil {
		return err
	}
	defer func() { probes.release() }()

	// Within a block, the join gives only the rows that the other blocks cannot change.
	block, pairs := *j.node, j.next
	switch block.Kind {
	case plan.LeftJoin:
		block.Kind = plan.InnerJoin
	case plan.FullJoin:
		block.Kind = plan.RightJoin
	case plan.SemiJoin, plan.AntiJoin, plan.MarkJoin:
		block.Kind, pairs = plan.SemiJoin, discard
	}
	needsFlags := block.Kind != j.node.Kind || block.Kind == plan.SemiJoin
	err = j.bunches(j.allowance, rows, func(bunch *memory.Batch) error {
		b, own := j.newPart(&block, j.stats), bunch.Slice(0, bunch.Rows)
		if err := b.load(own); err != nil {
			own.Release()
			return err
		}
		defer b.release()
		if !needsFlags {
			return b.run(j.stored(probes.all()).send, pairs)
		}
		b.matched = func(f *flow) { f.Mark(flagsOf(f).Data, f.Row()) }
		return b.run(func(s sink) error {
			flagged, err := j.respool(probeReservation, turn, func(insert func(*memory.Batch) error) error {
				return probes.all().Drain(j.ctx, func(batch *memory.Batch) error {
					if err := j.feed(batch, j.cols, s); err != nil {
						batch.Release()
						return err
					}
					return insert(batch)
				})
			})
			probes = flagged
			return err
		}, pairs)
	})
	if err != nil || !needsFlags {
		return err
	}
	return j.feedAll(probes.all(), j.cols, j.next.after(func(f *flow) error {
		switch found := f.ReadFlag(flagsOf(f).Data, f.Row()); j.node.Kind {
		case plan.SemiJoin:
			f.Keep(found)
		case plan.MarkJoin:
			f.columns[j.node.Mark.ID] = func() datum { return datum{v: found, valid: pipeline.True} }
		default:
			f.Keep(f.Not(found))
			f.bind(j.node.Right.Columns(), nil, f.Row())
		}
		return nil
	}))
}

func flagsOf(f *flow) *memory.Column { return f.source.Columns[len(f.source.Columns)-1] }
