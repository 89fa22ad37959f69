package catalog

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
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

// Progress is how far a load has come. The last report of a load has Done equal to Total.
type Progress struct {
	What        string // such as "lineitem.l_tax"
	Done, Total int64  // rows
}

// Bound says that the consumer wants only rows whose field is not NULL and lies in Range. A scan may still emit others.
type Bound struct {
	Field int
	Range wide.Range
}

// ScanRequest says what a scan reads and where its batches must lie.
type ScanRequest struct {
	Fields    []int // may be empty, for a count of the rows
	Bounds    []Bound
	Space     memory.Space // nil is the table's own
	BatchRows int64        // the most rows in a batch; 0 leaves it to the table
}

// Table is a Source made ready for queries. It is a plan.Table.
type Table struct {
	name   string
	source Source
	rows   int64
}

// NewTable reads nothing yet.
func NewTable(name string, source Source, o Options) *Table {
	t := &Table{name: name, source: source}
	for _, n := range source.Parts() {
		t.rows += n
	}
	return t
}

// Name is the table's name as it was registered.
func (t *Table) Name() string { return t.name }

// Fields describes the columns.
func (t *Table) Fields() []plan.Field { return t.source.Fields() }

// Rows counts the rows.
func (t *Table) Rows() int64 { return t.rows }

var errSoon = fault.New(fault.Unsupported, "tables cannot be loaded yet")

// Stats describes a column.
func (t *Table) Stats(ctx context.Context, field int) (plan.Stats, error) { return plan.Stats{}, errSoon }

// Preload loads columns into the table's own Space now, rather than on first use.
func (t *Table) Preload(ctx context.Context, fields ...int) error { return errSoon }

// Scan calls emit with the table's rows, in order and one batch at a time. emit owns the batch, even if it fails.
func (t *Table) Scan(ctx context.Context, req ScanRequest, emit func(*memory.Batch) error) error {
	return errSoon
}

// Close releases the table's columns.
func (t *Table) Close() {}
