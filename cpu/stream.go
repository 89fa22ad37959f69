package cpu

import (
	"errors"
	"sync"

	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

const (
	// mostBatchBytes is the output at which a batch is emitted, if the budget is ample.
	mostBatchBytes = 64 << 20
	// blockVectors is the size of the blocks that workers fill.
	blockVectors = 32
)

// stream runs a Collect whose output has an unknown size. Workers write pieces, and the caller's goroutine joins them
// into batches. These are always in source order, which costs little and keeps the locality of sorted keys.
func (j *job) stream(emit func(*memory.Batch) error) error {
	fields, rowBytes := j.fields(j.p.Collect.Values), int64(0)
	for _, f := range fields {
		rowBytes += f.storage().Width()
	}
	rowBytes = max(rowBytes, 1)
	q := newQueue(j.ctx, max(min(j.Pool().Room()/8, mostBatchBytes), 1))
	size := int64(j.size)
	blockRows := max(min(q.limit/rowBytes/int64(4*len(j.workers)), blockVectors*size, j.p.MostRows()), size)

	writers := make([]writer, len(j.workers))
	var running sync.WaitGroup
	defer func() {
		j.stop(nil)
		running.Wait()
		q.release()
	}()
	running.Go(func() {
		err := j.scan(func(l *level) {
			writers[l.id] = writer{worker: l.worker, queue: q, fields: fields, rowBytes: rowBytes, blockRows: blockRows}
			writers[l.id].attach(l)
		})
		for i := range writers {
			writers[i].block.Release()
		}
		q.close(err)
	})
	for {
		pieces, err := q.take()
		if err != nil || len(pieces) == 0 {
			return err
		}
		if err := j.deliver(fields, pieces, emit); err != nil {
			return err
		}
	}
}

func (j *job) deliver(fields []field, pieces []piece, emit func(*memory.Batch) error) error {
	j.delivering.Lock()
	defer j.delivering.Unlock()
	batch, err := j.join(fields, pieces)
	if err != nil {
		return j.blame(err)
	}
	return emit(batch)
}

// patiently runs a worker's allocation. If that finds no room, the consumer may have taken it for the batch before, so it
// runs again once the consumer has finished with that.
func (j *job) patiently(allocate func() error) error {
	err := allocate()
	if errors.Is(err, memory.ErrNoRoom) {
		j.delivering.RLock()
		defer j.delivering.RUnlock()
		err = allocate()
	}
	return err
}

// join copies pieces, which it releases, into one batch.
func (j *job) join(fields []field, pieces []piece) (*memory.Batch, error) {
	defer releasePieces(pieces)
	starts := make([]int64, len(pieces)+1)
	for i, p := range pieces {
		starts[i+1] = starts[i] + p.rows.Rows
	}
	rows := starts[len(pieces)]
	batch, err := j.newBatch(fields, rows)
	if err != nil {
		return nil, err
	}
	err = parallel.For(j.ctx, min(j.threads, j.chunks(rows)), len(pieces), func(_, i int) error {
		for k, c := range batch.Columns {
			copy(c.Data.Bytes()[starts[i]*c.Storage.Width():], pieces[i].rows.Columns[k].Data.Bytes())
		}
		return nil
	})
	if err != nil {
		batch.Release()
		return nil, err
	}
	return j.settle(batch, fields)
}

// writer is one worker's end of a stream. It fills a block, which the pieces of several morsels may share.
type writer struct {
	*worker
	queue               *queue
	fields              []field
	rowBytes, blockRows int64

	block     *memory.Batch
	from, to  int64 // the block's rows that are written, but in no piece yet
	textBytes int64 // of their strings in the kept arena
}

func (w *writer) attach(l *level) {
	vectors := make([]*vector, len(w.fields))
	var transient []int
	for i, f := range w.fields {
		if vectors[i] = l.value(f.value); w.transient(f.value) {
			transient = append(transient, i)
		}
	}
	w.endMorsel = func() { w.cut(true) }
	l.add(func(n int) {
		if !w.makeRoom(int64(n)) {
			return
		}
		for i, v := range vectors {
			store(w.block.Columns[i], w.to, v, n)
		}
		for _, i := range transient {
			w.keep(memory.View[ref](w.block.Columns[i].Data)[w.to:][:n])
		}
		if w.to += int64(n); w.textBytes > w.queue.limit/int64(max(4, 2*len(w.workers))) {
			w.cut(false)
		}
	})
}

func (w *writer) makeRoom(rows int64) bool {
	if w.block != nil && w.to+rows <= w.block.Rows {
		return true
	}
	w.cut(false)
	w.block.Release()
	w.from, w.to = 0, 0
	w.fail(w.patiently(func() (err error) {
		w.block, err = w.newBatch(w.fields, w.blockRows)
		return err
	}))
	return w.err == nil
}

func (w *writer) keep(strings []ref) {
	for i := range strings {
		s, err := w.kept.clone(strings[i].str())
		if err != nil {
			w.fail(err)
			return
		}
		strings[i] = refOf(s)
		w.textBytes += int64(len(s))
	}
}

// cut sends the rows written so far to the queue.
func (w *writer) cut(endsMorsel bool) {
	var p piece
	if rows := w.to - w.from; rows > 0 {
		p = piece{rows: w.block.Slice(w.from, rows), text: w.kept.detach(), bytes: rows * w.rowBytes}
		for _, b := range p.text {
			p.bytes += b.Size()
		}
	}
	w.from, w.textBytes = w.to, 0
	w.fail(w.queue.put(w.morsel, p, endsMorsel))
}
