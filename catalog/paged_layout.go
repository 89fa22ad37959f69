package catalog

import (
	"math"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// shape chooses how the device stores a column, and reports whether it can.
func (d *decoder) shape(c *pagedColumn) bool {
	typ := d.fields[c.field].Type
	switch c.Nullable = !c.NoNulls; {
	case typ.IsFloat():
		c.Storage = floatStorage(typ)
		return true
	case typ.HeldAsInteger():
		c.Range, c.Storage = c.Stats.Range, memory.Narrowest(c.Stats.Range)
		return c.Storage != memory.I128
	}
	c.Storage = memory.Refs
	for _, p := range c.pages {
		if len(p.Words) == 0 || !c.vocabulary.learnWords(slices.Values(p.Words)) {
			return true
		}
	}
	c.Range, c.Storage = c.vocabulary.codes(), c.vocabulary.storage()
	for _, p := range c.pages {
		c.tables = append(c.tables, codesOf[int32](&c.vocabulary, slices.Values(p.Words)))
	}
	var err error
	c.dict, err = c.vocabulary.dictionary(d.space, d.scanName(), d.scratch)
	return err == nil
}

// lay gives a column's pages their places among the batch's stored bytes, and the bounds that their parts declare.
func (d *decoder) lay(b *pagedBatch, c *pagedColumn) {
	count := 0
	for _, pages := range c.pages {
		count += len(pages.List)
	}
	c.Pages = make([]pipeline.Page, 0, count)
	for i, pages := range c.pages {
		start := b.bytes
		if b.segments, b.bytes = append(b.segments, segment{offset: start, pages: pages}), start+pages.Bytes; c.tables != nil {
			b.segments[len(b.segments)-1].table = c.tables[i]
		}
		least, greatest := int64(math.MinInt64), int64(math.MaxInt64)
		declared := d.declared(b.extents[i].part, c.field)
		if bounds := c.Stats.Range; d.fields[c.field].Type.HeldAsInteger() {
			if declared.HasRange {
				bounds = wide.Range{Lo: bounds.Clamp(declared.Range.Lo), Hi: bounds.Clamp(declared.Range.Hi)}
			}
			least, greatest = bounds.Lo.Int64(), bounds.Hi.Int64()
		}
		if declared.AllNull {
			least, greatest = 1, 0
		}
		for _, p := range pages.List {
			if p.Offset, p.Least, p.Greatest = start+p.Offset, least, greatest; c.tables != nil {
				// The words' codes stand in for the dictionary, so the device sees only integers.
				if p.Form, p.Width = pipeline.Signed, 4; p.Encoding == pipeline.Entries {
					p.Offset, p.Size, p.Codec = b.bytes, 4*p.Values, pipeline.Stored
					b.bytes += p.Size
				}
			}
			c.Pages = append(c.Pages, p)
		}
	}
}
