package catalog

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Options says where and how a table loads.
type Options struct {
	Host     *memory.Pool   // for decoding; required
	Space    memory.Space   // where Stats and Preload put resident columns; nil is Host
	Threads  int            // 0 is one for each core
	Stream   bool           // decode anew for each scan, and keep no columns
	Progress func(Progress) // if set, told of loading, by one goroutine at a time for each table
}

// Table is a Source made ready for queries. It is a plan.Table.
type Table struct {
	name    string
	source  Source
	options Options
	store   *store
	scratch memory.Reservation

	fields  []plan.Field
	parts   []int64
	filled  []int // the parts that have rows
	rows    int64
	largest int64                   // the rows of the largest part
	facts   []atomic.Pointer[facts] // for each field that has been surveyed

	reporting sync.Mutex
	mu        sync.Mutex
	users     int // calls in progress, which Close must not pull the columns and the source from under
	closed    bool
}

// NewTable reads nothing yet. If source has a Close method, the table's Close calls it.
func NewTable(name string, source Source, o Options) *Table {
	return newTable(name, source, o, newStore())
}

func newTable(name string, source Source, o Options, s *store) *Table {
	if o.Space == nil {
		o.Space = memory.HostSpace(o.Host)
	}
	o.Threads = cmp.Or(max(o.Threads, 0), runtime.GOMAXPROCS(0))
	t := &Table{
		name: name, source: source, options: o, store: s, scratch: o.Host.Reserve("decoding " + name),
		fields: source.Fields(), parts: source.Parts(),
	}
	t.facts = make([]atomic.Pointer[facts], len(t.fields))
	for part, n := range t.parts {
		if n > 0 {
			t.filled, t.rows, t.largest = append(t.filled, part), t.rows+n, max(t.largest, n)
		}
	}
	return t
}

// Name is the table's name as it was registered.
func (t *Table) Name() string { return t.name }

// Fields describes the columns.
func (t *Table) Fields() []plan.Field { return t.fields }

// Rows counts the rows.
func (t *Table) Rows() int64 { return t.rows }

// Stats describes a column: exactly, by loading it, if the table is resident, and otherwise as its source declares it.
func (t *Table) Stats(ctx context.Context, field int) (plan.Stats, error) {
	if err := t.enter(field); err != nil {
		return plan.Stats{}, err
	}
	defer t.leave()
	if !t.options.Stream && t.rows > 0 && t.facts[field].Load() == nil {
		c, err := t.resident(ctx, field, t.options.Space)
		c.Release()
		// A column too large to keep can still be streamed.
		if err != nil && (!errors.Is(err, memory.ErrNoRoom) || t.facts[field].Load() == nil) {
			return plan.Stats{}, err
		}
	}
	return t.known(field), nil
}

// Preload loads columns into the table's own Space now, rather than on first use. It does nothing for a streaming table.
func (t *Table) Preload(ctx context.Context, fields ...int) error {
	if err := t.enter(fields...); err != nil {
		return err
	}
	defer t.leave()
	if t.options.Stream || t.rows == 0 {
		return nil
	}
	b, err := t.whole(ctx, fields, t.options.Space)
	b.Release()
	return err
}

// whole is the resident table as one batch.
func (t *Table) whole(ctx context.Context, fields []int, space memory.Space) (*memory.Batch, error) {
	b := &memory.Batch{Rows: t.rows}
	for _, field := range fields {
		c, err := t.resident(ctx, field, space)
		if err != nil {
			b.Release()
			return nil, err
		}
		b.Columns = append(b.Columns, c)
	}
	return b, nil
}

func (t *Table) resident(ctx context.Context, field int, space memory.Space) (*memory.Column, error) {
	return t.store.get(ctx, columnKey{t, field, space.Pool()}, func() (*memory.Column, error) {
		c, f, err := t.loadColumn(ctx, field, space)
		if f == nil || t.facts[field].CompareAndSwap(nil, f) {
			return c, err
		}
		// Plans were made on the first survey's promises.
		if old := t.facts[field].Load(); err == nil && !keepsPromises(f.Stats, old.Stats) {
			c.Release()
			return nil, fault.New(fault.Transient, "table %s changed while it was in use; register it again", t.name)
		}
		return c, err
	})
}

func keepsPromises(now, old plan.Stats) bool {
	return now.Range.Within(old.Range) && (now.NoNulls || !old.NoNulls) && (now.Sorted || !old.Sorted) && (now.Unique || !old.Unique)
}

// enter starts a call that reads fields. Unless it fails, leave must follow.
func (t *Table) enter(fields ...int) error {
	for _, field := range fields {
		if f := t.fields[field]; f.Type.Kind == plan.Opaque {
			return fault.New(fault.Unsupported, "column %q of %s cannot be read: %s; leave it out of the query", f.Name, t.name, f.Reason)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return fault.New(fault.Transient, "table %s was dropped or replaced while the query ran; run the query again", t.name)
	}
	t.users++
	return nil
}

func (t *Table) leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.users--
	t.freeIfDone()
}

// Close releases the table's columns and its source, as soon as the calls in progress have returned. Batches that were
// emitted stay valid.
func (t *Table) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.closed = true
		t.freeIfDone()
	}
}

func (t *Table) freeIfDone() {
	if !t.closed || t.users > 0 {
		return
	}
	t.store.drop(t)
	if s, ok := t.source.(interface{ Close() }); ok {
		s.Close()
	}
}
