package plan

import (
	"context"

	"github.com/gqe/gqe/internal/wide"
)

// Field is one column of a stored table.
type Field struct {
	Name   string
	Type   Type
	Reason string // why an Opaque column cannot be read, such as "it is a LIST"
}

// Refresher is a resolver whose named tables may be files. Refresh brings one up to date, before it is looked up to be read.
type Refresher interface {
	Refresh(ctx context.Context, name string) error
}

// Table is what planning needs to know of a stored table.
type Table interface {
	Name() string
	Fields() []Field
	Rows() int64
	// Stats describes one column. A table that keeps its columns in memory loads the column first, so ask only about
	// those that the query reads.
	Stats(ctx context.Context, field int) (Stats, error)
}

// Surveyed is a Table that knows whether its files have to be read through, however few columns are wanted.
type Surveyed interface {
	IsSurveyed() bool
}

// Stats describes a stored column. All but Distinct are promises: a scan fails rather than break one.
type Stats struct {
	Range    wide.Range // of a type held as an integer; the type's own if nothing is known
	Distinct int64      // an estimate; 0 if unknown
	NoNulls  bool
	Unique   bool // no NULLs, and no value twice
	Sorted   bool // no NULLs, and ascending
}
