package parquet

import (
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// prepared is one column of one part, with its encoding chosen and its statistics taken.
type prepared struct {
	r          memory.Reservation
	of         plan.Type
	physical   format.Type
	ordered    *memory.Column // borrowed: what bounds are taken from
	rows       *memory.Column // values at the physical type's width, or codes as U8 or U16
	dictionary *memory.Column // nil if rows holds values
	stats      statistics
}

func (p *prepared) release() {
	p.rows.Release()
	p.dictionary.Release()
}

// worthCoding says when a dictionary saves more than it takes.
func worthCoding(distinct, rows int64) bool { return distinct <= rows/2 }

func (p *prepared) prepare(c *memory.Column, f plan.Field) error {
	nulls := recode.TidyNulls(c)
	p.stats.Nulls.Set(nulls)
	p.of, p.ordered = f.Type, c
	switch {
	case f.Type.HeldAsBytes():
		return p.prepareStrings(c, c.Len-nulls)
	case nulls == c.Len:
		p.rows = c.Retain()
	case f.Type.IsFloat():
		p.rows = c.Retain()
		p.stats.Min, p.stats.Max = floatBounds(c)
	default:
		allowed := f.Type
		if allowed.Kind == plan.Int128 {
			allowed = widestDecimal
		}
		if c.Range = recode.Bounds(c); !c.Range.Within(allowed.Range()) {
			return tooWide(f.Name, allowed)
		}
		if err := p.prepareIntegers(c, c.Len-nulls); err != nil || f.Type.Kind != plan.UUID {
			return err
		}
		return p.unflipUUIDs()
	}
	return nil
}

func tooWide(name string, allowed plan.Type) error {
	return fault.New(fault.Query, "column %q holds a value that does not fit Parquet's %s; cast it to DOUBLE", name, allowed)
}

func (p *prepared) prepareIntegers(c *memory.Column, present int64) (err error) {
	storage := integerStorage[p.physical]
	p.stats.Min, p.stats.Max = p.integerBounds(c.Range)
	if storage == memory.I32 || storage == memory.I64 {
		codes, members, err := recode.CodeIntegers(p.r, c)
		if err != nil {
			return err
		}
		defer codes.Release()
		if p.stats.Distinct = int64(len(members)); codes != nil && worthCoding(p.stats.Distinct, present) {
			if p.dictionary, err = memory.NewColumn(p.r, storage, p.stats.Distinct); err != nil {
				return err
			}
			for i := range members {
				copy(p.dictionary.Data.Bytes()[int64(i)*storage.Width():], memory.AsBytes(members[i : i+1])[:storage.Width()])
			}
			p.rows = codes.Retain()
			return nil
		}
	}
	if distinct, ok := recode.Ascends(c); ok {
		p.stats.Distinct = distinct
	}
	// An unsigned value keeps its bits in the signed storage of its width.
	p.rows, err = recode.Convert(p.r, c, storage)
	return err
}

// unflipUUIDs gives back the top bit, which the engine flips so that UUIDs sort as signed integers.
func (p *prepared) unflipUUIDs() error {
	out, err := memory.NewColumn(p.r, memory.I128, p.rows.Len)
	if err != nil {
		return err
	}
	for i, v := range memory.View[wide.Int](p.rows.Data)[:out.Len] {
		memory.View[wide.Int](out.Data)[i] = wide.Int{Hi: v.Hi ^ math.MinInt64, Lo: v.Lo}
	}
	out.Valid = p.rows.Valid.Retain()
	p.rows.Release()
	p.rows = out
	return nil
}

func (p *prepared) prepareStrings(c *memory.Column, present int64) (err error) {
	var set recode.StringSet
	var codes *memory.Column
	if present > 0 {
		if codes, err = set.Encode(p.r, c); err != nil {
			return err
		}
		defer codes.Release()
	}
	if codes != nil {
		p.stats.Distinct = int64(len(set.Strings()))
	}
	if codes == nil || !worthCoding(p.stats.Distinct, present) {
		p.rows, err = recode.Flatten(p.r, c)
	} else {
		err = p.sortCodes(codes, set.Strings())
	}
	if p.ordered = p.rows; err == nil && present > 0 {
		p.stats.Min, p.stats.Max = p.bounds(0, c.Len)
	}
	return err
}

// sortCodes puts the dictionary in order, so that a page's least and greatest codes give its bounds.
func (p *prepared) sortCodes(codes *memory.Column, words []string) (err error) {
	sorted, ranks := slices.Sorted(slices.Values(words)), make([]uint16, len(words))
	for code, word := range words {
		rank, _ := slices.BinarySearch(sorted, word)
		ranks[code] = uint16(rank)
	}
	if p.rows, err = recode.Remap(p.r, codes, ranks, codes.Storage); err == nil {
		p.dictionary, err = recode.TextOf(p.r, int64(len(sorted)), func(i int64) string { return sorted[i] })
	}
	return err
}

// plainBound is at least the size of n rows in the PLAIN encoding.
func plainBound(c *memory.Column, from, n int64) int {
	if !c.Storage.IsText() {
		return int(n * c.Storage.Width())
	}
	rows := c.Slice(from, n)
	defer rows.Release()
	return 4*int(n) + len(recode.Text(rows))
}

// appendPlain encodes the rows that are not NULL. out must have plainBound of spare capacity.
func appendPlain(out []byte, c *memory.Column, physical format.Type) []byte {
	data, width := c.Data.Bytes(), c.Storage.Width()
	if c.Valid == nil && slices.Contains([]format.Type{format.Int32, format.Int64, format.Float, format.Double}, physical) {
		return append(out, data[:c.Len*width]...)
	}
	var flags int
	for i := range c.Len {
		switch {
		case c.IsNull(i):
		case physical == format.ByteArray:
			s := c.Str(i)
			out = append(le.AppendUint32(out, uint32(len(s))), s...)
		case physical == format.FixedLenByteArray:
			out = appendBigEndian(out, c.Int(i))
		case physical == format.Boolean:
			if flags%8 == 0 {
				out = append(out, 0)
			}
			out[len(out)-1] |= data[i] << (flags % 8)
			flags++
		default:
			out = append(out, data[i*width:][:width]...)
		}
	}
	return out
}
