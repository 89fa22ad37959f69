package operators

import (
	"errors"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle/table"
)

// errTooLarge says that rows which should have fitted did not. They are back where they were, and their allowance has been
// cut so that they no longer seem to.
var errTooLarge = errors.New("the rows must be divided")

// leastSpan is the number of rows below which memory that runs out is not their fault.
const leastSpan = 16

// hold drains rows into one batch, which is nil if there are none, and lends it to prepare. An allowance rests on estimates,
// and free memory may lie in pieces, so either step may find no room: the error is then errTooLarge.
func (r *Runner) hold(a *allowance, rows *table.Rows, turn memory.Turn, prepare func(*memory.Batch) error) (*memory.Batch, error) {
	count, bytes := rows.Count(), rows.Bytes()
	batch, err := rows.Whole(r.ctx, a.name)
	if err == nil {
		if err = prepare(batch); err == nil {
			return batch, nil
		}
	}
	if !errors.Is(err, memory.ErrNoRoom) || count < leastSpan || batch == nil && rows.Pieces() == 0 {
		batch.Release()
		rows.Release() // which Whole keeps if it finds no room
		return nil, err
	}
	if a.bytes = a.of(count, bytes)/3 + 1; batch == nil {
		return nil, errTooLarge
	}
	back, err := r.respool(a.name, turn, func(insert func(*memory.Batch) error) error { return insert(batch) })
	if err != nil {
		return nil, err
	}
	rows.Append(back.all())
	return nil, errTooLarge
}

// respool is the rows that source inserts, in one partition.
func (r *Runner) respool(name string, turn memory.Turn, source func(insert func(*memory.Batch) error) error) (*split, error) {
	s, err := r.newSpool(demand{name: name}, turn)
	if err != nil {
		return nil, err
	}
	return s.fill(source)
}
