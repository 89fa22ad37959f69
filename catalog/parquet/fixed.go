package parquet

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// fixedValues collects values of one width: numbers, or the codes of strings.
type fixedValues struct {
	*chunkDecoder
	out       *memory.Column
	rest      []byte // of out.Data
	keepCodes bool
}

func newFixedValues(d *chunkDecoder, s memory.Storage, rows int64, keepCodes bool) (values, error) {
	out, err := memory.NewColumn(d.r, s, rows)
	if err != nil {
		return nil, err
	}
	if keepCodes {
		out.Dict = d.dictionary.Retain()
	}
	return &fixedValues{d, out, out.Data.Bytes(), keepCodes}, nil
}

func (f *fixedValues) release() { f.out.Release() }

func (f *fixedValues) finish() (*memory.Column, error) { return f.out.Retain(), nil }

func (f *fixedValues) add(h *page, data []byte, count int, valid []byte) error {
	width := f.out.Storage.Width()
	out := f.rest[:int64(h.values)*width]
	if f.rest = f.rest[len(out):]; count == 0 {
		return nil
	}
	var codes []uint32
	var err error
	switch {
	case f.keepCodes:
		err = f.codes(viewAs[uint32](out)[:count], data)
	case h.usesDictionary():
		codes, err = f.pageCodes(data, count)
	default:
		if data, err = f.toPlain(h, data, count); err == nil {
			err = f.convert(out, data)
		}
	}
	if err != nil {
		return err
	}
	byWidth := [...]func([]byte, *memory.Column, []uint32, []byte, int){
		1: place[uint8], 2: place[uint16], 4: place[uint32], 8: place[uint64], 16: place[wide.Int],
	}
	byWidth[width](out, f.dictionary, codes, valid, count)
	return nil
}

// place looks up codes, if there are any, and then moves count values from the start of out to the rows that are valid.
func place[T any](bytes []byte, dictionary *memory.Column, codes []uint32, valid []byte, count int) {
	out := viewAs[T](bytes)
	if codes != nil {
		entries, dense := memory.View[T](dictionary.Data), out[:len(codes)]
		for i, code := range codes {
			dense[i] = entries[code]
		}
	}
	for row := len(valid) - 1; count > 0 && count <= row; row-- {
		out[row] = out[count-1]
		count -= int(valid[row])
	}
}

// toPlain gives exactly count values as the PLAIN encoding has them, but with a byte for each boolean.
func (f *fixedValues) toPlain(h *page, data []byte, count int) ([]byte, error) {
	size, boolean := count*f.width, f.physical == format.Boolean
	if h.encoding == format.Plain && !boolean {
		if len(data) < size {
			return nil, errShortPage
		}
		return data[:size], nil
	}
	out, err := f.plain.resize(size, 0)
	if err != nil {
		return nil, err
	}
	switch {
	case h.encoding == format.Plain:
		if len(data) < (count+7)/8 {
			return nil, errShortPage
		}
		for i := range out {
			out[i] = data[i/8] >> (i % 8) & 1
		}
	case h.encoding == format.RLE && boolean:
		if data, _, err = cutPrefixed(data); err == nil {
			err = f.flags(out, data)
		}
	case h.encoding == format.DeltaBinaryPacked && f.physical == format.Int32:
		err = f.deltas32(viewAs[int32](out), data)
	case h.encoding == format.DeltaBinaryPacked && f.physical == format.Int64:
		_, err = decodeDeltas(viewAs[int64](out), data)
	case h.encoding == format.ByteStreamSplit && !boolean:
		err = joinStreams(out, data, f.width)
	case h.encoding == format.DeltaByteArray && f.physical == format.FixedLenByteArray:
		err = f.prefixedFixed(out, data, count)
	default:
		err = f.unknownEncoding(h)
	}
	return out, err
}

// deltas32 works in 64 bits, since some writers let the difference of two 32-bit values take 33.
func (f *fixedValues) deltas32(out []int32, data []byte) error {
	long, err := sized[int64](&f.small, len(out))
	if err != nil {
		return err
	}
	_, err = decodeDeltas(long, data)
	for i, v := range long {
		out[i] = int32(v)
	}
	return err
}

func (f *fixedValues) prefixedFixed(out, data []byte, count int) error {
	p, err := f.parsePrefixed(data, count)
	if err != nil {
		return err
	}
	for i, shared := range p.shared {
		if shared+p.added[i] != int64(f.width) {
			return errShortPage
		}
	}
	p.spell(out)
	return nil
}
