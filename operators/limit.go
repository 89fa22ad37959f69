package operators

import (
	"errors"
	"math"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// limit counts rows in their order, and stops its source once it has enough.
func (r *Runner) limit(n *plan.Limit, next sink) error {
	skip, left := n.Offset, n.Count
	if left == 0 {
		return nil
	}
	wants := skip + left
	if left < 0 || wants < 0 {
		left, wants = math.MaxInt64, 0
	}
	enough := errors.New("the limit is reached") // a new one, since limits nest
	cols := n.Input.Columns()
	take := func(batch *memory.Batch) error {
		defer batch.Release()
		from := min(skip, batch.Rows)
		rows := min(batch.Rows-from, left)
		skip, left = skip-from, left-rows
		piece := batch.Slice(from, rows)
		defer piece.Release()
		if err := r.feed(piece, cols, next); err != nil || left > 0 {
			return err
		}
		return enough
	}
	err := r.produce(n.Input, sink{wants: wants, take: func(f *flow) error {
		return f.collect(f.all(cols), collection{name: "limit", ordered: true, piece: streamRows}, take)
	}})
	if errors.Is(err, enough) {
		return nil
	}
	return err
}
