package mixed

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// hostProbe is a probe with a call in its condition, for some rows that have reached it.
type hostProbe struct {
	*run
	open, join int
	numbers    *memory.Batch
	// pairs has room for rows of numbers and their build rows. So many are waiting for the steps after the probe.
	pairs   *memory.Batch
	waiting int64
	// next is the first row of numbers that has no pair yet.
	next int64
}

func (r *run) aroundProbe(open int) error {
	join := open + slices.IndexFunc(r.p.Steps[open:], func(s pipeline.Step) bool { return s.Op == pipeline.Join })
	head, values := upTo(r.p, open)
	return r.lead(head.collect(0, values, keepsOrder(r.p)), func(numbers *memory.Batch) error {
		h := &hostProbe{run: r, open: open, join: join, numbers: numbers, pairs: &memory.Batch{Rows: min(max(numbers.Rows, 1<<16), r.pieceRows())}}
		defer h.pairs.Release()
		for _, bounds := range []wide.Range{wide.Between(0, numbers.Rows-1), r.p.Steps[join].Range} {
			c, err := memory.NewColumn(r.Host.Pool().Reserve(reservation), memory.I64, h.pairs.Rows)
			if err != nil {
				return err
			}
			c.Range, h.pairs.Columns = bounds, append(h.pairs.Columns, c)
		}
		if err := r.Run(r.ctx, h.matches(), h.take); err != nil {
			return err
		}
		if err := h.passUnmatched(numbers.Rows); err != nil {
			return err
		}
		return h.flush()
	})
}

// matches is the program that gives each row, in order, with each build row that it matches. The condition follows the
// probe there, where a program can be cut.
func (h *hostProbe) matches() *pipeline.Program {
	d, join := newDraft(h.p), h.p.Steps[h.join]
	row := d.row(0, h.numbers.Rows)
	d.resume(h.open, h.numbers.Columns, pipeline.True)
	d.take(h.open, h.open+1)
	cond := join.Args[1]
	join.Mode, join.Args, join.Range = pipeline.EachMatch, []pipeline.Value{d.moved[h.open], pipeline.True}, h.p.Steps[h.open].Range
	d.moved[h.open] = d.add(join)
	d.take(h.open+1, h.join)
	d.add(pipeline.Step{Op: pipeline.Keep, Args: []pipeline.Value{d.moved[cond]}})
	return d.collect(h.numbers.Rows, []pipeline.Value{row, d.moved[h.open]}, true)
}

// take turns a batch of matches, which it releases, into the pairs that the join's mode gives.
func (h *hostProbe) take(matches *memory.Batch) error {
	defer matches.Release()
	for offset := int64(0); offset < matches.Rows; offset += h.pairs.Rows {
		piece := matches.Slice(offset, min(h.pairs.Rows, matches.Rows-offset))
		found, err := move(h.ctx, h.Card, h.Host, piece)
		if piece.Release(); err != nil {
			return err
		}
		for i := int64(0); i < found.Rows && err == nil; i++ {
			row := found.Columns[0].Int(i).Int64()
			if row < h.next && h.p.Steps[h.join].Mode == pipeline.AnyMatch {
				continue
			}
			if err = h.passUnmatched(row); err == nil {
				err = h.pass(row, found.Columns[1].Int(i).Int64())
			}
		}
		if found.Release(); err != nil {
			return err
		}
	}
	return nil
}

// passUnmatched deals with the rows before end that have no pair.
func (h *hostProbe) passUnmatched(end int64) (err error) {
	for h.next < end && err == nil && h.p.Steps[h.join].Mode != pipeline.EachMatch {
		err = h.pass(h.next, -1)
	}
	return err
}

func (h *hostProbe) pass(row, build int64) error {
	memory.View[int64](h.pairs.Columns[0].Data)[h.waiting] = row
	memory.View[int64](h.pairs.Columns[1].Data)[h.waiting] = build
	if h.next, h.waiting = row+1, h.waiting+1; h.waiting < h.pairs.Rows {
		return nil
	}
	return h.flush()
}

// flush runs the steps after the probe for the pairs that are waiting.
func (h *hostProbe) flush() error {
	waiting := &memory.Batch{Rows: h.waiting, Columns: h.pairs.Columns}
	h.waiting = 0
	return h.slices(waiting, func(_ int64, piece *memory.Batch) error {
		pairs, err := move(h.ctx, h.Host, h.Card, piece)
		if err != nil {
			return err
		}
		defer pairs.Release()
		d := newDraft(h.p)
		d.resume(h.open, h.numbers.Columns, d.read(pairs.Columns[0], functions.Int, pipeline.True))
		d.moved[h.join] = d.read(pairs.Columns[1], functions.Int, pipeline.True)
		return h.Run(h.ctx, d.finish(h.join, pairs.Rows), h.emit)
	})
}
