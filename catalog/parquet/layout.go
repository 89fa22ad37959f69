package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"unsafe"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// layout turns values of one fixed width, as the PLAIN encoding has them, into a storage.
type layout struct {
	width   int
	storage memory.Storage
	convert func(out, in []byte) error // for all of in
	form    pipeline.Form              // 0 if a device cannot do the same
	unit    pipeline.Unit
}

// onDevice says how a device does the same.
func (l layout) onDevice(form pipeline.Form, unit pipeline.Unit) layout {
	l.form, l.unit = form, unit
	return l
}

var le = binary.LittleEndian

var (
	bytesAsIs = asIs(memory.U8, pipeline.Bit)
	int32s    = asIs(memory.I32, pipeline.Signed)
	uint32s   = asIs(memory.U32, pipeline.Unsigned)
	int64s    = asIs(memory.I64, pipeline.Signed)
	float32s  = asIs(memory.F32, pipeline.Unsigned)
	float64s  = asIs(memory.F64, pipeline.Signed)

	uint64s = each(8, memory.I128, func(b []byte) (wide.Int, bool) { return wide.FromUint(le.Uint64(b)), true }).
		onDevice(pipeline.Signed, pipeline.AsStored) // the column's bounds refuse what looks negative
	float16s = each(2, memory.F32, func(b []byte) (float32, bool) { return recode.HalfToFloat(le.Uint16(b)), true })

	milliseconds = each(8, memory.I64, func(b []byte) (int64, bool) {
		v := int64(le.Uint64(b))
		if recode.IsInfinite(v) {
			return v, true
		}
		return v * 1000, math.MinInt64/1000 <= v && v <= math.MaxInt64/1000
	}).onDevice(pipeline.Signed, pipeline.Milliseconds)
	shortMilliseconds = each(4, memory.I64, func(b []byte) (int64, bool) { return 1000 * int64(int32(le.Uint32(b))), true }).
				onDevice(pipeline.Signed, pipeline.Milliseconds)
	uuids       = each(16, memory.I128, func(b []byte) (wide.Int, bool) { return spell.UUIDOf(b), true })
	nanoseconds = each(8, memory.I64, func(b []byte) (int64, bool) {
		v := int64(le.Uint64(b))
		if recode.IsInfinite(v) {
			return v, true
		}
		return recode.NanosToMicros(v), true
	}).onDevice(pipeline.Signed, pipeline.Nanoseconds)

	// An INT96 is nanoseconds into a day, then the Julian day. The sum wraps as Spark's does when it writes far dates.
	int96s = each(12, memory.I64, func(b []byte) (int64, bool) {
		const julianEpoch, microsPerDay = 2440588, 86400e6
		return (int64(int32(le.Uint32(b[8:])))-julianEpoch)*microsPerDay + recode.NanosToMicros(int64(le.Uint64(b))), true
	}).onDevice(pipeline.Julian, pipeline.AsStored)
	intervals = each(12, memory.I128, func(b []byte) (wide.Int, bool) {
		return plan.IntervalValue(int32(le.Uint32(b)), int32(le.Uint32(b[4:])), 1000*int64(le.Uint32(b[8:]))).Int, true
	})
)

var errOutOfRange = errors.New("a value is too large for its type")

func asIs(s memory.Storage, form pipeline.Form) layout {
	return layout{int(s.Width()), s, func(out, in []byte) error {
		copy(out, in)
		return nil
	}, form, pipeline.AsStored}
}

// each converts one value at a time; value reports false for one that does not fit.
func each[T any](width int, s memory.Storage, value func([]byte) (T, bool)) layout {
	return layout{width, s, func(out, in []byte) error {
		values := viewAs[T](out)[:len(in)/width]
		for i := range values {
			var ok bool
			if values[i], ok = value(in[i*width:][:width]); !ok {
				return errOutOfRange
			}
		}
		return nil
	}, 0, pipeline.AsStored}
}

// viewAs views bytes, which must be aligned for T, as elements.
func viewAs[T any](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(zero)))
}

// bigEndian is the layout of decimals in so many bytes.
func bigEndian(width int) layout {
	if width > 8 {
		l := each(width, memory.I128, decimalOf)
		if width <= 16 {
			l.form = pipeline.BigEndian
		}
		return l
	}
	return layout{width, memory.I64, func(out, in []byte) error {
		// One load of eight bytes serves any width, if they are there to be read.
		values, unused := viewAs[int64](out)[:len(in)/width], uint(64-8*width)&63
		for i := range values {
			if rest := in[i*width:]; len(rest) >= 8 {
				values[i] = int64(binary.BigEndian.Uint64(rest)) >> unused
			} else {
				v, _ := decimalOf(rest[:width])
				values[i] = v.Int64()
			}
		}
		return nil
	}, pipeline.BigEndian, pipeline.AsStored}
}

// anyBigEndian is the layout of decimals in a BYTE_ARRAY. Having no width, it converts one value at a time.
var anyBigEndian = layout{storage: memory.I128, convert: func(out, in []byte) error {
	var ok bool
	if viewAs[wide.Int](out)[0], ok = decimalOf(in); !ok {
		return errOutOfRange
	}
	return nil
}}

// maxStoredPrecision is the most digits of a decimal that is read at all.
const maxStoredPrecision = 1000

// wideDecimals is the layout that rounds decimals of any length to doubles. A width of 0 is as in anyBigEndian.
func wideDecimals(width, scale int) layout {
	unit := new(big.Float).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
	value := func(b []byte) (float64, bool) {
		n := new(big.Int).SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		v, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(n), unit).Float64()
		return v, true
	}
	if width > 0 {
		return each(width, memory.F64, value)
	}
	return layout{storage: memory.F64, convert: func(out, in []byte) error {
		viewAs[float64](out)[0], _ = value(in)
		return nil
	}}
}

// decimalOf reads a big-endian two's-complement integer, and reports whether it fits.
func decimalOf(b []byte) (wide.Int, bool) {
	if len(b) == 0 {
		return wide.Int{}, true
	}
	v := wide.From(int64(int8(b[0])))
	if len(b) >= 8 {
		v, b = wide.From(int64(binary.BigEndian.Uint64(b))), b[7:]
	}
	if b = b[1:]; len(b) == 8 {
		return wide.Int{Hi: v.Int64(), Lo: binary.BigEndian.Uint64(b)}, true
	}
	for _, next := range b {
		if v.Hi<<8>>8 != v.Hi {
			return v, false
		}
		v = wide.Int{Hi: v.Hi<<8 | int64(v.Lo>>56), Lo: v.Lo<<8 | uint64(next)}
	}
	return v, true
}
