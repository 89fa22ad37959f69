package cpu

import (
	"context"

	"github.com/gqe/gqe/memory"
)

// Pack implements pipeline.Device.
func (d *Device) Pack(ctx context.Context, c *memory.Column) (_ *memory.Column, err error) {
	starts := make([]int64, d.chunks(c.Len)+1)
	err = d.eachString(ctx, c, func(chunk int, _ int64, strings []string) {
		var bytes int64
		for _, s := range strings {
			bytes += int64(len(s))
		}
		starts[chunk+1] += bytes
	})
	if err != nil {
		return nil, err
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	total, r := starts[len(starts)-1], d.Pool().Reserve("strings")
	out := &memory.Column{Storage: memory.TextFor(total), Len: c.Len, Valid: c.Valid.Retain(), Tight: true}
	defer func() {
		if err != nil {
			out.Release()
		}
	}()
	if out.Data, err = r.Alloc((c.Len + 1) * out.Storage.Width()); err != nil {
		return nil, err
	}
	if out.Text, err = r.Alloc(total); err != nil {
		return nil, err
	}
	clear(out.Data.Bytes()[:out.Storage.Width()])
	err = d.eachString(ctx, c, func(chunk int, base int64, strings []string) {
		touchStrings(strings)
		if out.Storage == memory.Text32 {
			starts[chunk] = appendStrings(memory.View[uint32](out.Data)[base+1:], out.Text.Bytes(), starts[chunk], strings)
		} else {
			starts[chunk] = appendStrings(memory.View[int64](out.Data)[base+1:], out.Text.Bytes(), starts[chunk], strings)
		}
	})
	if err != nil {
		return nil, err
	}
	return out, nil
}

func appendStrings[T uint32 | int64](ends []T, text []byte, at int64, strings []string) int64 {
	for i, s := range strings {
		at += int64(copy(text[at:], s))
		ends[i] = T(at)
	}
	return at
}

// eachString calls do with vectors of a column's strings: chunks in parallel, and the vectors of each in order. A NULL is empty.
func (d *Device) eachString(ctx context.Context, c *memory.Column, do func(chunk int, base int64, strings []string)) error {
	column, valid, size := stringsIn(c), c.Valid.Bytes(), int64(d.vectorRows)
	return d.eachChunk(ctx, c.Len, func(chunk int, from, to int64) {
		strings := make([]string, min(size, to-from))
		for ; from < to; from += size {
			strings = strings[:min(size, to-from)]
			column.load(strings, from, nil)
			for i, has := range first(valid[min(from, int64(len(valid))):], len(strings)) {
				if has == 0 {
					strings[i] = ""
				}
			}
			do(chunk, from, strings)
		}
	})
}
