package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// layout is how one Arrow column travels. Only a key needs its meaning; any other column is just bits, which keeps it exact.
type layout struct {
	in      arrow.DataType
	out     arrow.Field
	width   int // of a value in Arrow, with a byte for a boolean; 0 if it varies
	storage memory.Storage
	// ordered says that the storage compares as the type does.
	ordered bool
}

var (
	signedStorage = map[int]memory.Storage{1: memory.I8, 2: memory.I16, 4: memory.I32, 8: memory.I64, 16: memory.I128}
	keyStorage    = map[arrow.Type]memory.Storage{
		arrow.UINT8: memory.U8, arrow.UINT16: memory.U16, arrow.UINT32: memory.U32, arrow.UINT64: memory.I128,
		arrow.FLOAT32: memory.F32, arrow.FLOAT64: memory.F64, arrow.FIXED_SIZE_BINARY: memory.Text64,
	}
)

func layoutOf(f arrow.Field, key bool) (layout, error) {
	l := layout{in: f.Type, out: f, storage: memory.Text64, ordered: true}
	if d, ok := f.Type.(*arrow.DictionaryType); ok {
		l.out.Type = d.ValueType
	}
	id := l.out.Type.ID()
	fixed, isFixed := l.out.Type.(arrow.FixedWidthDataType)
	switch {
	case id == arrow.STRING_VIEW:
		l.out.Type = arrow.BinaryTypes.String
	case id == arrow.BINARY_VIEW:
		l.out.Type = arrow.BinaryTypes.Binary
	case arrow.IsBaseBinary(id):
	case isFixed && id != arrow.DICTIONARY && id != arrow.EXTENSION && fixed.BitWidth() > 0:
		l.width = (fixed.BitWidth() + 7) / 8
		if s, ok := keyStorage[id]; ok && key {
			l.storage = s
		} else if s, ok := signedStorage[l.width]; ok {
			l.storage = s
		}
		l.ordered = id != arrow.FLOAT16 && id != arrow.DECIMAL256 && id != arrow.INTERVAL_DAY_TIME && id != arrow.INTERVAL_MONTH_DAY_NANO
	default:
		return l, fault.New(fault.Unsupported, "column %q is %s, which cannot be shuffled; flatten it, or encode it as binary", f.Name, f.Type)
	}
	return l, nil
}

// layouts describes a schema's columns, of which those at keys route the rows.
func layouts(schema *arrow.Schema, keys []int) (all []layout, err error) {
	if schema == nil || len(keys) == 0 {
		return nil, fault.New(fault.Query, "a shuffle needs a schema and at least one key column")
	}
	isKey := make([]bool, schema.NumFields())
	for _, k := range keys {
		if k < 0 || k >= len(isKey) {
			return nil, fault.New(fault.Query, "there is no key column %d among %d; count from 0", k, len(isKey))
		}
		isKey[k] = true
	}
	all = make([]layout, len(isKey))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = layoutOf(schema.Field(i), isKey[i])
	}
	return all, err
}

func schemaOf(columns []layout, metadata *arrow.Metadata) *arrow.Schema {
	fields := make([]arrow.Field, len(columns))
	for i, l := range columns {
		fields[i] = l.out
	}
	return arrow.NewSchema(fields, metadata)
}

// compare orders two values of a key as the devices do.
func (l layout) compare(a, b []byte) int {
	switch {
	case l.storage.IsText():
		return bytes.Compare(a, b)
	case l.storage.IsInteger():
		x, y := l.integer(a), l.integer(b)
		return cmp.Or(cmp.Compare(x.Hi, y.Hi), cmp.Compare(x.Lo, y.Lo))
	}
	return cmp.Compare(-float(b), -float(a)) // which puts NaN last
}

func (l layout) integer(value []byte) wide.Int {
	var v [1]wide.Int
	if !arrow.IsUnsignedInteger(l.out.Type.ID()) && int8(value[len(value)-1]) < 0 {
		v[0] = wide.From(-1)
	}
	copy(memory.AsBytes(v[:]), value)
	return v[0]
}

func float(value []byte) float64 {
	if len(value) == 4 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(value))
}
