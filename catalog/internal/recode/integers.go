package recode

import (
	"sync"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Bounds is the exact range of a column of integers that has at least one row, those under NULLs included.
func Bounds(c *memory.Column) wide.Range { return integersOf(c).bounds() }

// Ascends reports whether a column of integers never falls, and if so how many different values it has.
func Ascends(c *memory.Column) (distinct int64, ok bool) { return integersOf(c).ascends() }

// Convert gives c's integers in storage s, which must hold them. It shares what it need not change.
func Convert(r memory.Reservation, c *memory.Column, s memory.Storage) (*memory.Column, error) {
	if c.Storage == s {
		return c.Retain(), nil
	}
	out, err := memory.NewColumn(r, s, c.Len)
	if err != nil {
		return nil, err
	}
	integersOf(c).copyTo(out)
	out.Valid, out.Range = c.Valid.Retain(), c.Range
	return out, nil
}

// Remap looks up the low 16 bits of each integer in table, and gives the results as U8 or U16.
func Remap(r memory.Reservation, c *memory.Column, table []uint16, s memory.Storage) (*memory.Column, error) {
	out, err := memory.NewColumn(r, s, c.Len)
	if err != nil {
		return nil, err
	}
	codesOf(c).remapTo(out, table)
	out.Valid = c.Valid.Retain()
	return out, nil
}

// codeTables are reused, since making them would cost more than coding a short column.
type codeTables struct {
	seen  [1 << 16]bool
	codes [1 << 16]uint16
}

var spareTables = sync.Pool{New: func() any { return new(codeTables) }}

// CodeIntegers lists the values of a column in order, and gives each row's place in the list as U16. It gives nil if the
// column is I128, or if its Range has more members than a U16 numbers.
func CodeIntegers(r memory.Reservation, c *memory.Column) (codes *memory.Column, members []int64, err error) {
	size, lo := c.Range.Size(), c.Range.Lo.Int64()
	if c.Storage == memory.I128 || size > 1<<16 {
		return nil, nil, nil
	}
	spare := spareTables.Get().(*codeTables)
	defer spareTables.Put(spare)
	seen, table := &spare.seen, spare.codes[:]
	clear(seen[:size])
	codesOf(c).mark(seen, lo)
	for i, ok := range seen[:size] {
		if ok {
			table[uint16(lo+int64(i))] = uint16(len(members))
			members = append(members, lo+int64(i))
		}
	}
	codes, err = Remap(r, c, table, memory.U16)
	return codes, members, err
}

// integers is a column's values at their own width, so that one switch serves every loop.
type integers interface {
	bounds() wide.Range
	ascends() (int64, bool)
	copyTo(out *memory.Column)
	sketch(s *Sketch)
}

// codes is integers that index a dictionary or a small table, and so are never I128.
type codes interface {
	remapTo(out *memory.Column, table []uint16)
	spelledBytes(offsets []uint32, valid []byte) int64
	spell(out, dict *memory.Column, valid []byte)
	finder(runs [][2]int64) func(from, to int64) int64
	// mark sets seen[v-lo] for each v.
	mark(seen *[1 << 16]bool, lo int64)
}

type integer interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | int64
}

type narrow[T integer] []T

func narrowOf[T integer](c *memory.Column) narrow[T] { return memory.View[T](c.Data)[:c.Len] }

func codesOf(c *memory.Column) codes { return integersOf(c).(codes) }

// integersOf views floats as their bits.
func integersOf(c *memory.Column) integers {
	switch c.Storage {
	case memory.U8:
		return narrowOf[uint8](c)
	case memory.I8:
		return narrowOf[int8](c)
	case memory.U16:
		return narrowOf[uint16](c)
	case memory.I16:
		return narrowOf[int16](c)
	case memory.U32, memory.F32:
		return narrowOf[uint32](c)
	case memory.I32:
		return narrowOf[int32](c)
	case memory.I64, memory.F64:
		return narrowOf[int64](c)
	default:
		return wides(memory.View[wide.Int](c.Data)[:c.Len])
	}
}

func (in narrow[T]) bounds() wide.Range { return wide.Between(Extremes(in)) }

func (in narrow[T]) ascends() (int64, bool) {
	distinct, last := int64(1), in[0]
	for _, v := range in {
		if v < last {
			return 0, false
		}
		var rise int64
		if v != last {
			rise = 1
		}
		distinct, last = distinct+rise, v
	}
	return distinct, true
}

func (in narrow[T]) copyTo(out *memory.Column) {
	switch out.Storage.Width() {
	case 1:
		cast(narrowOf[uint8](out), in)
	case 2:
		cast(narrowOf[uint16](out), in)
	case 4:
		cast(narrowOf[uint32](out), in)
	case 8:
		cast(narrowOf[int64](out), in)
	default:
		values := memory.View[wide.Int](out.Data)
		for i, v := range in {
			values[i] = wide.From(int64(v))
		}
	}
}

func cast[To, From integer](out narrow[To], in narrow[From]) {
	out = out[:len(in)]
	for i, v := range in {
		out[i] = To(v)
	}
}

func (in narrow[T]) remapTo(out *memory.Column, table []uint16) {
	if out.Storage == memory.U8 {
		lookUp(narrowOf[uint8](out), in, table)
	} else {
		lookUp(narrowOf[uint16](out), in, table)
	}
}

func lookUp[To, From integer](out narrow[To], in narrow[From], table []uint16) {
	out = out[:len(in)]
	for i, v := range in {
		out[i] = To(table[uint16(v)])
	}
}

func (in narrow[T]) sketch(s *Sketch) {
	for _, v := range in {
		s.add(mix(uint64(v)))
	}
}

func (in narrow[T]) mark(seen *[1 << 16]bool, lo int64) {
	for _, v := range in {
		seen[uint16(int64(v)-lo)] = true
	}
}
