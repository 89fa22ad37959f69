package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// maxStatisticBytes keeps long strings out of the footer and the page index.
const maxStatisticBytes = 256

var integerStorage = map[format.Type]memory.Storage{
	format.Boolean: memory.U8, format.Int32: memory.I32, format.Int64: memory.I64, format.FixedLenByteArray: memory.I128,
}

// bounds gives limits of some rows, not all NULL, as statistics spell them, or nil if there are none worth writing. They are
// exact for the whole chunk. A page's may be wider, by the value that TidyNulls put under its NULLs.
func (p *prepared) bounds(from, n int64) (lo, hi []byte) {
	c := p.ordered.Slice(from, n)
	defer c.Release()
	switch {
	case p.of.IsFloat():
		return floatBounds(c)
	case !p.of.HeldAsBytes():
		return p.integerBounds(recode.Bounds(c))
	case p.dictionary == nil:
		return spellBounds(stringBounds(c))
	}
	codes := recode.Bounds(c)
	return spellBounds(p.dictionary.Str(codes.Lo.Int64()), p.dictionary.Str(codes.Hi.Int64()))
}

func (p *prepared) integerBounds(r wide.Range) (lo, hi []byte) {
	s := integerStorage[p.physical]
	if s != memory.I128 {
		return le.AppendUint64(nil, r.Lo.Lo)[:s.Width()], le.AppendUint64(nil, r.Hi.Lo)[:s.Width()]
	}
	if lo, hi = appendBigEndian(nil, r.Lo), appendBigEndian(nil, r.Hi); p.of.Kind == plan.UUID {
		lo[0], hi[0] = lo[0]^0x80, hi[0]^0x80
	}
	return lo, hi
}

func appendBigEndian(out []byte, v wide.Int) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, uint64(v.Hi)), v.Lo)
}

// floatBounds gives none for rows with a NaN, which readers disagree on.
func floatBounds(c *memory.Column) (_, _ []byte) {
	if c.Storage == memory.F32 {
		return floatBoundsOf(memory.View[float32](c.Data)[:c.Len])
	}
	return floatBoundsOf(memory.View[float64](c.Data)[:c.Len])
}

func floatBoundsOf[T float32 | float64](values []T) (_, _ []byte) {
	lo, hi := values[0], values[0]
	for _, v := range values {
		lo, hi = min(lo, v), max(hi, v)
	}
	if math.IsNaN(float64(lo)) {
		return nil, nil
	}
	// The format asks for a lower bound of -0 and an upper bound of +0, whichever zero was met.
	if lo == 0 {
		lo = T(math.Copysign(0, -1))
	}
	if hi == 0 {
		hi = 0
	}
	return memory.AsBytes([]T{lo}), memory.AsBytes([]T{hi})
}

func spellBounds(lo, hi string) (_, _ []byte) {
	if max(len(lo), len(hi)) > maxStatisticBytes {
		return nil, nil
	}
	return append([]byte{}, lo...), append([]byte{}, hi...)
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
