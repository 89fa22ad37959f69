package catalog

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Encoding is what is known of a column's size without reading it.
type Encoding struct {
	// Streamed is the bytes of a row as a stream gives it, and Kept as a resident column holds it.
	Streamed, Kept float64
	// Coded says that a resident column of strings has a dictionary, and Worded that a streamed one will.
	Coded, Worded bool
	Range         wide.Range
	// Clustered says that equal values lie together, so that few are found in more than one part.
	Clustered bool
}

// Encoding describes a field of a table that has rows.
func (t *Table) Encoding(field int) Encoding {
	stats, typ := t.known(field), t.fields[field].Type
	e := Encoding{Range: stats.Range, Clustered: stats.Sorted || stats.Unique}
	if typ.HeldAsInteger() {
		e.Streamed = float64(memory.Narrowest(stats.Range).Width())
	} else {
		e.Streamed = float64(t.rowBytes(field))
	}
	// Writers make a dictionary only of strings that repeat.
	if e.Worded = typ.HeldAsBytes() && 0 < stats.Distinct && stats.Distinct <= min(MaxWords, t.rows/2); e.Worded {
		e.Streamed = float64(memory.Narrowest(wide.Between(0, stats.Distinct-1)).Width())
	}
	if !stats.NoNulls {
		e.Streamed++
	}
	if f := t.facts[field].Load(); f != nil {
		e.Kept, e.Coded = float64(f.bytes)/float64(t.rows), typ.HeldAsBytes() && f.storage.IsInteger()
		return e
	}
	e.Kept, e.Coded, e.Clustered = e.Streamed, e.Worded, typ.HeldAsInteger() && t.partsAreApart(field, stats.Range)
	return e
}

// Banded reports whether a narrow Bound on a field of integers rules out most parts.
func (t *Table) Banded(field int) bool {
	return t.rows > 0 && t.partsAreApart(field, t.known(field).Range)
}

// partsAreApart reports whether the declared ranges of a field's parts hardly overlap.
func (t *Table) partsAreApart(field int, all wide.Range) bool {
	left := 1.5 * float64(all.Size())
	for _, part := range t.filled {
		d := t.declared(part, field)
		if left -= float64(d.Range.Size()); !d.HasRange || left < 0 {
			return false
		}
	}
	return true
}

// Keeps reports whether the table holds its columns between scans, where they fit.
func (t *Table) Keeps() bool { return !t.options.Stream }

// DeviceShare is the most that resident columns may take of a device's pool.
func (t *Table) DeviceShare(pool *memory.Pool) int64 {
	if t.options.StayOnHost {
		return 0
	}
	_, _, rows := t.store.census(pool)
	return max(pool.Limit()/8, pool.Limit()-pool.Margin()-rows*workingRowBytes)
}
