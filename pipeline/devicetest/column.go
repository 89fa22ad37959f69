package devicetest

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

const reservation = "device test"

var little = binary.LittleEndian

// upload is a device buffer that lasts until the case ends. It may start at any multiple of width, as a slice does.
func (w *world) upload(data []byte, width int64) *memory.Buffer {
	skip := width * anyOf[int64](w, 0, 0, 0, 1, 3)
	whole, err := memory.Upload(w.device, reservation, append(make([]byte, skip), data...))
	w.check(err)
	defer whole.Release()
	b := whole.Slice(skip, int64(len(data)))
	w.t.Cleanup(b.Release)
	return b
}

// values is so many from next, often with repeats.
func (w *world) values(rows int64, next func() value) []value {
	out, distinct := make([]value, rows), anyOf(w, 3, 50, math.MaxInt, math.MaxInt)
	for i := range out {
		if i < distinct {
			out[i] = next()
		} else {
			out[i] = out[w.IntN(distinct)]
		}
	}
	return out
}

// column is random values of a class, in a random storage.
func (w *world) column(class functions.Class, rows int64) *memory.Column {
	switch class {
	case functions.Bool:
		return w.integers(wide.Between(0, 1), memory.U8, w.values(rows, func() value { return boolValue(!w.oneIn(4)) }))
	case functions.Int:
		return w.integersIn(anyOf(w, ranges...), rows)
	case functions.Wide:
		return w.integersIn(anyOf(w, wideRanges...), rows)
	case functions.Float:
		special := w.oneIn(2)
		return w.floats(w.values(rows, func() value { return value{f: w.float(special)} }))
	}
	return w.strings(w.values(rows, func() value { return value{s: w.text()} }))
}

func (w *world) integersIn(r wide.Range, rows int64) *memory.Column {
	return w.integers(r, w.storageFor(r), w.values(rows, func() value { return value{i: w.integerIn(r)} }))
}

func (w *world) storageFor(r wide.Range) memory.Storage {
	if s := memory.Storage(w.IntN(int(memory.I128) + 1)); w.oneIn(3) && r.Within(s.Range()) {
		return s
	}
	return memory.Narrowest(r)
}

// sortedIntegers ascends, and says so.
func (w *world) sortedIntegers(r wide.Range, rows int64) *memory.Column {
	values := w.values(rows, func() value { return value{i: w.integerIn(r)} })
	slices.SortFunc(values, compare)
	c := w.integers(r, w.storageFor(r), values)
	c.Sorted = true
	return c
}

func (w *world) integers(r wide.Range, s memory.Storage, values []value) *memory.Column {
	var data []byte
	for _, v := range values {
		data = append(data, memory.AsBytes([]wide.Int{v.i})[:s.Width()]...)
	}
	return w.remember(&memory.Column{Storage: s, Range: r}, data, values)
}

func (w *world) floats(values []value) *memory.Column {
	c := &memory.Column{Storage: anyOf(w, memory.F32, memory.F64)}
	var data []byte
	for _, v := range values {
		if c.Storage == memory.F32 {
			data = little.AppendUint32(data, math.Float32bits(float32(v.f)))
		} else {
			data = little.AppendUint64(data, math.Float64bits(v.f))
		}
	}
	return w.remember(c, data, values)
}

func (w *world) strings(values []value) *memory.Column {
	c, text := &memory.Column{Storage: anyOf(w, memory.Text32, memory.Text64, memory.Refs)}, []byte(anyOf(w, "", "unused"))
	offsets := []uint64{uint64(len(text))}
	for _, v := range values {
		text = append(text, v.s...)
		offsets = append(offsets, uint64(len(text)))
	}
	var data []byte
	if bytes := w.upload(text, 1); c.Storage == memory.Refs {
		c.Pins = []*memory.Buffer{bytes}
		for i, v := range values {
			data = little.AppendUint64(little.AppendUint64(data, uint64(bytes.Addr())+offsets[i]), uint64(len(v.s)))
		}
	} else {
		c.Text = bytes
		for _, offset := range offsets {
			data = append(data, little.AppendUint64(nil, offset)[:c.Storage.Width()]...)
		}
	}
	return w.remember(c, data, values)
}

func (w *world) remember(c *memory.Column, data []byte, values []value) *memory.Column {
	c.Len, c.Data = int64(len(values)), w.upload(data, c.Storage.Width())
	w.contents[c.Data] = values
	return c
}

// fetch is a host copy of a device buffer, or nil for nil.
func (w *world) fetch(b *memory.Buffer) *memory.Buffer {
	if b == nil {
		return nil
	}
	out, err := w.host.Reserve(reservation).Alloc(b.Size())
	w.check(err)
	w.t.Cleanup(out.Release)
	w.check(w.device.Read(out.Bytes(), b, 0))
	return out
}

// download reads a device column, and checks that its integers lie in its Range.
func (w *world) download(c *memory.Column) []value {
	w.t.Helper()
	if c.Storage == memory.Refs {
		packed, err := w.device.Pack(w.t.Context(), c)
		w.check(err)
		defer packed.Release()
		c = packed
	}
	host, out := &memory.Column{Storage: c.Storage, Data: w.fetch(c.Data), Text: w.fetch(c.Text)}, make([]value, c.Len)
	for i := range c.Len {
		switch {
		case c.Storage.IsText():
			out[i].s = string([]byte(host.Str(i)))
		case !c.Storage.IsInteger():
			out[i].f = host.Float(i)
		case !c.Range.Has(host.Int(i)):
			w.t.Fatalf("row %d is %v, outside its column's range %v", i, host.Int(i), c.Range)
		default:
			out[i].i = host.Int(i)
		}
	}
	return out
}
