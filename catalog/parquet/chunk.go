package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// chunkDecoder turns the pages of one chunk into a column.
type chunkDecoder struct {
	*column
	r     memory.Reservation
	pages *pageReader

	dictionary *memory.Column // nil if there is none
	valid      *memory.Buffer // nil until a NULL is met
	small      scratch        // a page's levels, codes or lengths
	plain      scratch        // a page's values as the PLAIN encoding has them
}

// values receives the rows of a chunk, a page at a time.
type values interface {
	// add decodes so many values and spreads them over the next rows, whose validity is nil if none is NULL.
	add(h *page, data []byte, count int, valid []byte) error
	finish() (*memory.Column, error)
	release()
}

// readChunk decodes n rows, starting at from, of a chunk that has so many in all.
func readChunk(ctx context.Context, pages *pageReader, c *column, from, n, rows int64) (out *memory.Column, err error) {
	defer recoverDamage(&err)
	if c.shape != nil {
		return readNested(ctx, pages, c, from, n, rows)
	}
	d := newChunkDecoder(pages, c)
	defer d.release()
	list, err := pages.list(ctx, from, from+n, rows)
	if err != nil {
		return nil, err
	}
	if err := d.readDictionary(ctx, list.dictionary); err != nil {
		return nil, err
	}
	if out, err = d.decode(ctx, list); err != nil {
		return nil, err
	}
	defer out.Release()
	out.Valid = d.valid.Retain()
	if out, err = d.typed(out); err != nil {
		return nil, err
	}
	defer out.Release()
	return out.Slice(from-list.firstRow, n), nil
}

func newChunkDecoder(pages *pageReader, c *column) *chunkDecoder {
	r := pages.stored.from
	return &chunkDecoder{column: c, r: r, pages: pages, small: scratch{from: r}, plain: scratch{from: r}}
}

// readDictionary accepts nil.
func (d *chunkDecoder) readDictionary(ctx context.Context, h *page) (err error) {
	if h != nil && h.values > 0 {
		d.dictionary, err = d.decode(ctx, pageList{data: []page{*h}, rows: int64(h.values)})
	}
	return err
}

func (d *chunkDecoder) release() {
	d.dictionary.Release()
	d.valid.Release()
	d.small.release()
	d.plain.release()
}

func (d *chunkDecoder) decode(ctx context.Context, list pageList) (*memory.Column, error) {
	to, err := d.newValues(list)
	if err != nil {
		return nil, err
	}
	defer to.release()
	var row int
	for i := range list.data {
		h := &list.data[i]
		levels, data, err := d.pages.body(h)
		if err != nil {
			return nil, err
		}
		var valid []byte
		if d.optional && h.Type != format.DictionaryPage {
			if valid, data, err = d.validity(h, levels, data, row, list.rows); err != nil {
				return nil, err
			}
		}
		if err := to.add(h, data, h.values-bytes.Count(valid, []byte{0}), valid); err != nil {
			return nil, err
		}
		if row += h.values; ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return to.finish()
}

func (d *chunkDecoder) newValues(list pageList) (values, error) {
	storage, coded := d.storage, list.coded && d.dictionary != nil
	switch {
	case coded && d.Type.HeldAsBytes():
		return newFixedValues(d, memory.U32, list.rows, true)
	case d.physical == format.ByteArray || d.Type.HeldAsBytes():
		return newByteArrays(d, list)
	case coded && d.dictionary.Storage.IsInteger():
		// Narrowing the dictionary narrows every row for nothing.
		storage = memory.Narrowest(recode.Bounds(d.dictionary))
		narrow, err := recode.Convert(d.r, d.dictionary, storage)
		if err != nil {
			return nil, err
		}
		d.dictionary.Release()
		d.dictionary = narrow
	}
	return newFixedValues(d, storage, list.rows, false)
}

// validity decodes a page's definition levels into d.valid. It gives the page's share, or nil if it has no NULLs, and
// the page's values.
func (d *chunkDecoder) validity(h *page, levels, data []byte, row int, rows int64) (valid, rest []byte, err error) {
	encoding, runs := h.V1.V.DefinitionEncoding, levels
	if rest = data; h.Type == format.DataPage && encoding != format.BitPacked {
		if runs, rest, err = cutPrefixed(data); err != nil {
			return nil, nil, err
		}
	}
	if isRunOfOnes(runs, h.values) {
		return nil, rest, nil
	}
	if valid, err = d.validRows(rows); err != nil {
		return nil, nil, err
	}
	valid = valid[row:][:h.values]
	rest, err = d.decodeLevels(valid, 1, h, encoding, levels, data)
	return valid, rest, err
}

// validRows gives d.valid, which starts with no NULLs.
func (d *chunkDecoder) validRows(rows int64) (_ []byte, err error) {
	if d.valid == nil {
		if d.valid, err = d.r.Alloc(rows); err != nil {
			return nil, err
		}
		fill(d.valid.Bytes(), 1)
	}
	return d.valid.Bytes(), nil
}

// flags decodes runs of single bits.
func (d *chunkDecoder) flags(out, in []byte) error {
	runs, err := sized[uint32](&d.small, len(out))
	if err != nil {
		return err
	}
	if err := decodeHybrid(runs, in, 1); err != nil {
		return err
	}
	var all uint32
	for i, v := range runs {
		out[i], all = byte(v), all|v
	}
	if all > 1 {
		return errors.New("a page has a flag that is neither 0 nor 1")
	}
	return nil
}

// codes decodes a page of dictionary codes into out, and checks them.
func (d *chunkDecoder) codes(out []uint32, data []byte) error {
	if d.dictionary == nil {
		return errors.New("a page refers to a dictionary that is missing")
	}
	if len(data) == 0 {
		return errShortPage
	}
	if err := decodeHybrid(out, data[1:], int(data[0])); err != nil {
		return err
	}
	if len(out) == 0 {
		return nil
	}
	if _, most := recode.Extremes(out); most >= d.dictionary.Len {
		return fmt.Errorf("a page refers to entry %d of a dictionary of %d", most, d.dictionary.Len)
	}
	return nil
}

// pageCodes decodes a page's codes into d.small.
func (d *chunkDecoder) pageCodes(data []byte, count int) ([]uint32, error) {
	codes, err := sized[uint32](&d.small, count)
	if err != nil {
		return nil, err
	}
	return codes, d.codes(codes, data)
}

func (d *chunkDecoder) unknownEncoding(h *page) error {
	return fault.New(fault.Unsupported, "it stores %s in encoding %d (%s); write the file again with plain or dictionary encoding",
		d.physical, int(h.encoding), h.encoding)
}
