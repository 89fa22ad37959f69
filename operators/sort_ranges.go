package operators

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle/table"
)

// byRanges shuffles rows into ranges of the order, and sorts those in turn. Every splitter is some row's key, and the rows
// that tie with it need no sorting, so each round makes progress whatever the keys are.
func (s sorter) byRanges(rows *table.Rows, turn memory.Turn, first bool) error {
	pieces := 0
	if first {
		pieces = 8 // fetching every piece would be a whole pass, and is worth that only once a few have misled
	}
	count := int64(s.fanOut(s.allowance, rows.Count(), rows.Bytes()) - 1)
	sample, err := s.sample(rows.Share(pieces), 32*count)
	if err != nil {
		return err
	}
	splitters, err := s.splitters(sample, count)
	if err != nil {
		return err
	}
	parts, err := s.route(s.name, rows, turn, s.newHashing(2*int(splitters.Rows)+1), s.router(splitters, true))
	if splitters.Release(); err != nil {
		return err
	}
	defer parts.release()
	runs := parts.runs(s.allowance)
	s.env.Note("sort: %d ranges", len(runs))
	for _, g := range runs {
		if g.to == g.from+1 && g.from%2 == 1 {
			err = s.feedAll(parts.take(g), s.cols, s.next)
		} else {
			err = s.rows(parts.take(g), parts.turnOf(g), false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// router routes as table.Ranges does, by the sort's keys.
func (s sorter) router(splitters *memory.Batch, ties bool) table.Router {
	ranges := table.Ranges{Splitters: splitters, Ties: ties}
	for i, k := range s.node.Keys {
		ranges.Order = append(ranges.Order, table.Order{Column: i, Desc: k.Desc, NullsFirst: k.NullsFirst})
	}
	byKeys := s.ByRange(ranges)
	return func(ctx context.Context, b *memory.Batch) (c *memory.Column, err error) {
		err = s.over(b, s.cols, func(f *flow) error {
			keys, err := f.whole(s.name, s.keysIn(f)...)
			if err == nil {
				defer keys.Release()
				c, err = byKeys(ctx, keys)
			}
			return err
		})
		return c, err
	}
}

// spaced is a row number for each of the flow's rows, evenly spread over so many.
func (f *flow) spaced(among int64) pipeline.Value {
	var safe pipeline.Blame
	scaled := f.Arithmetic(pipeline.Mul, f.Arithmetic(pipeline.Add, f.Row(), f.Int(1), safe), f.Int(among), safe)
	return f.Arithmetic(pipeline.Div, scaled, f.Int(f.rows+1), safe)
}

// sample drains rows, and gives the keys of about so many, spread over the pieces. It is nil if there are none. If the keys are
// long it gives fewer, since the splitters hold on to them while all the rows are routed.
func (s sorter) sample(rows *table.Rows, count int64) (_ *memory.Batch, err error) {
	var samples []*memory.Batch
	pieces := int64(max(rows.Pieces(), 1))
	each, share := count/pieces+1, s.BlockBytes()/pieces
	var credit int64 // the bytes that the pieces so far have left unused
	err = rows.Drain(s.ctx, func(b *memory.Batch) error {
		defer b.Release()
		if credit += share; credit < 0 {
			return nil
		}
		affordable := credit/(table.Bytes(b)/b.Rows+1) + 1
		return s.with(min(each, b.Rows, affordable), func(f *flow) error {
			f.bind(s.cols, b, f.spaced(b.Rows))
			return f.sealed(s.name, s.keysIn(f), func(keys *memory.Batch) {
				samples, credit = append(samples, keys), credit-table.Bytes(keys)
			})
		})
	})
	if err != nil {
		memory.ReleaseAll(samples)
		return nil, err
	}
	return s.Concat(s.ctx, s.name, samples)
}

// splitters takes a sample, and gives at most so many of its keys that cut it evenly, in order.
func (s sorter) splitters(sample *memory.Batch, count int64) (out *memory.Batch, err error) {
	defer sample.Release()
	keysAt := func(f *flow, row pipeline.Value) (keys []datum) {
		for _, c := range sample.Columns {
			keys = append(keys, f.read(c, row))
		}
		return keys
	}
	var order *memory.Column
	err = s.with(sample.Rows, func(f *flow) (err error) {
		order, err = f.sortedRows(keysAt(f, f.Row()), s.node.Keys, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer order.Release()
	err = s.with(min(count, sample.Rows), func(f *flow) (err error) {
		out, err = f.whole(s.name, keysAt(f, f.Read(order, f.spaced(sample.Rows)))...)
		return err
	})
	return out, err
}

// sealed hands keep, which owns them, batches of out that hold on to nothing else.
func (f *flow) sealed(name string, out []datum, keep func(*memory.Batch)) error {
	batch, err := f.whole(name, out...)
	if err != nil {
		return err
	}
	defer batch.Release()
	r := f.runner
	return r.Seal(r.ctx, name, batch, r.BlockBytes(), func(*memory.Column) bool { return false }, func(b *memory.Batch) error {
		keep(b)
		return nil
	})
}
