package catalog

import (
	"context"

	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// Source is a table cut into parts, such as row groups, record batches or ranges of a generator.
// Parts of 100,000 to 500,000 rows load fastest, since each is worked on while it is still in the CPU's cache.
type Source interface {
	Fields() []plan.Field
	// Parts is the number of rows in each part, in the table's order.
	Parts() []int64
	// Read gives one column of one part on the host, allocated from r; the caller owns it, and may overwrite what lies
	// under its NULLs. It is called concurrently, never for an Opaque field or an empty part, and gives the same
	// values each time.
	//
	// A type held as an integer may come in any integer storage, usually Arrow's (decimals of up to 18 digits as I64).
	// Floats are F32 or F64 as their type says. Strings are Text32 or Text64, or integer codes into a Dict, which here may
	// be in any order and hold repeated or unused strings, but no NULL. Range, Sorted and Unique are ignored, and so is any
	// integer, code or string under a NULL.
	Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error)
}

// Cutter is a Source that can read some of a part's rows, which lets a scan take parts that are large beside its budget.
type Cutter interface {
	Source
	// ReadRows is Read for so many rows, counted from the start of the part.
	ReadRows(ctx context.Context, part, field int, from, rows int64, r memory.Reservation) (*memory.Column, error)
}

// Pager is a Source that can hand some rows' pages to a device, as they are stored.
type Pager interface {
	// Pages is called as ReadRows is. Any error only means that the host must read these rows. With expand, the host
	// undoes a codec that would count towards Slowest.
	Pages(ctx context.Context, part, field int, from, rows int64, expand bool, r memory.Reservation) (*Pages, error)
}

// Pages is the pages of one column of one part, with any dictionary first. Their bounds are unset.
// It may be read any number of times, and concurrently.
type Pages struct {
	List  []pipeline.Page
	Bytes int64
	// Slowest is the size of the largest page whose codec is slow for one warp, once decompressed.
	Slowest int64
	// Read gives so many Bytes, in which the pages' offsets count.
	Read func(Outlet) error
	// Words is the dictionary, if it has at most MaxWords strings and every page uses it.
	Words []string
}

// Declarer is a Source that says something of its parts without reading them, as a Parquet footer does.
// Streaming tables plan and prune by it, and check it against what they decode.
type Declarer interface {
	Source
	Declared(part, field int) Declared
	// Place names a part for an error message, such as "row group 3 of a.parquet".
	Place(part int) string
}

// Declared is what a Source claims of one column of one part. The zero value claims nothing.
type Declared struct {
	Range    wide.Range // bounds the values that are not NULL, if HasRange
	HasRange bool
	Values   *wanted.Set // if set, has all the floats or strings; only pruning relies on it
	NoNulls  bool
	AllNull  bool
	Distinct int64 // an estimate; 0 if unknown
	Bytes    int64 // about how many bytes the strings take; 0 if unknown
}
