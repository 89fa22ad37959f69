package catalog

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// load makes one resident column, in two parallel passes. No width can be chosen until every part has been seen, so the
// survey reads, measures and narrows each part by itself, and stages it on the host. The second pass copies the pieces
// into place, and reads again any that there was no room to stage.
type load struct {
	*Table
	field   int
	workers int
	pieces  []piece // of t.filled
	runs    []run
	staging atomic.Int64 // how many more bytes may be staged
	sketch  []recode.Sketch
	coder   *coder // of a string column
}

// run describes a piece of integers that ascend and has no NULLs. It is zero for any other.
type run struct {
	distinct int64
	values   wide.Range
}

// facts is what a survey found. It outlives the column.
type facts struct {
	plan.Stats
	storage memory.Storage
	bytes   int64 // of the resident column
	text    int64 // of its strings, spelled out
	present int64 // rows that are not NULL
	sketch  recode.Sketch
	parts   []wide.Range // of each part's integers that are not NULL
}

// keepsPromises reports whether plans that were made on an older survey still hold.
func (f *facts) keepsPromises(old *facts) bool {
	return slices.EqualFunc(f.parts, old.parts, wide.Range.Within) && f.Range.Within(old.Range) &&
		(f.NoNulls || !old.NoNulls) && (f.Sorted || !old.Sorted) && (f.Unique || !old.Unique)
}

