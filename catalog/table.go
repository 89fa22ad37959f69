package catalog

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Options says where and how a table loads.
type Options struct {
	Host        *memory.Pool   // for decoding; required
	Space       memory.Space   // where Stats and Preload put resident columns; nil is Host
	Tiers       *memory.Tiers  // if set, joins Space to Host, which then keeps the columns that Space cannot
	StayOnHost  bool           // with Tiers, keep no column in Space, even if it would fit
	Threads     int            // 0 is one for each core
	Stream      bool           // decode anew for each scan, and keep no columns
	AlwaysPaged bool           // have a device decode even a few pages, to test it
	Progress    func(Progress) // if set, told of loading, by one goroutine at a time for each table
	Surveyor    Surveyor       // if set, asked before a column is loaded for its Stats
}

// Table is a Source made ready for queries. It is a plan.Table.
type Table struct {
	name    string
	paths   []string
	source  Source
	options Options
	store   *store
	scratch memory.Reservation
	paged   atomic.Int64
	listed  pageLists

	registered []string // the paths that RegisterFiles was given

	fields  []plan.Field
	parts   []int64
	starts  []int64 // the first row of each part
	filled  []int   // the parts that have rows
	rows    int64
	largest int64                   // the rows of the largest part
	facts   []atomic.Pointer[facts] // for each field that has been surveyed

	settling  []chan struct{} // a lock for each field
	reporting sync.Mutex
	mu        sync.Mutex
	users     int // calls in progress, which Close must not pull the columns and the source from under
	closed    bool
	shares    map[shareKey]*Table

	identify sync.Once
	identity string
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
	for range t.fields {
		t.settling = append(t.settling, make(chan struct{}, 1))
	}
	for part, n := range t.parts {
		if t.starts = append(t.starts, t.rows); n > 0 {
			t.filled, t.rows, t.largest = append(t.filled, part), t.rows+n, max(t.largest, n)
		}
	}
	if !o.Stream {
		s.add(t)
	}
	return t
}

// Name is the table's name as it was registered.
func (t *Table) Name() string { return t.name }

// Paths lists the files, globs and folders that Catalog.File opened the table from. It is nil for a registered table.
func (t *Table) Paths() []string { return t.paths }

// IsSurveyed reports whether the table's source is Surveyed, as those of all files but Parquet are.
func (t *Table) IsSurveyed() bool {
	_, ok := t.source.(Surveyed)
	return ok
}

// Fields describes the columns.
func (t *Table) Fields() []plan.Field { return t.fields }

// Rows counts the rows.
func (t *Table) Rows() int64 { return t.rows }

// Stats describes a column: as its source declares it if the table streams, and otherwise exactly, by reading it once.
// The column then stays if there is room.
func (t *Table) Stats(ctx context.Context, field int) (plan.Stats, error) {
	if err := t.enter(field); err != nil {
		return plan.Stats{}, err
	}
	defer t.leave()
	if !t.options.Stream && t.rows > 0 && t.facts[field].Load() == nil {
		if survey := t.options.Surveyor; survey != nil {
			if stats, handled, err := survey(ctx, t, field); handled {
				return stats, err
			}
		}
		if err := t.Preload(ctx, field); err != nil {
			return plan.Stats{}, err
		}
	}
	return t.known(field), nil
}

// Preload loads columns now, rather than on first use, as far as there is free room to keep them. It does nothing for a
// streaming table.
func (t *Table) Preload(ctx context.Context, fields ...int) error {
	if err := t.enter(fields...); err != nil {
		return err
	}
	defer t.leave()
	if t.options.Stream || t.rows == 0 {
		return nil
	}
	columns, err := t.gather(ctx, fields, t.options.Space, false)
	memory.ReleaseAll(columns)
	return err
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
	if t.closed && t.users == 0 {
		return fault.New(fault.Transient, "table %s was dropped or replaced while the query ran; run the query again", t.name)
	}
	t.users++
	return nil
}

// Hold keeps the table readable, even if it is closed, until release is called. It fails if the table has already gone.
func (t *Table) Hold() (release func(), ok bool) { return t.leave, t.enter() == nil }

// Source is what the table reads.
func (t *Table) Source() Source { return t.source }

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
	for _, share := range t.shares {
		share.Close()
	}
	if s, ok := t.source.(interface{ Close() }); ok {
		s.Close()
	}
}
