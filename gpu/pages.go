package gpu

import (
	"cmp"
	"context"
	"slices"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/device"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

var _ pipeline.PageDecoder = (*Device)(nil)

// zstdBlockBytes bounds the literals that a ZSTD page keeps at once.
const zstdBlockBytes = 128 << 10

// page is a Page of device/page.cuh.
type page struct {
	stored, body, dense, entries                                                       uint64
	size, bodySize, levelBytes, entryCount, width, values, skip, take, least, greatest int64
	codec, encoding, levels, form, unit, out, valid, outWidth, filler, refused, pieces uint64
}

// room is what a page takes once decompressed, and for the values that are decoded ahead, both in whole words.
func room(p pipeline.Page) (body, dense int64) {
	if p.Codec != pipeline.Stored {
		body = (p.Expanded - p.LevelBytes + 15) &^ 7
	}
	switch {
	case p.Form >= pipeline.Bytes && p.Encoding != pipeline.Codes:
		dense = 16 * p.Values
	case p.Encoding == pipeline.Deltas:
		dense = 8 * p.Values
	}
	if p.Codec == pipeline.Zstd {
		dense = max(dense, min(body, zstdBlockBytes))
	}
	return body, dense
}

// DecodePages implements pipeline.PageDecoder.
func (d *Device) DecodePages(ctx context.Context, name string, stored *memory.Buffer, columns []pipeline.PagedColumn) ([]*memory.Column, error) {
	j := d.newJob(ctx, name)
	defer j.close()
	flags, out := j.zeros(4*int64(len(columns))), make([]*memory.Column, len(columns))
	// Dictionaries come first, and the columns with the largest pages next, since a launch lasts until its last warp ends.
	order, dictionaries, count := make([]int, len(columns)), 0, 0
	for i, c := range columns {
		order[i], count = i, count+len(c.Pages)
		for k := range c.Pages {
			if c.Pages[k].Encoding == pipeline.Entries {
				dictionaries++
			}
		}
	}
	typical := func(i int) int64 { return columns[i].Pages[len(columns[i].Pages)/2].Size }
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(typical(b), typical(a)) })
	pages := make([]page, count)
	list := pageList{pages[:0], pages[dictionaries:dictionaries]}
	for _, i := range order {
		out[i] = j.placePages(&list, stored, columns[i], address(flags)+4*uint64(i))
	}
	pieces, pieceCount := j.placePieces(pages)
	first, each := address(j.upload(memory.AsBytes(pages))), len(memory.AsBytes(pages[:1]))
	launch := func(kernel string, from, to int, pieceCount int64) {
		if from < to {
			j.launch(pageKernels, kernel, 32*(int64(to-from)+pieceCount), first+uint64(from*each), uint64(to-from), pieces, uint64(pieceCount))
		}
	}
	if pieceCount > 0 {
		launch("cut_pages", 0, len(pages), 0)
	}
	launch("expand_pages", 0, len(pages), pieceCount)
	if slices.ContainsFunc(pages, func(p page) bool { return p.codec == uint64(pipeline.Zstd) }) {
		k := j.load(device.Source(zstdKernels...), "expand_zstd")
		j.do(func() error {
			return j.driver.Launch(k, len(pages), 32, 0, memory.AsBytes([]uint64{first, uint64(len(pages)), 0, 0}))
		})
	}
	launch("decode_pages", 0, dictionaries, 0)
	launch("decode_pages", dictionaries, len(pages), 0)
	refused := make([]uint32, len(columns))
	if j.do(func() error { return j.Read(memory.AsBytes(refused), flags, 0) }); j.err != nil {
		return nil, j.err
	}
	for i, c := range out {
		if out[i] = nil; refused[i] == 0 {
			out[i] = c.Retain()
		}
	}
	return out, nil
}

// pageList is a launch's pages so far.
type pageList struct{ dictionaries, others []page }

// placePages allocates a column, which the job owns, and adds the descriptions of its pages.
func (j *job) placePages(list *pageList, stored *memory.Buffer, c pipeline.PagedColumn, refused uint64) *memory.Column {
	out := &memory.Column{Storage: c.Storage, Range: c.Range}
	var bodyBytes, denseBytes int64
	for _, p := range c.Pages {
		body, dense := room(p)
		out.Len, bodyBytes, denseBytes = out.Len+p.Take, bodyBytes+body, denseBytes+dense
	}
	bodies, denses, width := j.alloc(bodyBytes), j.alloc(denseBytes), c.Storage.Width()
	if out.Data = j.alloc(out.Len * width); c.Nullable {
		out.Valid = j.alloc(out.Len)
	}
	nextBody, nextDense, row := address(bodies), address(denses), int64(0)
	var dictionary page
	for _, p := range c.Pages {
		d := page{
			stored: uint64(within(stored, p.Offset, p.Size)) + uint64(p.LevelBytes), body: nextBody, dense: nextDense,
			size: p.Size - p.LevelBytes, bodySize: p.Expanded - p.LevelBytes, levelBytes: p.LevelBytes,
			entries: dictionary.body, entryCount: dictionary.values,
			width: p.Width, values: p.Values, skip: p.Skip, take: p.Take, least: p.Least, greatest: p.Greatest,
			codec: uint64(p.Codec), encoding: uint64(p.Encoding), levels: uint64(p.Levels), form: uint64(p.Form), unit: uint64(p.Unit),
			out: address(out.Data) + uint64(row*width), outWidth: uint64(width), filler: c.Range.Lo.Lo, refused: refused,
		}
		if c.Nullable {
			d.valid = address(out.Valid) + uint64(row)
		}
		holder := bodies
		if p.Codec == pipeline.Stored {
			d.body, d.bodySize, holder = d.stored, d.size, stored
		}
		if p.Form >= pipeline.Bytes {
			if d.entries = dictionary.dense; !slices.Contains(out.Pins, holder) {
				out.Pins = append(out.Pins, holder)
			}
		}
		if p.Encoding == pipeline.Entries {
			dictionary, list.dictionaries = d, append(list.dictionaries, d)
		} else {
			list.others = append(list.others, d)
		}
		body, dense := room(p)
		nextBody, nextDense, row = nextBody+uint64(body), nextDense+uint64(dense), row+p.Take
	}
	return out
}

// Intake implements pipeline.PageDecoder.
func (d *Device) Intake(dst *memory.Buffer, senders int) (pipeline.Intake, error) {
	in, err := d.driver.Intake(senders)
	return intake{in, dst}, err
}

type intake struct {
	cuda.Intake
	dst *memory.Buffer
}

func (in intake) Send(sender int, offset int64, src []byte) error {
	return in.Intake.Send(sender, cuda.Span{Card: within(in.dst, offset, int64(len(src))), Host: src})
}
