package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// roomyRowBytes is the room on a device, for each row of a table, below which its columns are kept bit-packed there too.
// Unpacking makes a scan about half again as slow, where fetching a column from the host makes it thirty times as slow.
const roomyRowBytes = 48

// packs reports whether columns that are built in a pool get bit-packed, which is for the sake of the device above it.
func (t *Table) packs(pool *memory.Pool, s memory.Storage) bool {
	if pool != t.options.Host || t.options.Tiers == nil || !recode.Packable(s) {
		return false
	}
	_, unpacks := t.options.Tiers.Top().(pipeline.Unpacker)
	return unpacks
}

// Crowded reports whether the table is too large to keep whole columns of integers in a device's pool.
func (t *Table) Crowded(pool *memory.Pool) bool {
	return t.aboveHost(pool) && t.packs(t.options.Host, memory.U8) && t.rows > t.DeviceShare(pool)/roomyRowBytes
}

// pack takes a column that was built on the host, and gives it bit-packed if that pays and there is room to do it.
func (t *Table) pack(ctx context.Context, field int, c *memory.Column) (*memory.Column, error) {
	packed, err := recode.BitPack(ctx, t.options.Host.Reserve(t.columnName(field)), t.options.Threads, c)
	if packed == nil && (err == nil || errors.Is(err, memory.ErrNoRoom)) {
		return c, nil
	}
	c.Release()
	return packed, err
}

// usable reports whether a program in space can read c as it is.
func usable(c *memory.Column, space memory.Space) bool { return lies(c, space) && !c.IsPacked() }

// raisePacked brings a batch's packed columns to the scan's Space in one transfer, since each waits for the kernels before it.
func (s *streamer) raisePacked(b *memory.Batch) error {
	far := slices.DeleteFunc(slices.Clone(b.Columns), func(c *memory.Column) bool { return !c.IsPacked() || lies(c, s.req.Space) })
	if len(far) == 0 {
		return nil
	}
	var places []**memory.Buffer
	for _, c := range far {
		places = append(places, placesOf(c)...)
	}
	old, err := replaceBuffers(places, "scan of "+s.name, s.options.Tiers.Raise)
	memory.ReleaseAll(old)
	return err
}

// unpack replaces a batch's packed columns. It is the consumer's job, so that the next transfer can start before these kernels.
func (s *streamer) unpack(ctx context.Context, b *memory.Batch) (err error) {
	name := "scan of " + s.name
	for k, c := range b.Columns {
		if !c.IsPacked() {
			continue
		}
		if device, ok := s.req.Space.(pipeline.Unpacker); ok {
			b.Columns[k], err = device.Unpack(ctx, name, c)
		} else {
			b.Columns[k], err = recode.BitUnpack(ctx, s.options.Host.Reserve(name), s.options.Threads, c)
		}
		if c.Release(); err != nil {
			return err
		}
	}
	return nil
}
