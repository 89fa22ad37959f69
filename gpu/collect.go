package gpu

import (
	"errors"
	"math"
	"slices"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// multipliedRows is how far a join may multiply an attempt's rows before they come out in several batches.
const multipliedRows = 1 << 25

func (a *attempt) collect() (*memory.Batch, error) {
	p := a.p
	oneToOne := p.OneToOne()
	reorder := p.Collect.Ordered && !oneToOne && len(p.Collect.Values) > 0
	out := codegen.Output{Columns: outputColumns(p)}
	var rowBytes int64
	for _, c := range out.Columns {
		rowBytes += c.Storage.Width()
	}
	all := out.Columns
	if reorder {
		out.Sources = &memory.Column{Storage: memory.I64, Range: wide.Between(p.Begin, p.End-1)}
		all, rowBytes = append(slices.Clip(all), out.Sources), 2*rowBytes+32
	}
	out.Room, out.Limit = a.outputRows(oneToOne, rowBytes)
	for _, c := range all {
		c.Data = a.alloc(out.Room * c.Storage.Width())
	}
	if errors.Is(a.err, memory.ErrNoRoom) && !oneToOne && !a.whole && out.Room >= 4 && p.End-p.Begin > 1 {
		a.affordable = out.Room / 4 // the pool's room lies in pieces
		return nil, errAgain
	}
	if a.err != nil {
		return nil, a.err
	}
	a.start(codegen.Collect(p, a.setting(p), out))

	rows := p.End - p.Begin
	if !oneToOne || slices.ContainsFunc(p.Steps, mayStop) {
		c, err := a.finish()
		switch {
		case err != nil:
			return nil, err
		case oneToOne:
		case c.rows > out.Limit:
			a.shorten(max(2, min(c.rows/out.Limit*4, 16)))
			return nil, errAgain
		case c.rows > out.Room:
			a.output = c.rows
			return nil, errAgain
		case c.rows == 0:
			return nil, nil
		default:
			if rows = c.rows; rows < out.Limit/8 {
				a.span += min(a.span, math.MaxInt64-a.span)
			}
		}
	}
	for _, c := range all {
		c.Len, c.Data = rows, a.trimmed(c.Data, rows*c.Storage.Width())
	}
	if reorder && rows > 1 && a.err == nil {
		order := a.sort([]pipeline.SortKey{{Column: out.Sources}}, 0)
		for _, c := range out.Columns {
			c.Data = a.gather(c, order)
		}
	}
	return a.deliver(out.Columns, p.Collect.Values, rows)
}

// trimmed is the start of one of the job's buffers. In an arena a small part is moved out: batch after batch, each would stay in
// the way of the next large buffer, until all the free memory lay in short holes.
func (j *job) trimmed(b *memory.Buffer, size int64) *memory.Buffer {
	held := b.Size()
	if b.Shrink(size); !j.pool.IsArena() || size > held/4 || held < j.pool.Limit()/1024 {
		return b
	}
	short := j.alloc(size) // which fits in what was given back, unless another query has taken that
	j.do(func() error { return j.Copy(short, 0, b) })
	return short
}

// outputColumns is a column without data for each of a Collect's values.
func outputColumns(p *pipeline.Program) (columns []*memory.Column) {
	for _, v := range p.Collect.Values {
		s := &p.Steps[v]
		columns = append(columns, &memory.Column{Storage: pipeline.StorageOf(s.Class, s.Range), Range: s.Range})
	}
	return columns
}

// mayStop reports whether a step can end a launch early, or make it long enough to be worth cancelling.
func mayStop(s pipeline.Step) bool {
	return s.Fault != "" || s.Op == pipeline.Call || s.Op == pipeline.Join
}

// outputRows is the rows to make room for, and the most that one batch may have.
func (a *attempt) outputRows(oneToOne bool, rowBytes int64) (room, limit int64) {
	rows, most := a.p.End-a.p.Begin, a.p.MostRows()
	switch {
	case oneToOne:
		return rows, rows
	case rowBytes == 0:
		return math.MaxInt64, math.MaxInt64
	}
	affordable := max(min(a.pool.Room()/3/rowBytes, a.affordable), 1)
	if limit = min(affordable, max(rows, multipliedRows)); rows == 1 || a.whole {
		limit = math.MaxInt64
	}
	if a.output > 0 {
		return min(a.output, most, limit), limit
	}
	// Room that goes unused is given back at once, while too little costs a second run.
	return min(max(4*min(a.p.Rows, affordable), rows/8, 1<<16), most, affordable, limit), limit
}
