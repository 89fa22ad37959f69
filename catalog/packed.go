package catalog

import (
	"context"
	"errors"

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

// loosen has the scan hold the host's copy of each packed column that has one, so that the device's can go if a query wants its
// memory. A batch reads the device's for as long as that is there.
func (s *streamer) loosen() {
	for k, c := range s.resident {
		if lies(c, s.req.Space) && c.IsPacked() && s.aboveHost(s.req.Space.Pool()) {
			if far := s.store.get(columnKey{s.Table, s.req.Fields[k], s.options.Host}); far != nil {
				s.resident[k] = far
				c.Release()
			}
		}
	}
}

// lodged gives a new reference to the device's copy of the k-th column, if the scan holds the host's and that is packed.
func (s *streamer) lodged(k int) *memory.Column {
	if c := s.resident[k]; c == nil || !c.IsPacked() || lies(c, s.req.Space) {
		return nil
	}
	near := s.store.get(columnKey{s.Table, s.req.Fields[k], s.req.Space.Pool()})
	if near != nil && !near.IsPacked() { // it was loaded at another time
		near.Release()
		return nil
	}
	return near
}

// isFar reports whether c, which is rows of the k-th column, must be fetched from the host.
func (s *streamer) isFar(k int, c *memory.Column) bool {
	near := s.lodged(k)
	defer near.Release()
	return near == nil && !lies(c, s.req.Space)
}

// raisePacked brings a batch's packed columns to the scan's Space in one transfer, since each waits for the kernels before it.
func (s *streamer) raisePacked(b *memory.Batch) error {
	var places []**memory.Buffer
	for k, c := range b.Columns {
		if c.IsPacked() && s.isFar(k, c) {
			places = append(places, placesOf(c)...)
		}
	}
	if places == nil {
		return nil
	}
	old, err := replaceBuffers(places, s.scanName(), s.options.Tiers.Raise)
	memory.ReleaseAll(old)
	return err
}

// unpack replaces a batch's packed columns. It is the consumer's job, so that the next transfer can start before these kernels.
func (s *streamer) unpack(ctx context.Context, b placedBatch) (err error) {
	for k, c := range b.Columns {
		if !c.IsPacked() {
			continue
		}
		if lies(c, s.req.Space) {
			b.Columns[k], err = s.unpacked(ctx, c)
		} else {
			b.Columns[k], err = s.unpackedFromEither(ctx, k, c, b.first)
		}
		if c.Release(); err != nil {
			return err
		}
	}
	return nil
}

func (s *streamer) unpacked(ctx context.Context, c *memory.Column) (*memory.Column, error) {
	name := s.scanName()
	if device, ok := s.req.Space.(pipeline.Unpacker); ok {
		return device.Unpack(ctx, name, c)
	}
	return recode.BitUnpack(ctx, s.options.Host.Reserve(name), s.options.Threads, c)
}

// unpackedFromEither takes the rows of c, which is on the host, from the device's copy, unless that has gone or is in the way.
func (s *streamer) unpackedFromEither(ctx context.Context, k int, c *memory.Column, first int64) (*memory.Column, error) {
	if near := s.lodged(k); near != nil {
		rows := near.Slice(first, c.Len)
		rows.Range = c.Range
		near.Release()
		out, err := s.unpacked(ctx, rows)
		if rows.Release(); !errors.Is(err, memory.ErrNoRoom) {
			return out, err
		}
	}
	up, err := copyColumn(c, s.scanName(), s.options.Tiers.Raise)
	if err != nil {
		return nil, err
	}
	defer up.Release()
	return s.unpacked(ctx, up)
}
