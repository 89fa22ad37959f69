package cpu

import (
	"cmp"
	"context"
	"sync"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// roomForStrings is the share of the budget for each row in flight through a program that makes strings. Their lengths are
// not known beforehand, so many threads in a small budget take shorter vectors.
const roomForStrings = 32 << 10

// mostCells bounds the vectors of one worker, which lie outside the budget. A very long program takes shorter ones.
const mostCells = 2 << 20

// job is one run of a program.
type job struct {
	*Device
	caller, ctx context.Context
	// stop ends the other workers' morsels when one fails.
	stop        context.CancelCauseFunc
	p           *pipeline.Program
	reservation memory.Reservation
	size        int // rows in a vector
	morselRows  int64
	morsels     int
	// align, if set, moves the row at which a morsel starts.
	align   func(row int64) int64
	workers []*worker // each nil until it gets a morsel
	// delivering is held while a batch is with the consumer.
	delivering sync.RWMutex
}

func (d *Device) newJob(ctx context.Context, p *pipeline.Program) *job {
	j := &job{Device: d, caller: ctx, p: p, reservation: d.Pool().Reserve(p.Name)}
	j.ctx, j.stop = context.WithCancelCause(ctx)
	rows, vector := max(p.End-p.Begin, 0), int64(d.vectorRows)
	least, busiest := leastVectors*vector, rows
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Op == pipeline.Candidate && !s.Index.Unique {
			busiest = max(busiest, p.MostRows(), s.Index.Rows)
			if s.Index.Layout == pipeline.AllRows { // a few source rows are much work
				least = max(least/max(s.Index.Rows, 1), 1)
			} else if s.Index.Rows > rows { // and so they may be if their chains are long
				least = max(least*rows/s.Index.Rows, 1)
			}
		}
	}
	j.size = int(max(min(vector, busiest, max(mostCells/int64(len(p.Steps)), 16)), 1))
	if p.Allocates() {
		j.size = int(min(int64(j.size), max(d.Pool().Room()/int64(d.threads)/roomForStrings, 8)))
	}
	if j.morselRows = min(max(rows/int64(8*d.threads), least), mostVectors*vector); j.morselRows > vector {
		j.morselRows -= j.morselRows % vector
	}
	j.morsels = int(ceilDiv(rows, j.morselRows))
	j.workers = make([]*worker, max(min(d.threads, j.morsels), 1))
	return j
}

// close frees the workers' memory. It may be called twice.
func (j *job) close() {
	j.stop(nil)
	for _, w := range j.workers {
		if w != nil {
			w.scratch.release()
			w.kept.release()
		}
	}
	j.workers = nil
}

// worker is one goroutine's compiled copy of the program.
type worker struct {
	*job
	id        int
	root      *level
	constants map[pipeline.Value]*vector
	morsel    int
	base      int64 // the source row at the start of the root's vector
	scanned   int64 // source rows so far, with that vector
	// scratch holds kernels' new strings while their rows are in flight, and kept those that reach the sink.
	scratch, kept arena
	// endMorsel, if the sink sets it, is called after each morsel.
	endMorsel func()
	err       error
}

func (w *worker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// going is false once the worker has failed or the job has been cancelled.
func (w *worker) going() bool {
	w.fail(w.ctx.Err())
	return w.err == nil
}

// scan takes every source row through the steps. sink adds its loops to each worker's last level.
func (j *job) scan(sink func(last *level)) error {
	err := parallel.For(j.ctx, len(j.workers), j.morsels, func(id, morsel int) (err error) {
		defer func() { err = j.blame(err) }()
		defer fault.Recover(&err)
		if j.workers[id] == nil {
			sink(j.newWorker(id).compile())
		}
		return j.workers[id].take(morsel)
	})
	return j.blame(err)
}

// blame stops the job if err is set, and returns the error that stopped it first.
func (j *job) blame(err error) error {
	if err == nil {
		return nil
	}
	j.stop(err)
	return cmp.Or(j.caller.Err(), context.Cause(j.ctx))
}

func (j *job) newWorker(id int) *worker {
	w := &worker{job: j, id: id, constants: map[pipeline.Value]*vector{}}
	w.scratch = arena{reservation: j.reservation, job: j}
	w.kept = w.scratch
	w.root = &level{worker: w, whole: true, values: map[pipeline.Value]*vector{}}
	j.workers[id] = w
	return w
}

// morselStart is the first source row of a morsel, or the end for the one after the last.
func (j *job) morselStart(morsel int) int64 {
	if morsel == j.morsels {
		return j.p.End
	}
	row := j.p.Begin + int64(morsel)*j.morselRows
	if j.align != nil && morsel > 0 {
		return j.align(row)
	}
	return row
}

func (w *worker) take(morsel int) error {
	w.morsel, w.base = morsel, w.morselStart(morsel)
	for end := w.morselStart(morsel + 1); w.base < end && w.going(); {
		n := min(end-w.base, int64(w.size))
		w.scanned += n
		w.root.runAndForget(int(n))
		w.base += n
	}
	if w.err == nil && w.endMorsel != nil {
		w.endMorsel()
	}
	return w.err
}

// compile adds the loops for the steps that shape rows or can fail, and so must run where they stand. The others wait
// until something asks for their value. It returns the level that reaches the sink.
func (w *worker) compile() *level {
	l := w.root
	var conditions []pipeline.Value
	for i := range w.p.Steps {
		s, v := &w.p.Steps[i], pipeline.Value(i)
		if s.Op == pipeline.Keep {
			conditions = append(conditions, s.Args[0])
			continue
		}
		if !s.Shapes() && s.Op != pipeline.Candidate && s.Fault == "" {
			continue
		}
		l, conditions = l.keep(conditions), nil
		switch s.Op {
		case pipeline.Candidate:
			l = l.openProbe(v)
		case pipeline.Join:
			l = l.closeProbe(v)
		case pipeline.Fail:
			l.failWhere(s)
		case pipeline.Mark:
			l.mark(s)
		default:
			l.value(v)
		}
	}
	return l.keep(conditions)
}
