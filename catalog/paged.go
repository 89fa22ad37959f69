package catalog

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// A device that decodes pages takes only the sound and the usual. For any other column of a batch, and for any error on the
// way, the host reads the same rows, and so gives either their values or the precise error.

const (
	// leastPagedValues is the size of a scan, or of a batch, below which the host is faster: one warp takes a millisecond over a page.
	leastPagedValues = 1 << 19
	// pagedAhead is how many batches are under way at once, so that reading, copying and decoding overlap.
	pagedAhead = 4
	// mostPagedBytes bounds a batch's values as the source has them. A warp takes milliseconds over a page, so only
	// many thousands at once keep up with PCIe.
	mostPagedBytes = 2 << 30
	// warpsPerThread is how many warps decompress ZSTD as fast as one of the host's threads.
	warpsPerThread = 8
)

// pagedBatch is a batch on its way through the device.
type pagedBatch struct {
	extents []extent
	rows    stretch
	columns []pagedColumn // those that the device is asked for
	// segments lie end to end, and have so many bytes.
	segments []segment
	bytes    int64
	// read is closed once it needs the host's cores no more, and done once it needs the device no more.
	read, done chan struct{}
	out        []*memory.Column // by position in the scan
	failure    error
}

type pagedColumn struct {
	pipeline.PagedColumn
	*decoded
	pages  []*Pages       // by extent
	tables [][]int32      // by extent, if the column is coded: each word's code
	dict   *memory.Column // on the host
}

// pages reports whether the scan's device should decode so many rows.
func (d *decoder) pages(rows int64) bool {
	_, paged := d.source.(Pager)
	_, decodes := d.req.Space.(pipeline.PageDecoder)
	if !paged || !decodes || d.options.Tiers == nil || len(d.columns) < max(len(d.resident), 1) {
		return false
	}
	return d.options.AlwaysPaged || !d.req.Few && min(rows, d.pagedRows())*int64(len(d.columns)) >= leastPagedValues
}

// pagedRows is the rows in a batch, whose stored bytes, pages and columns must fit the device's budget several times over.
func (d *decoder) pagedRows() int64 {
	pool := d.req.Space.Pool()
	return max(min(pool.Limit()/20/pool.Sharers(), mostPagedBytes)/d.pagedRowBytes(), 1)
}

// slowestPage is the size of a page that one warp decompresses in the time that the host takes for the whole batch.
func (d *decoder) slowestPage(rows int64) int64 {
	if d.options.AlwaysPaged {
		return math.MaxInt64
	}
	return rows * d.pagedRowBytes() / int64(warpsPerThread*d.options.Threads)
}

func (d *decoder) pagedRowBytes() (rowBytes int64) {
	for _, c := range d.columns {
		switch {
		case !d.fields[c.field].Type.HeldAsBytes():
			rowBytes += d.rowBytes(c.field)
		case d.Encoding(c.field).Worded:
			rowBytes += memory.I32.Width()
		default:
			rowBytes += d.rowBytes(c.field) + memory.Refs.Width()
		}
	}
	return rowBytes
}

// decodePaged is decodeOnHost by way of the device.
func (d *decoder) decodePaged(ctx context.Context, extents []extent, total int64, send sender) error {
	var queue []*pagedBatch
	working, stop := context.WithCancel(ctx)
	defer func() {
		stop()
		for _, b := range queue {
			b.release()
		}
	}()
	most, turn := d.pagedRows(), make(chan struct{})
	close(turn)
	extents = d.cut(extents, most+most/2)
	// Even a small batch keeps the card for milliseconds, so they are few and even. Nothing overlaps with decoding the last.
	batches := (total+most-1)/most + min(3*total/most, 1)
	for len(extents)+len(queue) > 0 {
		for len(extents) > 0 && len(queue) < pagedAhead {
			n, rows := d.leading(extents, min(total/batches+d.largest, most))
			b := d.startPaged(working, extents[:n], rows, turn)
			queue, extents, turn = append(queue, b), extents[n:], b.read
		}
		b := queue[0]
		if <-b.done; b.failure != nil {
			return b.failure
		}
		if slices.Contains(b.out, nil) {
			most = min(most, d.longest) // what the host decodes must fit there
		}
		if err := d.finishPaged(ctx, b, send); err != nil {
			return err
		}
		b.release()
		queue = queue[1:]
	}
	return nil
}

func (b *pagedBatch) release() {
	<-b.done
	memory.ReleaseAll(b.out)
	for _, c := range b.columns {
		c.dict.Release()
	}
}

