package catalog

import (
	"context"
	"errors"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Decoded batches start small, for the sake of LIMIT, and double up to a size that keeps every thread and a GPU busy.
const (
	firstBatchRows     = 1 << 17
	batchRowsPerThread = 1 << 19
	maxBatchRows       = 1 << 22
)

// extent is rows of one part, counted from the part's start.
type extent struct {
	part int
	span
}

func (t *Table) all(part int) extent { return extent{part, span{0, t.parts[part]}} }

// decoder reads the columns of a scan that are not resident.
type decoder struct {
	*streamer
	columns []decoded
	space   memory.Space // in which batches are assembled
	workers int
	most    int64 // rows in a batch, unless one extent has more
	longest int64 // rows in an extent, if the source can cut its parts
	meter   *meter
	ready   early // of the batch in hand
}

type decoded struct {
	position, field int // in the scan, and in the table
	plan.Stats
	vocabulary vocabulary
}

func (s *streamer) newDecoder() *decoder {
	d := &decoder{streamer: s, space: s.req.Space}
	if s.aboveHost(d.space.Pool()) {
		d.space = memory.HostSpace(s.options.Host)
	}
	rowBytes, widest := 1+s.copiedBytes(span{0, s.rows})/s.rows, int64(0)
	for k, field := range s.req.Fields {
		if s.resident[k] == nil {
			c, bytes := decoded{position: k, field: field, Stats: s.known(field)}, s.rowBytes(field)
			if widest = max(widest, bytes); s.fields[field].Type.HeldAsInteger() {
				bytes = memory.Narrowest(c.Range).Width()
			}
			d.columns, rowBytes = append(d.columns, c), rowBytes+bytes
		}
	}
	// Three batches' worth is alive at once: one being read by the consumer, one being assembled, and its pieces.
	fit := max(1, min(s.options.Host.ChunkBytes(), s.req.Space.Pool().ChunkBytes())/rowBytes)
	d.most = min(maxBatchRows, int64(s.options.Threads)*batchRowsPerThread, fit)
	d.longest, d.workers = fit+fit/2, s.workersFor(widest, 8)
	return d
}

// cut divides the extents that are longer than so many rows, each into equal shares.
func (d *decoder) cut(whole []extent, longest int64) (extents []extent) {
	_, cuts := d.source.(Cutter)
	for _, e := range whole {
		step := e.rows
		if shares := (e.rows-1)/longest + 1; cuts {
			step = (e.rows-1)/shares + 1
		}
		for from := int64(0); from < e.rows; from += step {
			extents = append(extents, extent{e.part, span{e.first + from, min(step, e.rows-from)}})
		}
	}
	return extents
}

// decode reads parts from the source, as batches.
func (s *streamer) decode(ctx context.Context, parts []int, send sender) error {
	sifted, err := s.sift(ctx, parts)
	if err != nil || len(sifted) == 0 {
		return err
	}
	d := s.newDecoder()
	defer func() {
		for k := range d.columns {
			d.columns[k].vocabulary.release()
		}
	}()
	var total int64
	for _, e := range sifted {
		total += e.rows
	}
	d.meter = s.newMeter(s.name, total)
	defer d.meter.finish()
	counted := func(rows stretch, columns []*memory.Column) error {
		d.meter.add(rows.rows)
		return send(rows, columns)
	}
	if d.pages(total) {
		return d.decodePaged(ctx, sifted, total, counted)
	}
	return d.decodeOnHost(ctx, d.cut(sifted, d.longest), firstBatchRows, counted)
}

// leading is how many of the extents make the next batch of about so many rows, and its rows.
func (d *decoder) leading(extents []extent, target int64) (n int, rows stretch) {
	sliced := len(d.columns) < len(d.resident) // so a batch must have no gaps
	n, rows.span = 1, span{d.starts[extents[0].part] + extents[0].first, extents[0].rows}
	for ; n < len(extents) && rows.rows+extents[n].rows <= target; n++ {
		if sliced && d.starts[extents[n].part]+extents[n].first != rows.end() {
			break
		}
		rows.rows += extents[n].rows
	}
	rows.reach = d.starts[extents[n-1].part] + extents[n-1].end()
	return n, rows
}

// decodeOnHost sends batches, of which the first has about so many rows.
func (d *decoder) decodeOnHost(ctx context.Context, extents []extent, first int64, send sender) error {
	for target := min(first, d.most); len(extents) > 0; target = min(2*target, d.most) {
		n, rows := d.leading(extents, target)
		if err := d.sendWinnowed(ctx, extents[:n], rows, send); err != nil {
			return err
		}
		extents = extents[n:]
	}
	return nil
}

// sendWinnowed sends one batch, or none if no row of it is wanted.
func (d *decoder) sendWinnowed(ctx context.Context, extents []extent, rows stretch, send sender) error {
	extents, ready := d.winnow(ctx, extents)
	skipped := rows.rows
	for _, e := range extents {
		skipped -= e.rows
	}
	if skipped > 0 {
		d.meter.add(skipped)
	}
	if rows.rows -= skipped; rows.rows == 0 {
		return nil
	}
	d.ready = ready
	var columns []*memory.Column
	err := d.patiently(func() (err error) {
		columns, err = d.batch(ctx, extents)
		return err
	})
	if err != nil {
		return err
	}
	return send(rows, columns)
}

// batch makes the decoded columns of one batch. How much a source needs for a read shows only then, so workers that crowd
// each other out are thinned.
func (d *decoder) batch(ctx context.Context, extents []extent) ([]*memory.Column, error) {
	for ; ; d.workers /= 2 {
		columns := make([]*memory.Column, len(d.resident))
		err := d.fill(ctx, extents, columns)
		d.ready.release()
		if d.ready = nil; err == nil {
			return columns, nil
		}
		if memory.ReleaseAll(columns); d.workers == 1 || !errors.Is(err, memory.ErrNoRoom) {
			return nil, err
		}
	}
}

func (d *decoder) fill(ctx context.Context, extents []extent, out []*memory.Column) error {
	if len(extents) > 1 {
		return d.join(ctx, d.workers, d.columns, extents, out)
	}
	// A piece of a part may hold on to whole pages, so each is copied and freed before the next is read.
	return parallel.For(ctx, d.workers, len(d.columns), func(_, k int) error { return d.join(ctx, 1, d.columns[k:k+1], extents, out) })
}

func (d *decoder) join(ctx context.Context, workers int, columns []decoded, extents []extent, out []*memory.Column) error {
	n := len(extents)
	pieces := make([]piece, len(columns)*n) // column by column
	defer func() {
		for i := range pieces {
			pieces[i].release()
		}
	}()
	err := parallel.For(ctx, workers, len(pieces), func(_, task int) error {
		// The workers take an extent each through all the columns, so a source of rows need keep only so many in hand.
		first := task / (workers * len(columns)) * workers
		group, within := min(workers, n-first), task-first*len(columns)
		e, k := first+within%group, within/group
		return d.prepare(ctx, extents[e], &columns[k], &pieces[k*n+e])
	})
	if err != nil {
		return err
	}
	assemblies := make([]*assembly, len(columns))
	for k := range columns {
		if assemblies[k], err = d.assemble(&columns[k], pieces[k*n:][:n]); err != nil {
			return err
		}
		out[columns[k].position] = assemblies[k].column
	}
	return parallel.For(ctx, workers, len(pieces), func(_, i int) (err error) {
		p, a := &pieces[i], assemblies[i/n]
		defer p.release()
		if a.column.Dict != nil {
			err = columns[i/n].vocabulary.recode(d.scratch, p, a.column.Storage)
		} else if a.column.Storage.IsText() {
			err = p.become(recode.Flatten(d.scratch, p.column))
		}
		if err != nil {
			return err
		}
		return a.put(i%n, p)
	})
}

// assemble allocates a batch's column. Numbers have the same storage in every batch, so that one kernel serves them all.
func (d *decoder) assemble(c *decoded, pieces []piece) (*assembly, error) {
	name, typ := d.scanName(), d.fields[c.field].Type
	storage, values := memory.Narrowest(c.Range), c.Range
	coded := typ.HeldAsBytes() && c.vocabulary.learn(pieces)
	switch {
	case coded:
		values, storage = c.vocabulary.codes(), c.vocabulary.storage()
	case typ.HeldAsBytes():
		storage = memory.Text32
	case typ.IsFloat():
		storage = floatStorage(typ)
	}
	a, err := newAssembly(d.space, name, d.scratch, storage, values, pieces)
	if err != nil {
		return nil, err
	}
	if a.column.Tight = storage.IsText(); storage.IsInteger() {
		a.column.Sorted, a.column.Unique = c.Sorted, c.Unique
	}
	if coded {
		if a.column.Dict, err = c.vocabulary.dictionary(d.space, name, d.scratch); err != nil {
			a.column.Release()
			return nil, err
		}
	}
	return a, nil
}

// prepare reads an extent of a column, and holds it to what the plan was promised.
func (d *decoder) prepare(ctx context.Context, e extent, c *decoded, p *piece) (err error) {
	if d.ready.take(e, c.position, p) {
		return nil
	}
	if *p, err = d.read(ctx, e, c.field); err != nil {
		return err
	}
	if err := d.verify(e.part, c.field, p); err != nil {
		return err
	}
	if c.NoNulls && p.nulls > 0 || !p.allNull() && !p.values.Within(c.Range) {
		return d.changed(e.part)
	}
	if !d.fields[c.field].Type.HeldAsInteger() {
		return nil
	}
	return p.become(recode.Convert(d.scratch, p.column, memory.Narrowest(c.Range)))
}
