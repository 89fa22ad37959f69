package mixed

import (
	"context"
	"errors"
	"slices"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

const reservation = "CPU fallback"

// Runner is a card, and the device that stands in for it.
type Runner struct {
	Card, Host pipeline.Device
	// Used is told of a call each time that the host takes rows for it.
	Used func(call *pipeline.Step)
}

// run is one program on its way.
type run struct {
	*Runner
	ctx     context.Context
	p       *pipeline.Program
	emit    func(*memory.Batch) error
	emitted int
}

// Run is the card's Run, for any program.
func (m *Runner) Run(ctx context.Context, p *pipeline.Program, emit func(*memory.Batch) error) error {
	at := slices.IndexFunc(p.Steps, func(s pipeline.Step) bool { return s.NeedsHost() })
	if at < 0 {
		return m.Card.Run(ctx, p, emit)
	}
	r := &run{Runner: m, ctx: ctx, p: p}
	r.emit = func(b *memory.Batch) error {
		r.emitted++
		return emit(b)
	}
	var err error
	if open := enclosingProbe(p, at); open > 0 {
		err = r.aroundProbe(open)
	} else {
		err = r.aroundCall(at)
	}
	if err == nil && r.emitted == 0 && p.Group != nil && len(p.Group.Keys) == 0 {
		return m.Card.Run(ctx, overNoRows(p), emit)
	}
	return err
}

// enclosingProbe is the Candidate of the probe that is open at a step, or 0.
func enclosingProbe(p *pipeline.Program, at int) int {
	for ; at > 0 && p.Steps[at].Op != pipeline.Join; at-- {
		if p.Steps[at].Op == pipeline.Candidate {
			return at
		}
	}
	return 0
}

// pieceRows is how many rows are first taken at a time. Those of a piece are held in several forms at once.
func (r *run) pieceRows() int64 {
	return min(max(min(r.Card.Pool().ChunkBytes(), r.Host.Pool().ChunkBytes())/128, 1), 1<<22)
}

// inPieces has do take rows begin to end-1. A piece that finds no room before it has any output is taken again, smaller.
func (r *run) inPieces(begin, end int64, do func(offset, rows int64) error) error {
	for most := r.pieceRows(); begin < end; {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		rows, before := min(most, end-begin), r.emitted
		switch err := do(begin, rows); {
		case err == nil:
			begin += rows
		case errors.Is(err, memory.ErrNoRoom) && r.emitted == before && rows > 1:
			most = max(rows/4, 1)
		default:
			return err
		}
	}
	return nil
}

// slices lends a batch, which it borrows, to use in pieces.
func (r *run) slices(b *memory.Batch, use func(offset int64, piece *memory.Batch) error) error {
	return r.inPieces(0, b.Rows, func(offset, rows int64) error {
		piece := b.Slice(offset, rows)
		defer piece.Release()
		return use(offset, piece)
	})
}

// lead runs the steps before a cut on the card, and lends their output to use in pieces.
func (r *run) lead(head *pipeline.Program, use func(*memory.Batch) error) error {
	return r.inPieces(r.p.Begin, r.p.End, func(offset, rows int64) error {
		piece := *head
		piece.Begin, piece.End = offset, offset+rows
		return r.Card.Run(r.ctx, &piece, func(b *memory.Batch) error {
			defer b.Release()
			return r.slices(b, func(_ int64, piece *memory.Batch) error { return use(piece) })
		})
	})
}
