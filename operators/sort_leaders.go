package operators

import (
	"errors"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// ledRows is how many times its leaders some rows must be, for cutting them down to pay.
const ledRows = 8

// topOf is how many leaders are all that a reader wants of its rows, or 0.
func topOf(reader plan.Node) int64 {
	if n, ok := reader.(*plan.Sort); ok && len(n.Keys) > 0 {
		return max(n.Top, 0)
	}
	return 0
}

// leading stands before the insert of an exchange. If a LIMIT wants only the leaders of its rows, no others are kept of any batch
// but the first, which may be the only one. The sort is stable, so ties fall as they would have.
func (r *Runner) leading(x *exchange, insert func(*memory.Batch) error) func(*memory.Batch) error {
	top, first := topOf(x.reader), true
	if top == 0 {
		return insert
	}
	n := x.reader.(*plan.Sort)
	return func(b *memory.Batch) error {
		bytes := table.Bytes(b) // which is 0 if the batch only refers to a resident table
		if first || bytes == 0 {
			first = false
			return insert(b)
		}
		s := sorter{Runner: r, allowance: r.grant(x.demand, b.Rows, bytes), node: n, cols: n.Input.Columns()}
		most := b.Rows
		for !s.fits(most, bytes/b.Rows*most) {
			most = (most + 1) / 2
		}
		if most/ledRows < top {
			return insert(b)
		}
		defer b.Release()
		for at := int64(0); at < b.Rows; at += most {
			if err := s.lead(b.Slice(at, min(most, b.Rows-at)), insert); err != nil {
				return err
			}
		}
		return nil
	}
}

// lead takes a batch and inserts its leaders, or all of it if there is no room to find them.
func (s sorter) lead(b *memory.Batch, insert func(*memory.Batch) error) error {
	order, err := s.order(b)
	if errors.Is(err, memory.ErrNoRoom) {
		return insert(b)
	}
	defer b.Release()
	if err != nil {
		return err
	}
	return s.send(b, order, into(s.cols, collection{name: s.name, ordered: true}, insert))
}
