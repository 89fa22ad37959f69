package catalog

import (
	"context"
	"slices"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Streamed batches start small, for the sake of LIMIT, and double up to a size that keeps every thread and a GPU busy.
const (
	firstBatchRows     = 1 << 17
	batchRowsPerThread = 1 << 19
	maxBatchRows       = 1 << 22
)

// streamer decodes the batches of one scan.
type streamer struct {
	*Table
	req     ScanRequest
	stats   []plan.Stats // of each of req.Fields
	workers int
	most    int64 // rows in a batch, unless one part has more
	meter   *meter
}

// stream decodes each batch while the consumer works on the one before.
func (t *Table) stream(ctx context.Context, req ScanRequest, out *emitter) error {
	parts := slices.DeleteFunc(slices.Clone(t.filled), func(part int) bool { return t.excluded(part, req.Bounds) })
	if len(parts) == 0 {
		return nil
	}
	s := t.newStreamer(req, parts)
	defer s.meter.finish()
	decoding, cancel := context.WithCancel(ctx)
	batches := make(chan *memory.Batch)
	var failure error
	go func() {
		defer close(batches)
		defer fault.Recover(&failure)
		failure = s.produce(decoding, parts, batches)
	}()
	defer func() {
		cancel()
		for b := range batches {
			b.Release()
		}
	}()
	for b := range batches {
		if err := out.send(ctx, b); err != nil {
			return err
		}
	}
	return failure
}

func (t *Table) newStreamer(req ScanRequest, parts []int) *streamer {
	s := &streamer{Table: t, req: req}
	var rows, rowBytes, widest int64
	for _, part := range parts {
		rows += t.parts[part]
	}
	for _, field := range req.Fields {
		bytes := t.rowBytes(field)
		s.stats, rowBytes, widest = append(s.stats, t.known(field)), rowBytes+bytes, max(widest, bytes)
	}
	s.workers, s.meter = t.workersFor(widest), t.newMeter(t.name, rows)
	// Three batches' worth is alive at once: one being read by the consumer, one being assembled, and its pieces.
	budget := min(t.options.Host.Limit(), req.Space.Pool().Limit())
	s.most = min(maxBatchRows, int64(t.options.Threads)*batchRowsPerThread, budget/16/max(1, rowBytes))
	return s
}

func (s *streamer) produce(ctx context.Context, parts []int, batches chan<- *memory.Batch) error {
	for target := min(firstBatchRows, s.most); len(parts) > 0; target = min(2*target, s.most) {
		n, rows := 1, s.parts[parts[0]]
		for ; n < len(parts) && rows+s.parts[parts[n]] <= target; n++ {
			rows += s.parts[parts[n]]
		}
		b := &memory.Batch{Rows: rows, Transient: true}
		if err := s.decode(ctx, parts[:n], b); err != nil {
			b.Release()
			return err
		}
		s.meter.add(rows)
		batches <- b
		if parts = parts[n:]; ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// decode gives b its columns.
func (s *streamer) decode(ctx context.Context, parts []int, b *memory.Batch) error {
	n := len(parts)
	pieces := make([]piece, len(s.req.Fields)*n) // column by column
	defer func() {
		for i := range pieces {
			pieces[i].release()
		}
	}()
	err := parallel.For(ctx, s.workers, len(pieces), func(_, i int) error { return s.prepare(ctx, parts[i%n], i/n, &pieces[i]) })
	if err != nil {
		return err
	}
	assemblies := make([]*assembly, len(s.req.Fields))
	for k := range assemblies {
		a, err := newAssembly(s.req.Space, "scan of "+s.name, s.scratch, s.storage(k), s.stats[k].Range, pieces[k*n:][:n])
		if err != nil {
			return err
		}
		if a.column.Storage.IsInteger() {
			a.column.Sorted, a.column.Unique = s.stats[k].Sorted, s.stats[k].Unique
		}
		assemblies[k], b.Columns = a, append(b.Columns, a.column)
	}
	return parallel.For(ctx, s.workers, len(pieces), func(_, i int) error {
		defer pieces[i].release()
		return assemblies[i/n].put(i%n, &pieces[i])
	})
}

// storage is the same for every batch of the k-th column, so that one kernel serves them all.
func (s *streamer) storage(k int) memory.Storage {
	switch t := s.fields[s.req.Fields[k]].Type; {
	case t.Kind == plan.String:
		return memory.Text32
	case t.IsFloat():
		return floatStorage(t)
	}
	return memory.Narrowest(s.stats[k].Range)
}

// prepare reads one part of the k-th column, and holds it to what the plan was promised.
func (s *streamer) prepare(ctx context.Context, part, k int, p *piece) (err error) {
	field, promised := s.req.Fields[k], s.stats[k]
	if *p, err = s.read(ctx, part, field); err != nil {
		return err
	}
	if err := s.verify(part, field, p); err != nil {
		return err
	}
	if promised.NoNulls && p.nulls > 0 || !p.allNull() && !p.values.Within(promised.Range) {
		return s.changed(part)
	}
	if storage := s.storage(k); !storage.IsText() {
		return p.become(recode.Convert(s.scratch, p.column, storage))
	}
	return p.become(recode.Flatten(s.scratch, p.column))
}
