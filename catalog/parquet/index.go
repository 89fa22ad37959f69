package parquet

import (
	"bytes"

	"github.com/parquet-go/parquet-go/format"
)

// This file writes the page index, by which readers skip pages within a row group.

// pageIndex describes the data pages of one chunk.
type pageIndex struct {
	places    format.OffsetIndex // counted from the start of the row group
	values    format.ColumnIndex
	unbounded bool // a page has no bounds, so values cannot be written
}

func (x *pageIndex) describe(p *prepared, from, n int64) {
	if x.unbounded {
		return
	}
	var nulls int64
	if p.rows.Valid != nil {
		nulls = int64(bytes.Count(p.rows.Valid.Bytes()[from:from+n], []byte{0}))
	}
	lo, hi := []byte{}, []byte{}
	if nulls < n {
		lo, hi = p.bounds(from, n)
	}
	v := &x.values
	v.NullPages, v.NullCounts = append(v.NullPages, nulls == n), append(v.NullCounts, nulls)
	v.MinValues, v.MaxValues = append(v.MinValues, lo), append(v.MaxValues, hi)
	x.unbounded = lo == nil
}

// fileIndex is the index of every chunk so far, which belongs between the last row group and the footer.
type fileIndex struct{ values, places []byte }

// add encodes the index of a chunk whose row group starts at that offset, and notes in c where it lies in f.
func (f *fileIndex) add(c *columnChunk, x *pageIndex, offset int64) error {
	for i := range x.places.PageLocations {
		x.places.PageLocations[i].Offset += offset
	}
	places, err := marshal(&x.places)
	c.PlacesOffset, c.PlacesSize, f.places = int64(len(f.places)), int32(len(places)), append(f.places, places...)
	if err != nil || x.unbounded {
		return err
	}
	values, err := marshal(&x.values)
	c.BoundsOffset, c.BoundsSize, f.values = int64(len(f.values)), int32(len(values)), append(f.values, values...)
	return err
}

func (w *Writer) writeIndex() error {
	for _, g := range w.footer.RowGroups {
		for i := range g.Columns {
			c := &g.Columns[i]
			if c.PlacesOffset += w.offset + int64(len(w.index.values)); c.BoundsSize > 0 {
				c.BoundsOffset += w.offset
			}
		}
	}
	if err := w.write(w.index.values); err != nil {
		return err
	}
	return w.write(w.index.places)
}
