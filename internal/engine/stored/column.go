package stored

import (
	"bytes"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// column is one field of a part: the buffers of a memory.Column, end to end.
type column struct {
	storage     memory.Storage
	data, valid int // bytes; the rest is text
	kept        Kept
}

func (c column) read(rows int64, room memory.Reservation) (*memory.Column, error) {
	rest, err := c.kept.Bytes()
	if err != nil {
		return nil, err
	}
	take := func(size int) (b *memory.Buffer) {
		if err == nil {
			if b, err = room.Alloc(int64(size)); err == nil {
				rest = rest[copy(b.Bytes(), rest):]
			}
		}
		return b
	}
	out := &memory.Column{Storage: c.storage, Len: rows, Data: take(c.data)}
	if c.valid > 0 {
		out.Valid = take(c.valid)
	}
	if c.storage.IsText() {
		out.Text = take(len(rest))
	} else if c.storage.IsInteger() {
		out.Range = c.storage.Range()
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// draft is a column that is being filled. A NULL is held as zero or as no text.
type draft struct {
	typ    plan.Type
	valid  []byte
	ints   []wide.Int // or where each string ends
	floats []float64
	text   []byte
}

func (d *draft) add(c *memory.Column, from, n int64) {
	if c.Valid != nil {
		d.valid = append(d.valid, c.Valid.Bytes()[from:from+n]...)
	} else {
		d.valid = append(d.valid, bytes.Repeat([]byte{1}, int(n))...)
	}
	isText, isFloat := d.typ.HeldAsBytes(), d.typ.IsFloat()
	for i := from; i < from+n; i++ {
		switch null := c.IsNull(i); {
		case isText:
			if !null {
				d.text = append(d.text, c.Str(i)...)
			}
			d.ints = append(d.ints, wide.From(int64(len(d.text))))
		case isFloat && null:
			d.floats = append(d.floats, 0)
		case isFloat:
			d.floats = append(d.floats, c.Float(i))
		case null:
			d.ints = append(d.ints, wide.Int{})
		default:
			d.ints = append(d.ints, c.Int(i))
		}
	}
}

// seal puts the draft on a shelf in the narrowest storage that holds it, and empties it.
func (d *draft) seal(shelf Shelf) (c column, err error) {
	var data []byte
	switch {
	case d.typ.Kind == plan.Float32:
		c.storage, data = memory.F32, packed(d.floats, func(v float64) float32 { return float32(v) })
	case d.typ.Kind == plan.Float64:
		c.storage, data = memory.F64, memory.AsBytes(d.floats)
	case d.typ.HeldAsBytes():
		c.storage = memory.TextFor(int64(len(d.text)))
		data = append(make([]byte, c.storage.Width()), lowBytes(d.ints, c.storage.Width())...)
	default:
		c.storage = memory.Narrowest(wide.Range{Lo: slices.MinFunc(d.ints, wide.Int.Cmp), Hi: slices.MaxFunc(d.ints, wide.Int.Cmp)})
		data = lowBytes(d.ints, c.storage.Width())
	}
	if c.data = len(data); bytes.IndexByte(d.valid, 0) >= 0 {
		c.valid = len(d.valid)
	}
	c.kept, err = shelf.Put(slices.Concat(data, d.valid[:c.valid], d.text))
	*d = draft{d.typ, d.valid[:0], d.ints[:0], d.floats[:0], d.text[:0]}
	return c, err
}

func lowBytes(ints []wide.Int, width int64) []byte {
	switch width {
	case 1:
		return packed(ints, func(v wide.Int) uint8 { return uint8(v.Lo) })
	case 2:
		return packed(ints, func(v wide.Int) uint16 { return uint16(v.Lo) })
	case 4:
		return packed(ints, func(v wide.Int) uint32 { return uint32(v.Lo) })
	case 8:
		return packed(ints, func(v wide.Int) uint64 { return v.Lo })
	}
	return memory.AsBytes(ints)
}

func packed[T, U any](values []T, convert func(T) U) []byte {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = convert(v)
	}
	return memory.AsBytes(out)
}
