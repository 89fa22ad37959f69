package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
)

// maxUploadBytes bounds a batch that comes from the host, since no work overlaps with the first one's copy.
const maxUploadBytes = 512 << 20

// span is neighbouring rows of a table.
type span struct{ first, rows int64 }

func (s span) end() int64 { return s.first + s.rows }

// streamer makes the batches of one scan, from slices of the resident columns and from the source for the others.
type streamer struct {
	*Table
	req      ScanRequest
	resident []*memory.Column // for each of req.Fields, or nil; the caller releases them
	// dicts pairs each field's latest dictionary on the host with its copy, so that batches share one.
	dicts   []struct{ host, device *memory.Column }
	batches chan placedBatch // to the consumer, which ignores the zero value
}

// placedBatch is a batch, and the table's row at which it starts.
type placedBatch struct {
	*memory.Batch
	first int64
}

// stream makes each batch while the consumer works on the one before.
func (t *Table) stream(ctx context.Context, req ScanRequest, resident []*memory.Column, out *emitter) error {
	parts := slices.DeleteFunc(slices.Clone(t.filled), func(part int) bool { return t.excluded(part, req.Bounds) })
	if len(parts) == 0 {
		return nil
	}
	s := &streamer{Table: t, req: req, resident: resident}
	s.dicts = slices.Grow(s.dicts, len(resident))[:len(resident)]
	s.loosen()
	produce := s.slice
	if t.options.Stream || slices.Contains(resident, nil) {
		produce = s.decode
	}
	producing, cancel := context.WithCancel(ctx)
	batches := make(chan placedBatch)
	s.batches = batches
	var failure error
	go func() {
		defer close(batches)
		defer fault.Recover(&failure)
		defer s.release()
		failure = produce(producing, parts, func(rows stretch, columns []*memory.Column) error {
			b := &memory.Batch{Rows: rows.rows, Columns: columns}
			if err := s.patiently(func() error { return s.complete(producing, b, rows) }); err != nil {
				b.Release()
				return err
			}
			batches <- placedBatch{b, rows.first}
			return producing.Err()
		})
	}()
	defer func() {
		cancel()
		for b := range batches {
			b.Release()
		}
	}()
	for b := range batches {
		if b.Batch == nil {
			continue
		}
		if err := s.unpack(ctx, b); err != nil {
			b.Release()
			return err
		}
		if err := out.send(ctx, b.Batch); err != nil {
			return err
		}
	}
	return failure
}

// patiently runs a step. If that finds no room, the consumer may have taken it for the batch before, so the step runs again
// once the consumer has finished with that.
func (s *streamer) patiently(step func() error) error {
	err := step()
	if errors.Is(err, memory.ErrNoRoom) {
		s.batches <- placedBatch{}
		err = step()
	}
	return err
}

func (s *streamer) release() {
	for _, d := range s.dicts {
		d.host.Release()
		d.device.Release()
	}
}

// sender takes the decoded columns of some rows, with nil for each that is resident.
type sender func(rows stretch, columns []*memory.Column) error

// stretch is the rows of a batch, which has gaps if it reaches further than its span.
type stretch struct {
	span
	reach int64 // the row after its last
}

func (s stretch) isWhole() bool { return s.reach == s.end() }

// slice cuts parts of which every column is resident into batches.
func (s *streamer) slice(_ context.Context, parts []int, send sender) error {
	bytes := s.req.Space.Pool().ChunkBytes()
	for k, c := range s.resident {
		if s.isFar(k, c) {
			bytes = min(bytes, maxUploadBytes)
		}
	}
	most := max(1, int64(float64(s.rows)*float64(bytes)/float64(s.copiedBytes(span{0, s.rows}))))
	for len(parts) > 0 {
		run := span{first: s.starts[parts[0]]}
		for ; len(parts) > 0 && s.starts[parts[0]] == run.end(); parts = parts[1:] {
			run.rows += s.parts[parts[0]]
		}
		for run.rows > 0 {
			next := span{run.first, min(aligned(most), run.rows)}
			for next.rows > 1 && s.copiedBytes(next) > bytes+bytes/4 { // its strings are longer than most
				next.rows = aligned(next.rows / 2)
			}
			if err := send(stretch{next, next.end()}, make([]*memory.Column, len(s.resident))); err != nil {
				return err
			}
			run = span{next.end(), run.rows - next.rows}
		}
	}
	return nil
}

