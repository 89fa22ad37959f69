package parquet

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/memory"
)

const (
	headerGuess   = 1 << 10  // bytes that nearly every page header fits
	maxHeaderSize = 16 << 20 // a header may hold two whole strings as statistics
	maxReadAhead  = 8 << 20
	// A page may expand to this even if the footer says less of its whole chunk, since not every writer counts well.
	harmlessPageSize = 16 << 20
)

var errStrayDictionary = errors.New("a dictionary page is out of place")

// pageReader finds, checks and decompresses the pages of one column chunk.
type pageReader struct {
	in      io.ReaderAt
	chunk   *chunk
	dataEnd int64

	readAhead   int64
	window      []byte // of the file, in stored
	windowStart int64
	stored      scratch
	expanded    scratch
}

type page struct {
	pageHeader
	offset   int64 // of the bytes that follow the header
	values   int   // NULLs included
	encoding format.Encoding
}

// newPageReader reads a small chunk in one call if all of it is wanted, and otherwise a page at a time.
func newPageReader(in io.ReaderAt, r memory.Reservation, c *chunk, dataEnd int64, whole bool) *pageReader {
	p := &pageReader{in: in, chunk: c, dataEnd: dataEnd, stored: scratch{from: r}, expanded: scratch{from: r}}
	if whole && c.size <= maxReadAhead {
		p.readAhead = c.size + headerGuess
	}
	return p
}

func (p *pageReader) release() {
	p.stored.release()
	p.expanded.release()
}

// bytesAt is valid until the next call.
func (p *pageReader) bytesAt(offset, n int64) ([]byte, error) {
	if n > p.dataEnd-offset {
		return nil, errors.New("a page runs past the end of the file")
	}
	if offset < p.windowStart || offset+n > p.windowStart+int64(len(p.window)) || p.window == nil {
		var err error
		if p.window, err = p.stored.resize(int(min(max(n, p.readAhead), p.dataEnd-offset)), 0); err != nil {
			return nil, err
		}
		p.windowStart = offset
		if _, err := p.in.ReadAt(p.window, offset); err != nil {
			return nil, err
		}
	}
	return p.window[offset-p.windowStart:][:n], nil
}

func (p *pageReader) header(offset int64) (page, error) {
	for size := int64(headerGuess); ; size *= 4 {
		b, err := p.bytesAt(offset, min(size, p.dataEnd-offset))
		if err != nil {
			return page{}, err
		}
		var h page
		n, err := unmarshal(b, &h.pageHeader)
		if err == nil {
			h.offset = offset + int64(n)
			if int64(h.UncompressedSize) > max(p.chunk.expanded, harmlessPageSize) {
				return h, fmt.Errorf("the page at byte %d claims %d bytes, of %d in its chunk", h.offset, h.UncompressedSize, p.chunk.expanded)
			}
			return h, h.complete()
		}
		if int64(len(b)) < size || size >= maxHeaderSize {
			return page{}, fmt.Errorf("the page header at byte %d is unreadable (%w)", offset, err)
		}
	}
}

// complete copies out what the kinds of header have in common.
func (h *page) complete() error {
	ok := true
	switch h.Type {
	case format.DataPage:
		h.values, h.encoding, ok = int(h.V1.V.NumValues), h.V1.V.Encoding, h.V1.Valid
	case format.DataPageV2:
		v2 := h.V2.V
		h.values, h.encoding = int(v2.NumValues), v2.Encoding
		ok = h.V2.Valid && v2.DefinitionBytes >= 0 && v2.RepetitionBytes >= 0 &&
			int64(v2.DefinitionBytes)+int64(v2.RepetitionBytes) <= int64(min(h.CompressedSize, h.UncompressedSize))
	case format.DictionaryPage:
		h.values, h.encoding, ok = int(h.Dictionary.V.NumValues), format.Plain, h.Dictionary.Valid
		ok = ok && h.values/8 <= int(h.UncompressedSize) // an entry takes at least a bit
	}
	if !ok || h.values < 0 || h.CompressedSize < 0 || h.UncompressedSize < 0 {
		return fmt.Errorf("the page header that ends at byte %d makes no sense", h.offset)
	}
	return nil
}

func (h *page) usesDictionary() bool {
	return h.encoding == format.RLEDictionary || h.encoding == format.PlainDictionary //nolint:staticcheck // old files still use it
}

// pageList is the pages that cover some rows of a chunk.
type pageList struct {
	dictionary *page
	data       []page
	firstRow   int64
	rows       int64
	coded      bool // every data page holds dictionary codes
}

// list walks the headers up to row `to`, of a chunk that has so many rows.
func (p *pageReader) list(ctx context.Context, from, to, rows int64) (pageList, error) {
	l := pageList{coded: true}
	for offset, row := p.chunk.start, int64(0); row < to; {
		// Only a page's start is held to the chunk's size, since old parquet-mr left the dictionary's header out of it.
		if offset >= p.chunk.start+p.chunk.size {
			return l, fmt.Errorf("its pages end after %d of %d rows", row, rows)
		}
		h, err := p.header(offset)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return l, err
		}
		offset = h.offset + int64(h.CompressedSize)
		if h.Type == format.DictionaryPage {
			if l.dictionary != nil || row > 0 {
				return l, errStrayDictionary
			}
			l.dictionary = new(h)
			continue
		}
		if row += int64(h.values); row > rows {
			return l, fmt.Errorf("its pages have more than its %d rows", rows)
		}
		if row <= from {
			l.firstRow = row
		} else if h.values > 0 {
			l.data, l.rows, l.coded = append(l.data, h), l.rows+int64(h.values), l.coded && h.usesDictionary()
		}
	}
	return l, nil
}

// verify checks a page's stored bytes against its checksum, if it has one.
func (h *page) verify(stored []byte) error {
	if h.Checksum.Valid && crc32.ChecksumIEEE(stored) != uint32(h.Checksum.V) {
		return fmt.Errorf("the page at byte %d fails its checksum", h.offset)
	}
	return nil
}

// body is sections, for a flat column.
func (p *pageReader) body(h *page) (levels, data []byte, err error) {
	_, levels, data, err = p.sections(h)
	return levels, data, err
}

// sections gives a page's bytes, decompressed and valid until the next call. Only a version 2 page has its levels apart.
func (p *pageReader) sections(h *page) (repetitions, definitions, data []byte, err error) {
	if data, err = p.bytesAt(h.offset, int64(h.CompressedSize)); err == nil {
		err = h.verify(data)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	size, compressed := int(h.UncompressedSize), p.chunk.codec != format.Uncompressed && h.compressed()
	if v2 := h.V2.V; h.Type == format.DataPageV2 {
		end := int(v2.RepetitionBytes + v2.DefinitionBytes)
		repetitions, definitions, data, size = data[:v2.RepetitionBytes], data[v2.RepetitionBytes:end], data[end:], size-end
	}
	if !compressed {
		return repetitions, definitions, data, nil
	}
	if size == 0 {
		return repetitions, definitions, data[:0], nil
	}
	out, err := p.expanded.resize(size, 0)
	if err != nil {
		return nil, nil, nil, err
	}
	return repetitions, definitions, out, decompress(p.chunk.codec, out, data)
}