// startPaged lists the pages, and leaves the rest to a goroutine. That waits for its turn to read: batches that read side by
// side would end together, and leave the card idle until then.
func (d *decoder) startPaged(ctx context.Context, extents []extent, rows stretch, turn <-chan struct{}) *pagedBatch {
	b := &pagedBatch{extents: extents, rows: rows, read: make(chan struct{}), done: make(chan struct{}), out: make([]*memory.Column, len(d.columns))}
	b.failure = d.recall(b)
	n, slowest := len(extents), d.slowestPage(rows.rows)
	listed := make([]*Pages, len(d.columns)*n) // column by column, and nil where the host must read
	_ = parallel.For(ctx, d.options.Threads, len(listed), func(_, i int) error {
		if b.out[i/n] == nil {
			listed[i] = d.listPages(ctx, extents[i%n], d.columns[i/n].field, slowest)
		}
		return nil
	})
	for k := range d.columns {
		c := pagedColumn{decoded: &d.columns[k], pages: listed[k*n:][:n]}
		if !slices.Contains(c.pages, nil) && d.shape(&c) {
			d.lay(b, &c)
			b.columns = append(b.columns, c)
		}
	}
	go func() {
		defer close(b.done)
		pass := sync.OnceFunc(func() { close(b.read) })
		err := d.decodePages(ctx, b, turn, pass)
		<-turn
		// The host names any fault of the file's, and needs less room. A fault of the device's must not pass for slowness.
		if pass(); errors.As(err, new(deviceFault)) && !errors.Is(err, memory.ErrNoRoom) {
			b.failure = err
		}
	}()
	return b
}

// recall fills in the columns that an earlier scan of the query has decoded.
func (d *decoder) recall(b *pagedBatch) (err error) {
	for k := 0; k < len(d.columns) && b.rows.isWhole() && err == nil; k++ {
		b.out[k], err = d.req.Memo.recall(memoKey{d.Table, d.columns[k].field}, b.rows.span, d.req.Space)
	}
	if errors.Is(err, memory.ErrNoRoom) {
		return nil
	}
	return err
}

// deviceFault is an error that decoding on the host would hide.
type deviceFault struct{ error }

func (f deviceFault) Unwrap() error { return f.error }

func (d *decoder) decodePages(ctx context.Context, b *pagedBatch, turn <-chan struct{}, pass func()) (err error) {
	defer fault.Recover(&err)
	if len(b.columns) == 0 {
		return nil
	}
	name := d.scanName()
	stored, err := d.req.Space.Pool().Reserve(name).Alloc(b.bytes)
	if err != nil {
		return err
	}
	defer stored.Release()
	if err := d.feedPages(ctx, b, stored, turn, pass); err != nil {
		return err
	}
	var wanted []pipeline.PagedColumn
	for _, c := range b.columns {
		wanted = append(wanted, c.PagedColumn)
	}
	columns, err := d.req.Space.(pipeline.PageDecoder).DecodePages(ctx, name, stored, wanted)
	if err != nil {
		return deviceFault{err}
	}
	for i, c := range columns {
		b.out[b.columns[i].position] = c
	}
	return nil
}

// finishPaged has the host decode the columns that a batch lacks, and sends it.
func (d *decoder) finishPaged(ctx context.Context, b *pagedBatch, send sender) error {
	decoded := 0
	for _, c := range b.columns {
		out := b.out[c.position]
		if out == nil {
			continue
		}
		if decoded++; c.dict != nil {
			out.Dict = c.dict.Retain()
		} else if c.Storage.IsInteger() {
			out.Sorted, out.Unique = c.Sorted, c.Unique
		}
		if b.rows.isWhole() {
			d.req.Memo.keep(memoKey{d.Table, c.field}, keptRun{out, b.rows.first}, d.req.Space.Pool())
		}
	}
	var err error
	begun := slices.ContainsFunc(b.out, func(c *memory.Column) bool { return c != nil })
	for k := 0; k < len(d.columns) && begun && err == nil; k++ {
		if b.out[k] == nil {
			err = d.join(ctx, d.workers, d.columns[k:k+1], b.extents, b.out)
		}
	}
	if !begun || errors.Is(err, memory.ErrNoRoom) { // the host's own batches are smaller
		memory.ReleaseAll(b.out)
		b.out = nil
		return d.decodeOnHost(ctx, d.cut(b.extents, d.longest), d.most, send)
	} else if err != nil {
		return err
	}
	d.paged.Add(b.rows.rows * int64(decoded))
	out := b.out
	b.out = nil
	return send(b.rows, out)
}

// PagedValues counts the values that devices have decoded for the table's scans.
func (t *Table) PagedValues() int64 { return t.paged.Load() }