// aligned rounds a count of rows down, so that the slices of a device's columns suit its widest loads.
func aligned(rows int64) int64 { return max(rows&^255, min(rows, 256)) }

// copiedBytes is what uploading and unpacking make of the resident columns for these rows.
func (s *streamer) copiedBytes(rows span) (bytes int64) {
	for _, c := range s.resident {
		if c == nil || usable(c, s.req.Space) {
			continue
		}
		if bytes += rows.rows * c.Storage.Width(); c.Valid != nil {
			bytes += rows.rows
		}
		if c.Storage.IsText() {
			bytes += recode.Offset(c, rows.end()) - recode.Offset(c, rows.first)
		}
	}
	return bytes
}

// complete adds the resident columns' rows to b, and brings to the scan's Space what that has no copy of. It may be called again if it fails.
func (s *streamer) complete(ctx context.Context, b *memory.Batch, rows stretch) error {
	for k, c := range b.Columns {
		if c == nil {
			b.Columns[k] = s.resident[k].Slice(rows.first, b.Rows)
		}
		s.confine(b.Columns[k], s.req.Fields[k], rows)
	}
	if err := s.raisePacked(b); err != nil {
		return err
	}
	for k, c := range b.Columns {
		if lies(c, s.req.Space) {
			if err := s.raiseDictionary(k, c); err != nil {
				return err
			}
			continue
		}
		if c.IsPacked() { // and so left for unpack
			continue
		}
		up, err := s.upload(ctx, k, c)
		if err != nil {
			return err
		}
		c.Release()
		b.Columns[k] = up
	}
	return nil
}

// raiseDictionary replaces a column's dictionary, if that is not in the scan's Space, with a copy that is.
func (s *streamer) raiseDictionary(k int, c *memory.Column) (err error) {
	dict := &s.dicts[k]
	if c.Dict == nil || lies(c.Dict, s.req.Space) {
		return nil
	}
	if dict.host == nil || dict.host.Data != c.Dict.Data {
		dict.host.Release()
		dict.device.Release()
		dict.host = nil
		if dict.device, err = copyColumn(c.Dict, s.scanName(), s.options.Tiers.Raise); err != nil {
			return err
		}
		dict.host = c.Dict.Retain()
	}
	c.Dict.Release()
	c.Dict = dict.device.Retain()
	return nil
}

// upload copies a borrowed host column of the k-th field to the device.
func (s *streamer) upload(ctx context.Context, k int, c *memory.Column) (_ *memory.Column, err error) {
	if c.Storage.IsText() && !c.Tight {
		if c, err = s.tighten(ctx, c); err != nil {
			return nil, err
		}
		defer c.Release()
	}
	bare := *c
	bare.Dict = nil
	up, err := copyColumn(&bare, s.scanName(), s.options.Tiers.Raise)
	if err != nil || c.Dict == nil {
		return up, err
	}
	up.Dict = c.Dict.Retain()
	if err := s.raiseDictionary(k, up); err != nil {
		up.Release()
		return nil, err
	}
	return up, nil
}

// tighten gives a borrowed slice of text with only its own bytes, which it shares, and offsets that start at 0.
func (s *streamer) tighten(ctx context.Context, c *memory.Column) (*memory.Column, error) {
	from := recode.Offset(c, 0)
	size := recode.Offset(c, c.Len) - from
	out := &memory.Column{Storage: memory.TextFor(size), Len: c.Len, Tight: true}
	var err error
	if out.Data, err = s.scratch.Alloc((c.Len + 1) * out.Storage.Width()); err != nil {
		return nil, err
	}
	out.Text, out.Valid = c.Text.Slice(from, size), c.Valid.Retain()
	const step = 1 << 17 // one thread would be slower than the copy that waits for it
	err = parallel.For(ctx, s.options.Threads, int(c.Len/step+1), func(_, i int) error {
		recode.ShiftOffsets(out, c, int64(i)*step, min(int64(i+1)*step, c.Len+1), -from)
		return nil
	})
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}
