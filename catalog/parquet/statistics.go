package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// declare is what a chunk's metadata claims, leaving out what is known to be unreliable.
func (c *column) declare(m *chunkMetadata) catalog.Declared {
	s := &m.Statistics.V
	d := catalog.Declared{
		NoNulls:  !c.optional || s.Nulls.Valid && s.Nulls.V == 0,
		AllNull:  c.optional && s.Nulls.Valid && s.Nulls.V == m.NumValues,
		Distinct: max(0, min(s.Distinct, m.NumValues)),
	}
	if c.Type.HeldAsBytes() {
		// Dictionary codes hide how long the strings are, except for the two at the ends.
		d.Bytes = max(min(m.UncompressedSize, 1<<40), m.NumValues*int64(min(max(len(s.Min), len(s.Max), c.width, 8), 1<<16)))
	}
	if !c.Type.HeldAsInteger() || c.width == 0 || c.physical == format.Int96 || c.Type.Kind == plan.Interval {
		return d
	}
	lo, hi := s.Min, s.Max
	if signed := c.Type.Range().Lo.Hi < 0; lo == nil && hi == nil && signed && c.physical != format.FixedLenByteArray {
		lo, hi = s.LegacyMin, s.LegacyMax
	}
	var okLo, okHi bool
	d.Range.Lo, okLo = c.integer(lo)
	d.Range.Hi, okHi = c.integer(hi)
	d.HasRange = okLo && okHi && !d.Range.Hi.Less(d.Range.Lo)
	return d
}

// declareNested estimates the packed values: each entry has its value, a tag, and its share of the brackets.
func (c *column) declareNested(chunks []leafChunk) catalog.Declared {
	d := catalog.Declared{NoNulls: !c.optional}
	for i, of := range c.leaves {
		l := &chunks[i]
		d.Bytes = min(d.Bytes+max(l.declared.Bytes, l.entries*int64(min(max(of.width, 1), 1<<16)))+3*l.entries, 1<<40)
	}
	return d
}

// integer reads one value of a layout that holds integers.
func (l layout) integer(b []byte) (wide.Int, bool) {
	v := make([]wide.Int, 1)
	if len(b) != l.width || l.convert(memory.AsBytes(v), b) != nil {
		return wide.Int{}, false
	}
	switch l.storage {
	case memory.I32:
		return wide.From(int64(int32(v[0].Lo))), true
	case memory.I64:
		return wide.From(v[0].Int64()), true
	}
	return v[0], true
}
