package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// maxStatisticBytes keeps long strings out of the footer.
const maxStatisticBytes = 256

// prepared is one column of one part, with its encoding chosen and its statistics taken.
type prepared struct {
	r          memory.Reservation
	physical   format.Type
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
	switch {
	case f.Type.HeldAsBytes():
		return p.prepareStrings(c, c.Len-nulls)
	case nulls == c.Len:
		p.rows = c.Retain()
	case f.Type.IsFloat():
		p.rows = c.Retain()
		p.describeFloats(c)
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
	storage := map[format.Type]memory.Storage{
		format.Boolean: memory.U8, format.Int32: memory.I32, format.Int64: memory.I64, format.FixedLenByteArray: memory.I128,
	}[p.physical]
	p.stats.Min, p.stats.Max = plainInteger(c.Range.Lo, storage), plainInteger(c.Range.Hi, storage)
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
	p.stats.Min[0] ^= 0x80
	p.stats.Max[0] ^= 0x80
	return nil
}

func plainInteger(v wide.Int, s memory.Storage) []byte {
	if s == memory.I128 {
		return appendBigEndian(nil, v)
	}
	return le.AppendUint64(nil, v.Lo)[:s.Width()]
}

func appendBigEndian(out []byte, v wide.Int) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, uint64(v.Hi)), v.Lo)
}

// describeFloats gives no bounds for a column with a NaN, which readers disagree on.
func (p *prepared) describeFloats(c *memory.Column) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range c.Len {
		lo, hi = min(lo, c.Float(i)), max(hi, c.Float(i))
	}
	// The format asks for a lower bound of -0 and an upper bound of +0, whichever zero was met.
	if lo == 0 {
		lo = math.Copysign(0, -1)
	}
	if hi == 0 {
		hi = math.Abs(hi)
	}
	switch {
	case math.IsNaN(lo):
	case c.Storage == memory.F32:
		p.stats.Min, p.stats.Max = memory.AsBytes([]float32{float32(lo)}), memory.AsBytes([]float32{float32(hi)})
	default:
		p.stats.Min, p.stats.Max = memory.AsBytes([]float64{lo}), memory.AsBytes([]float64{hi})
	}
}

func (p *prepared) prepareStrings(c *memory.Column, present int64) (err error) {
	if present == 0 {
		p.rows, err = recode.Flatten(p.r, c)
		return err
	}
	var set recode.StringSet
	codes, err := set.Encode(p.r, c)
	if err != nil {
		return err
	}
	defer codes.Release()
	var lo, hi string
	if words := set.Strings(); codes != nil {
		lo, hi, p.stats.Distinct = slices.Min(words), slices.Max(words), int64(len(words))
	} else {
		lo, hi = stringBounds(c)
	}
	if max(len(lo), len(hi)) <= maxStatisticBytes {
		p.stats.Min, p.stats.Max = append([]byte{}, lo...), append([]byte{}, hi...)
	}
	if codes == nil || !worthCoding(p.stats.Distinct, present) {
		p.rows, err = recode.Flatten(p.r, c)
		return err
	}
	p.rows = codes.Retain()
	p.dictionary, err = recode.TextOf(p.r, p.stats.Distinct, func(i int64) string { return set.Strings()[i] })
	return err
}

func stringBounds(c *memory.Column) (lo, hi string) {
	first := true
	for i := range c.Len {
		if c.IsNull(i) {
			continue
		}
		switch s := c.Str(i); {
		case first:
			lo, hi, first = s, s, false
		case s != "" && lo != "" && lo[0] < s[0] && s[0] < hi[0]: // most rows need no call
		case s < lo:
			lo = s
		case s > hi:
			hi = s
		}
	}
	return lo, hi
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