// loadColumn surveys a column and builds it in the first home that has room, whose pool it gives. If none has, it gives only
// the facts.
func (t *Table) loadColumn(ctx context.Context, field int, homes []home) (*memory.Column, *memory.Pool, *facts, error) {
	var staging int64
	if t.rows <= mostRoom(homes) { // no row takes less than a byte
		staging = t.options.Host.Free() / 3
	}
	workers := t.workersFor(t.rowBytes(field), 3)
	l, err := t.surveyed(ctx, field, workers, staging)
	// How much a source needs for a read shows only then, so staging gives way, and workers that crowd each other out are thinned.
	for ; errors.Is(err, memory.ErrNoRoom) && (workers > 1 || staging > 0); staging = 0 {
		workers = max(workers/2, 1)
		l, err = t.surveyed(ctx, field, workers, 0)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	defer l.unstage()
	f := l.conclude()
	if len(homes) > 1 && t.Crowded(homes[0].space.Pool()) && recode.Packable(f.storage) {
		homes = []home{homes[1], homes[0]} // packing is done on the host
	}
	for _, h := range homes {
		if f.bytes > h.room {
			continue
		}
		c, err := l.build(ctx, h.space, f)
		if errors.Is(err, memory.ErrNoRoom) && l.unstage() {
			c, err = l.build(ctx, h.space, f)
		}
		if err == nil && t.packs(h.space.Pool(), c.Storage) {
			c, err = t.pack(ctx, field, c)
		}
		if !errors.Is(err, memory.ErrNoRoom) {
			return c, h.space.Pool(), f, err
		}
	}
	return nil, nil, f, nil
}

// surveyed is a load after its first pass, which may stage so many bytes.
func (t *Table) surveyed(ctx context.Context, field, workers int, staging int64) (*load, error) {
	l := &load{Table: t, field: field, workers: workers}
	l.pieces, l.runs = make([]piece, len(t.filled)), make([]run, len(t.filled))
	l.sketch = make([]recode.Sketch, workers)
	l.staging.Store(staging)
	if t.fields[field].Type.HeldAsBytes() {
		l.coder = newCoder(workers, len(t.filled))
	}
	meter := t.newMeter(l.label(), t.rows)
	defer meter.finish()
	err := parallel.For(ctx, workers, len(l.pieces), func(worker, i int) error {
		defer meter.add(t.parts[t.filled[i]])
		return l.survey(ctx, worker, i)
	})
	if err != nil {
		l.unstage()
		return nil, err
	}
	return l, nil
}

func (l *load) label() string { return l.name + "." + l.fields[l.field].Name }

// unstage releases the staged pieces, and reports whether there were any.
func (l *load) unstage() (staged bool) {
	for i := range l.pieces {
		staged = staged || l.pieces[i].column != nil
		l.pieces[i].release()
	}
	return staged
}

func (l *load) survey(ctx context.Context, worker, i int) (err error) {
	p := &l.pieces[i]
	if *p, err = l.read(ctx, l.all(l.filled[i]), l.field); err != nil {
		return err
	}
	switch {
	case l.coder != nil:
		err = l.coder.survey(l.scratch, worker, i, p, &l.sketch[worker])
	case p.column.Storage.IsInteger():
		if err = p.become(recode.Convert(l.scratch, p.column, memory.Narrowest(p.values))); err == nil {
			l.runs[i] = runOf(p)
		}
	}
	if err != nil {
		return err
	}
	if l.coder == nil && !p.allNull() {
		l.sketch[worker].AddNumbers(p.column)
	}
	if l.staging.Add(-p.column.Size()) < 0 {
		p.release()
	}
	return nil
}

func runOf(p *piece) run {
	if p.nulls == 0 {
		if distinct, ok := recode.Ascends(p.column); ok {
			return run{distinct, wide.Range{Lo: p.column.Int(0), Hi: p.column.Int(p.rows - 1)}}
		}
	}
	return run{}
}

// noteOrder records whether the runs join into one, in which case the count of distinct values is exact.
func (l *load) noteOrder(f *facts) {
	var distinct int64
	for i, r := range l.runs {
		if r.distinct == 0 || i > 0 && r.values.Lo.Less(l.runs[i-1].values.Hi) {
			return
		}
		if distinct += r.distinct; i > 0 && r.values.Lo == l.runs[i-1].values.Hi {
			distinct--
		}
	}
	f.Sorted, f.Unique, f.Distinct = true, distinct == l.rows, distinct
}

func (l *load) conclude() *facts {
	f := &facts{parts: make([]wide.Range, len(l.parts))}
	var present int64 // rows that are not NULL
	for i, p := range l.pieces {
		if f.parts[l.filled[i]] = p.values; present == 0 {
			f.Range = p.values
		} else if !p.allNull() {
			f.Range = f.Range.Union(p.values)
		}
		present, f.text = present+p.rows-p.nulls, f.text+p.text
	}
	f.NoNulls = present == l.rows
	for i := 1; i < len(l.sketch); i++ {
		l.sketch[0].Merge(&l.sketch[i])
	}
	switch t := l.fields[l.field].Type; {
	case l.coder != nil:
		l.coder.conclude(f, &l.sketch[0], l.rows)
	case t.IsFloat():
		f.storage, f.Distinct = floatStorage(t), l.sketch[0].Estimate()
	default:
		f.storage, f.Distinct = memory.Narrowest(f.Range), min(l.sketch[0].Estimate(), f.Range.Size())
		l.noteOrder(f)
	}
	f.Distinct, f.present, f.sketch = max(1, min(f.Distinct, present)), present, l.sketch[0]
	if f.bytes = l.rows * f.storage.Width(); f.storage.IsText() {
		f.bytes += f.text
	}
	if !f.NoNulls {
		f.bytes += l.rows
	}
	return f
}

func (l *load) build(ctx context.Context, space memory.Space, f *facts) (*memory.Column, error) {
	name, values := l.columnName(l.field), f.Range
	coded := l.coder != nil && !f.storage.IsText()
	if coded {
		values = wide.Between(0, int64(len(l.coder.sorted)-1))
	}
	a, err := newAssembly(space, name, l.scratch, f.storage, values, l.pieces)
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, l.workers, len(l.pieces), func(worker, i int) error {
		p := &l.pieces[i]
		defer p.release()
		if err := l.finish(ctx, worker, i, f); err != nil {
			return err
		}
		return a.put(i, p)
	})
	if err == nil && coded {
		l.noteOrder(f)
		a.column.Dict, err = uploadStrings(space, name, l.scratch, l.coder.sorted)
	}
	if err != nil {
		a.column.Release()
		return nil, err
	}
	a.column.Sorted, a.column.Unique = f.Sorted, f.Unique
	return a.column, nil
}

// finish makes piece i ready to be put.
func (l *load) finish(ctx context.Context, worker, i int, f *facts) error {
	p, part := &l.pieces[i], l.filled[i]
	if l.coder != nil && f.storage.IsText() && l.coder.codedBy[i] != nil {
		p.release() // it was coded before the dictionary was given up
	}
	fresh := p.column == nil
	if fresh {
		again, err := l.read(ctx, l.all(part), l.field)
		if err != nil {
			return err
		}
		if p.column = again.column; again != *p {
			return l.changed(part)
		}
	}
	switch {
	case l.coder == nil:
		return nil
	case f.storage.IsText():
		return p.become(recode.Flatten(l.scratch, p.column))
	}
	if err := l.coder.renumber(l.scratch, worker, i, p, fresh, f.storage); err != nil {
		return err
	}
	if p.column == nil {
		return l.changed(part)
	}
	l.runs[i] = runOf(p)
	return nil
}
