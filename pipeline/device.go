package pipeline

import (
	"context"

	"github.com/gqe/gqe/memory"
)

// Device runs programs on columns in its own Space. Its methods borrow their arguments, allocate only from the Space's
// pool, leave nothing allocated when they fail, and return soon after their context is cancelled.
type Device interface {
	memory.Space

	// Run runs p and hands each output batch to emit, which owns it even if it returns an error. emit is called on the
	// caller's goroutine and may use the device. Its error stops the run and is returned as it is. A Collect that is not
	// OneToOne emits as it goes, so that it holds a bounded amount of output however much its joins multiply rows.
	Run(ctx context.Context, p *Program, emit func(*memory.Batch) error) error

	// Index fills in x, which PlanIndex made for these keys: an integer column whose Range fits an Int. A row whose key
	// is NULL is left out.
	Index(ctx context.Context, x *Index, keys *memory.Column) error

	// KeySet fills in s, which PlanKeySet made for these keys, likewise. If s is already filled in, they are added.
	KeySet(ctx context.Context, s *KeySet, keys *memory.Column) error

	// Sort returns the row numbers in key order, ties in their own order, as an integer column with its Range set. It
	// ignores Valid and Dict, and orders as Lt does. There is at least one key and one row. If top is above zero, the
	// result is only that many leading rows.
	Sort(ctx context.Context, keys []SortKey, top int64) (*memory.Column, error)

	// Running gives the column that r.Result describes. There is at least one row.
	Running(ctx context.Context, r Running) (*memory.Column, error)

	// Pack copies the strings of a Refs or text column into a new text column, which is Tight. It keeps Valid, and leaves
	// each NULL empty, since it may refer to any string, however long.
	Pack(ctx context.Context, c *memory.Column) (*memory.Column, error)

	// Scatter copies each row of the sources, in order, to the partition that the U8 column targets names. There is at
	// least one row, and targets.Range ends at the last partition. place is told each partition's rows, and lends a
	// buffer for each source in every partition that has any.
	Scatter(ctx context.Context, targets *memory.Column, sources []Flat, place func(rows []int64) ([][]*memory.Buffer, error)) error
}

// Unpacker is a Device to which tables may send their columns bit-packed.
type Unpacker interface {
	// Unpack gives the rows of a packed column, which it borrows, with the same Valid and Dict.
	Unpack(ctx context.Context, name string, c *memory.Column) (*memory.Column, error)
}

// MaxPartitions is the most that one Scatter fills.
const MaxPartitions = 256

// Flat is values of one width: 1, 2, 4, 8 or 16 bytes.
type Flat struct {
	Data  *memory.Buffer
	Width int64
}

// SortKey is one column to sort by.
type SortKey struct {
	Column *memory.Column
	Desc   bool
}
