package parquet

import (
	"bytes"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// keptBoundBytes is how much of a string's bound is kept in memory.
const keptBoundBytes = 64

// trust is what a chunk's bounds can be relied on for.
type trust struct {
	byteOrder bool // strings were compared by unsigned bytes, which old writers did not do
	noNaN     bool // bounds leave NaN out, and in SQL it is above them all
	// strangeOrder says that they follow an order newer than this reader, and so mean nothing to it.
	strangeOrder bool
}

func (m *fileMetadata) trust(leaf int, s *statistics) trust {
	t := trust{noNaN: s.NaNs.Valid && s.NaNs.V == 0 || strings.HasPrefix(m.CreatedBy, createdBy)} // gqe writes no bounds for rows with a NaN
	if leaf < len(m.ColumnOrders) {
		order := m.ColumnOrders[leaf]
		t.byteOrder, t.strangeOrder = order.TypeDefined.Valid, !order.TypeDefined.Valid && !order.TotalOrder.Valid
	}
	return t
}

// declare is what a chunk's metadata claims, leaving out what is known to be unreliable.
func (c *column) declare(m *chunkMetadata, t trust) catalog.Declared {
	s := &m.Statistics.V
	d := catalog.Declared{
		NoNulls:  !c.optional || s.Nulls.Valid && s.Nulls.V == 0,
		AllNull:  c.optional && s.Nulls.Valid && s.Nulls.V == m.NumValues,
		Distinct: max(0, min(s.Distinct, m.NumValues)),
	}
	if c.Type.HeldAsBytes() {
		// Dictionary codes hide how long the strings are, except for the two at the ends.
		d.Bytes = max(min(m.UncompressedSize, 1<<40), m.NumValues*int64(min(max(len(s.Min), len(s.Max), c.width, 8), 1<<16)))
		if d.Distinct == 0 {
			d.Distinct = m.dictionaryStrings()
		}
	}
	lo, hi := s.Min, s.Max
	if signed := c.Type.Range().Lo.Hi < 0 || c.Type.IsFloat(); lo == nil && hi == nil && signed && c.physical != format.FixedLenByteArray {
		lo, hi = s.LegacyMin, s.LegacyMax
	}
	c.limit(&d, lo, hi, t)
	return d
}

// dictionaryStrings guesses how many strings a chunk has from the size of its dictionary, since few writers count them.
// It is 0 unless the other pages are small enough to hold only codes.
func (m *chunkMetadata) dictionaryStrings() int64 {
	const headerBytes, mostCodeBytes = 14, 3
	s, bytes := &m.Statistics.V, m.DataPageOffset-m.DictionaryPageOffset.V
	if m.DictionaryPageOffset.V <= 0 || bytes <= 0 || bytes > m.CompressedSize || (m.UncompressedSize-bytes)/mostCodeBytes > m.NumValues {
		return 0
	}
	entry := 3 + int64(len(s.Min)+len(s.Max))/3 // a length and a string like the two known, somewhat compressed
	return min(max(1, (bytes-headerBytes)/entry), m.NumValues)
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

// limit adds to d the bounds of a chunk or a page, if they are sound.
func (c *column) limit(d *catalog.Declared, lo, hi []byte, t trust) {
	switch {
	case t.strangeOrder || c.unordered:
	case c.Type.Kind == plan.String || c.Type.Kind == plan.Blob:
		// An upper bound may have been cut short, and not every writer then raises it, so it is only taken for a prefix.
		if t.byteOrder && bytes.Compare(lo, hi) <= 0 {
			d.Values = new(wanted.Strings(string(lo[:min(len(lo), keptBoundBytes)]), string(hi[:min(len(hi), keptBoundBytes)])))
		}
	case c.Type.IsFloat():
		if least, greatest := c.float(lo), c.float(hi); least <= greatest {
			d.Values = new(wanted.Floats(least, greatest, !t.noNaN))
		}
	case c.Type.HeldAsInteger() && c.width != 0 && c.physical != format.Int96 && c.Type.Kind != plan.Interval:
		var okLo, okHi bool
		d.Range.Lo, okLo = c.integer(lo)
		d.Range.Hi, okHi = c.integer(hi)
		d.HasRange = okLo && okHi && !d.Range.Hi.Less(d.Range.Lo)
	}
}

// float is NaN for a bound that is absent or of no use.
func (c *column) float(b []byte) float64 {
	switch {
	case c.physical == format.Float && len(b) == 4:
		return float64(math.Float32frombits(le.Uint32(b)))
	case c.physical == format.Double && len(b) == 8:
		return math.Float64frombits(le.Uint64(b))
	}
	return math.NaN()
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
