package output

import (
	"bufio"
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/parallel"
)

// sliceRows is the fewest rows that are worth a thread.
const sliceRows = 1024

// text is a format whose rows are spelled each on its own, and so in parallel.
type text struct {
	ctx        context.Context
	w          *bufio.Writer
	head, tail []byte // until they are written
	// lead is how many bytes each row starts with that only part it from the row before. They are left out of the first.
	lead       int
	appendRows func(dst []byte, record arrow.RecordBatch) []byte // called concurrently
	rooms      [][]byte                                          // one for each thread
}

func (t *text) write(record arrow.RecordBatch) error {
	rows := record.NumRows()
	if rows == 0 {
		return nil
	}
	n := max(1, min(int64(len(t.rooms)), rows/sliceRows))
	err := parallel.For(t.ctx, int(n), int(n), func(_, i int) error {
		slice := record.NewSlice(rows*int64(i)/n, rows*int64(i+1)/n)
		defer slice.Release()
		t.rooms[i] = t.appendRows(t.rooms[i][:0], slice)
		return nil
	})
	if err != nil {
		return err
	}
	_, err = t.w.Write(t.head)
	for _, room := range t.rooms[:n] {
		_, err = t.w.Write(room[t.lead:]) // w keeps the first error
		t.head, t.lead = nil, 0
	}
	return err
}

func (t *text) finish() error {
	_, err := t.w.Write(append(t.head, t.tail...))
	return err
}
