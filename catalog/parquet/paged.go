package parquet

import (
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// errHostOnly is never shown: the host's reader is asked next.
var errHostOnly = errors.New("only the host decodes these pages")

// deviceCodecs are those that a device undoes. The host undoes any other as it reads the pages.
var deviceCodecs = map[format.CompressionCodec]pipeline.Codec{
	format.Uncompressed: pipeline.Stored, format.Snappy: pipeline.Snappy, format.Lz4Raw: pipeline.LZ4, format.Zstd: pipeline.Zstd,
}

// Pages implements catalog.Pager.
func (s *source) Pages(ctx context.Context, part, field int, from, rows int64, expand bool, r memory.Reservation) (_ *catalog.Pages, err error) {
	defer recoverDamage(&err)
	p := s.parts[part]
	f, typ := s.files[p.file], s.fields[field].Type
	k, unchanged := s.asStored(part, field)
	if !unchanged || f.remote != nil || f.columns[k].valueForm() == 0 || !typ.IsExact() && typ != f.columns[k].Type {
		return nil, errHostOnly
	}
	in, err := f.reopen()
	if err != nil {
		return nil, err
	}
	defer closeInput(in)
	c, g := &f.columns[k], &f.groups[p.group]
	reader, from := newPageReader(in, r, &g.chunks[k], f.dataEnd, false), p.from+from
	defer reader.release()
	list, err := reader.list(ctx, from, from+rows, g.rows)
	if err != nil {
		return nil, err
	}
	headers := list.data
	if list.dictionary != nil {
		headers = append([]page{*list.dictionary}, headers...)
	}
	codec, asStored := deviceCodecs[reader.chunk.codec]
	if expand && codec == pipeline.Zstd {
		codec, asStored = pipeline.Stored, false
	}
	out, row := &catalog.Pages{List: make([]pipeline.Page, 0, len(headers))}, list.firstRow
	for _, h := range headers {
		described, err := c.devicePage(&h, codec, asStored)
		if err != nil {
			return nil, err
		}
		if h.usesDictionary() && list.dictionary == nil {
			return nil, errHostOnly
		}
		if h.Type != format.DictionaryPage {
			described.Skip, row = max(from-row, 0), row+described.Values
			described.Take = described.Values - described.Skip - max(row-from-rows, 0)
		}
		if described.Codec == pipeline.Zstd {
			out.Slowest = max(out.Slowest, described.Expanded)
		}
		described.Offset, out.Bytes = out.Bytes, out.Bytes+described.Size
		out.List = append(out.List, described)
	}
	if h := list.dictionary; list.coded && h != nil && c.Type.HeldAsBytes() && 0 < h.values && h.values <= catalog.MaxWords {
		d := &chunkDecoder{column: c, r: r, pages: reader, small: scratch{from: r}, plain: scratch{from: r}}
		defer d.release()
		words, err := d.decode(ctx, pageList{data: []page{*h}, rows: int64(h.values)})
		if err != nil {
			return nil, err
		}
		defer words.Release()
		for i := range words.Len {
			out.Words = append(out.Words, strings.Clone(words.Str(i)))
		}
	}
	out.Read = f.pagesReader(&g.chunks[k], inOneRead(out, headers, asStored), asStored, r)
	return out, nil
}

// inOneRead gives the pages to copy. If that needs no work on each, they become one, with the headers between them.
func inOneRead(out *catalog.Pages, headers []page, asStored bool) []page {
	first, last := headers[0], headers[len(headers)-1]
	size := last.offset + int64(last.CompressedSize) - first.offset
	if !asStored || size > min(out.Bytes+out.Bytes/8+headerGuess, math.MaxInt32) ||
		slices.ContainsFunc(headers, func(h page) bool { return h.Checksum.Valid }) {
		return headers
	}
	for i, h := range headers {
		out.List[i].Offset = h.offset - first.offset
	}
	out.Bytes, first.CompressedSize = size, int32(size)
	return []page{first}
}

func (f *file) pagesReader(c *chunk, headers []page, asStored bool, r memory.Reservation) func(catalog.Outlet) error {
	return func(to catalog.Outlet) (err error) {
		defer recoverDamage(&err)
		in, err := f.reopen()
		if err != nil {
			return err
		}
		defer closeInput(in)
		reader := newPageReader(in, r, c, f.dataEnd, false)
		defer reader.release()
		for i := range headers {
			if err := reader.copyPage(&headers[i], asStored, to); err != nil {
				return err
			}
		}
		return nil
	}
}

// valueForm is 0 for a column that only the host decodes.
func (c *column) valueForm() pipeline.Form {
	switch {
	case c.physical != format.ByteArray:
		return c.form
	case c.Type.Kind == plan.String:
		return pipeline.UTF8
	case c.Type.Kind == plan.Blob:
		return pipeline.Bytes
	}
	return 0
}

// devicePage leaves the page's place and rows unset.
func (c *column) devicePage(h *page, codec pipeline.Codec, asStored bool) (pipeline.Page, error) {
	p := pipeline.Page{Size: int64(h.CompressedSize), Expanded: int64(h.UncompressedSize), Values: int64(h.values)}
	p.Form, p.Unit, p.Width = c.valueForm(), c.unit, int64(c.width)
	if p.Codec = codec; !asStored && h.compressed() {
		p.Size = p.Expanded
	}
	switch v2 := h.V2.V; {
	case h.Type == format.DataPageV2:
		if p.LevelBytes = int64(v2.DefinitionBytes); c.optional {
			p.Levels = pipeline.LevelsApart
		}
		empty := h.CompressedSize == v2.DefinitionBytes
		if !h.compressed() || empty {
			p.Codec = pipeline.Stored
		}
		if v2.RepetitionBytes > 0 || empty && h.UncompressedSize != h.CompressedSize {
			return p, errHostOnly
		}
	case h.Type == format.DataPage && c.optional:
		if p.Levels = pipeline.PrefixedLevels; h.V1.V.DefinitionEncoding != format.RLE {
			return p, errHostOnly
		}
	}
	little, text := p.Form == pipeline.Signed || p.Form == pipeline.Unsigned, p.Form >= pipeline.Bytes
	switch {
	case h.Type == format.DictionaryPage && p.Form != pipeline.Bit:
		p.Encoding = pipeline.Entries
	case h.Type == format.DictionaryPage:
		return p, errHostOnly
	case h.encoding == format.Plain:
		p.Encoding = pipeline.Plain
	case h.usesDictionary():
		p.Encoding = pipeline.Codes
	case h.encoding == format.RLE && p.Form == pipeline.Bit:
		p.Encoding = pipeline.BitRuns
	case h.encoding == format.DeltaBinaryPacked && little && !c.Type.IsFloat(), h.encoding == format.DeltaLengthByteArray && text:
		p.Encoding = pipeline.Deltas
	case h.encoding == format.ByteStreamSplit && little:
		p.Encoding = pipeline.SplitBytes
	default:
		return p, errHostOnly
	}
	return p, nil
}

// compressed is false for a version 2 page that its chunk's codec was not applied to.
func (h *page) compressed() bool {
	return h.Type != format.DataPageV2 || h.V2.V.Compressed.V || !h.V2.V.Compressed.Valid
}

// copyPage gives a page, as devicePage has it.
func (p *pageReader) copyPage(h *page, asStored bool, to catalog.Outlet) error {
	if !asStored && h.compressed() {
		levels, data, err := p.body(h)
		if err == nil {
			err = catalog.Write(to, levels)
		}
		if err != nil {
			return err
		}
		return catalog.Write(to, data)
	}
	if int64(h.CompressedSize) > p.dataEnd-h.offset {
		return io.ErrUnexpectedEOF
	}
	offset, sum := h.offset, uint32(0)
	err := to.Take(int64(h.CompressedSize), func(piece []byte) error {
		_, err := p.in.ReadAt(piece, offset)
		if offset += int64(len(piece)); h.Checksum.Valid {
			sum = crc32.Update(sum, crc32.IEEETable, piece)
		}
		return err
	})
	if err == nil && h.Checksum.Valid && sum != uint32(h.Checksum.V) {
		return errHostOnly
	}
	return err
}
