package pipeline

import (
	"context"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// PageDecoder is a Device that decodes Parquet's pages itself.
type PageDecoder interface {
	// DecodePages gives each column, from pages that lie in stored, which it borrows and whose bytes it does not trust. A column
	// is nil if anything about its pages is amiss, which the host's reader must then describe. Strings are Refs.
	DecodePages(ctx context.Context, name string, stored *memory.Buffer, columns []PagedColumn) ([]*memory.Column, error)
	// Intake prepares to fill a new buffer from the host, beside any kernels that are launched later.
	Intake(dst *memory.Buffer, senders int) (Intake, error)
}

// Intake takes a buffer's bytes from numbered senders, which may call at once.
type Intake interface {
	// Send starts to copy bytes of the host's pool. The sender may change them once its next Send has returned.
	Send(sender int, offset int64, src []byte) error
	// Close waits for all the copies.
	Close() error
}

// PagedColumn is a flat column's pages, whose rows lie end to end.
type PagedColumn struct {
	Pages    []Page
	Storage  memory.Storage // not I128
	Range    wide.Range
	Nullable bool
}

// Page is a page of values, or the dictionary of those that follow it.
type Page struct {
	Offset, Size int64 // in the stored bytes
	// Expanded is its size once decompressed. LevelBytes at its start are never compressed, and count in both sizes.
	Expanded, LevelBytes int64
	Codec                Codec
	Encoding             Encoding
	Levels               Levels
	Form                 Form
	Unit                 Unit
	Width                int64 // of a plain value
	// Of its Values, NULLs included, the column has Take, after Skip.
	Values, Skip, Take int64
	// Least and Greatest bound its integers, within the column's Range.
	Least, Greatest int64
}

// Codec is how a page is compressed.
type Codec uint8

// The codecs.
const (
	Stored Codec = iota
	Snappy
	LZ4 // a bare block
	Zstd
)

// Encoding is how a page's values are laid out.
type Encoding uint8

// The encodings.
const (
	Entries Encoding = iota // a dictionary, which is plain
	Plain
	Codes
	BitRuns // of booleans
	Deltas  // of integers, or of the lengths of strings
	SplitBytes
)

// Levels is where a page says which values are NULL.
type Levels uint8

// The places.
const (
	NoLevels       Levels = iota
	PrefixedLevels        // before the values, after their own length
	LevelsApart           // in the LevelBytes
)

// Form is what a plain value is. The zero value is one that only the host decodes.
type Form uint8

// The forms. A float is an integer with the same bits.
const (
	Signed Form = iota + 1
	Unsigned
	BigEndian // of at most 16 bytes
	Julian    // an INT96: nanoseconds into a day, and then the day
	Bit
	Bytes
	UTF8
)

// Unit is what a stored time counts, unless that is the column's microseconds.
type Unit uint8

// The units. Nanoseconds round toward the past.
const (
	AsStored Unit = iota
	Milliseconds
	Nanoseconds
)
