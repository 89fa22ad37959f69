package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// byteArrays collects values of varying length as text.
type byteArrays struct {
	*chunkDecoder
	offsets *memory.Buffer // of int64
	row     int
	text    scratch
	size    int // of the text so far
}

func newByteArrays(d *chunkDecoder, list pageList) (values, error) {
	b := &byteArrays{chunkDecoder: d, text: scratch{from: d.r}}
	var size int
	for _, h := range list.data {
		size += int(h.UncompressedSize)
	}
	_, err := b.text.resize(size, 0)
	if err == nil {
		b.offsets, err = d.r.Alloc((list.rows + 1) * 8)
	}
	if err != nil {
		b.release()
		return nil, err
	}
	memory.View[int64](b.offsets)[0] = 0
	return b, nil
}

func (b *byteArrays) release() {
	b.offsets.Release()
	b.text.release()
}

// room gives n bytes after the text so far.
func (b *byteArrays) room(n int) ([]byte, error) {
	all, err := b.text.resize(b.size+n, b.size)
	if err != nil {
		return nil, err
	}
	return all[b.size:], nil
}

func (b *byteArrays) add(h *page, data []byte, count int, valid []byte) (err error) {
	offsets := memory.View[int64](b.offsets)[b.row:][:h.values+1]
	switch ends := offsets[1:][:count]; {
	case count == 0:
	case h.usesDictionary():
		err = b.addCoded(ends, data)
	case b.width > 0 && (h.encoding == format.Plain || h.encoding == format.ByteStreamSplit):
		err = b.addFixed(ends, data, h.encoding)
	case h.encoding == format.Plain:
		err = b.addPlain(ends, data)
	case h.encoding == format.DeltaLengthByteArray:
		err = b.addCounted(ends, data)
	case h.encoding == format.DeltaByteArray:
		err = b.addPrefixed(ends, data)
	default:
		err = b.unknownEncoding(h)
	}
	if err != nil {
		return err
	}
	b.row, b.size = b.row+h.values, int(offsets[count])
	// A NULL ends where the value before it does.
	for row := len(valid); row > count; row-- {
		offsets[row] = offsets[count]
		count -= int(valid[row-1])
	}
	return nil
}

func (b *byteArrays) addPlain(ends []int64, data []byte) error {
	room, err := b.room(len(data))
	if err != nil {
		return err
	}
	var from, to int
	for i := range ends {
		if from += 4; from > len(data) {
			return errShortPage
		}
		n := int(le.Uint32(data[from-4:]))
		if n > len(data)-from {
			return errShortPage
		}
		recode.Append(room[to:], data[from:from+n])
		from, to = from+n, to+n
		ends[i] = int64(b.size + to)
	}
	return nil
}

func (b *byteArrays) addFixed(ends []int64, data []byte, encoding format.Encoding) error {
	size := len(ends) * b.width
	if len(data) < size {
		return errShortPage
	}
	room, err := b.room(size)
	if err != nil {
		return err
	}
	for i := range ends {
		ends[i] = int64(b.size + (i+1)*b.width)
	}
	if encoding == format.ByteStreamSplit {
		return joinStreams(room, data, b.width)
	}
	copy(room, data)
	return nil
}

func (b *byteArrays) addCoded(ends []int64, data []byte) error {
	codes, err := b.pageCodes(data, len(ends))
	if err != nil {
		return err
	}
	offsets, words := memory.View[uint32](b.dictionary.Data), b.dictionary.Text.Bytes()
	end := b.size
	for i, code := range codes {
		end += int(offsets[code+1] - offsets[code])
		ends[i] = int64(end)
	}
	room, err := b.room(end - b.size)
	if err != nil {
		return err
	}
	for _, code := range codes {
		room = room[recode.Append(room, words[offsets[code]:offsets[code+1]]):]
	}
	return nil
}

// addCounted decodes DELTA_LENGTH_BYTE_ARRAY: every length, then all the bytes.
func (b *byteArrays) addCounted(ends []int64, data []byte) error {
	text, err := decodeLengths(ends, data)
	if err != nil {
		return err
	}
	room, err := b.room(len(text))
	if err != nil {
		return err
	}
	copy(room, text)
	end := int64(b.size)
	for i, n := range ends {
		end += n
		ends[i] = end
	}
	return nil
}

func (b *byteArrays) addPrefixed(ends []int64, data []byte) error {
	p, err := b.parsePrefixed(data, len(ends))
	if err != nil {
		return err
	}
	end := int64(b.size)
	for i := range ends {
		end += p.shared[i] + p.added[i]
		ends[i] = end
	}
	room, err := b.room(int(end) - b.size)
	if err == nil {
		p.spell(room)
	}
	return err
}

func (b *byteArrays) finish() (*memory.Column, error) {
	b.text.buffer.Shrink(int64(b.size))
	c := &memory.Column{Storage: memory.Text64, Len: int64(b.row), Data: b.offsets, Text: b.text.buffer}
	if (b.Type.Kind == plan.String || b.Type.Kind == plan.JSON) && !recode.IsUTF8(c) {
		return nil, errors.New("a string is not valid UTF-8")
	}
	storage := memory.TextFor(c.Text.Size())
	offsets, err := recode.Rebase(b.r, c, storage, 0)
	if err != nil {
		return nil, err
	}
	return &memory.Column{Storage: storage, Len: c.Len, Data: offsets, Text: c.Text.Retain()}, nil
}

// typed gives a new reference to a decoded column, in which byte arrays that stand for numbers have become those.
func (d *chunkDecoder) typed(c *memory.Column) (*memory.Column, error) {
	if d.physical != format.ByteArray || d.Type.HeldAsBytes() {
		return c.Retain(), nil
	}
	out, err := memory.NewColumn(d.r, d.storage, c.Len)
	if err != nil {
		return nil, err
	}
	out.Valid = c.Valid.Retain()
	numbers, text := out.Data.Bytes(), c.Text.Bytes()
	for i := range c.Len {
		if err := d.convert(numbers[i*d.storage.Width():], text[recode.Offset(c, i):recode.Offset(c, i+1)]); err != nil {
			out.Release()
			return nil, err
		}
	}
	return out, nil
}
