package tpch

import (
	"context"
	"slices"

	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Parts have about so many rows.
const rowsPerPart = 1 << 17

// source is one table of a Generator, as a catalog.Source. It is laid out as a run of positions, cut evenly into parts.
// A position is a row, but for lineitem, where it is an order or, if scrambled, a slot that may be empty.
type source struct {
	*table
	generator *Generator
	fields    []plan.Field
	shuffle   *permutation // nil unless scrambled
	positions int64
	perPart   int64
	parts     []int64
}

func newSource(ctx context.Context, g *Generator, t *table, seed uint64) (*source, error) {
	s := &source{table: t, generator: g, positions: t.count(&g.sizes), perPart: rowsPerPart}
	switch scramble := g.options.Scramble; {
	case t.isLines && scramble:
		s.positions, s.perPart = s.positions*maxLines, rowsPerPart/4*maxLines
	case t.isLines:
		s.perPart = rowsPerPart / 4 // an order has four lines on average
	}
	if g.options.Scramble {
		s.shuffle = newPermutation(s.positions, seed)
	}
	for _, col := range t.columns {
		if col.isKey && g.options.Scramble {
			col.Type = plan.Of(plan.Int64)
		}
		s.fields = append(s.fields, col.Field)
	}
	s.parts = make([]int64, (s.positions+s.perPart-1)/s.perPart)
	return s, parallel.For(ctx, g.options.Threads, len(s.parts), func(_, part int) error {
		s.parts[part] = s.countRows(part)
		return nil
	})
}

func (s *source) bounds(part int) (from, to int64) {
	from = int64(part) * s.perPart
	return from, min(from+s.perPart, s.positions)
}

func (s *source) countRows(part int) (rows int64) {
	if from, to := s.bounds(part); !s.isLines {
		return to - from
	}
	s.findChunks(part, func(c *chunk) { rows += int64(len(c.slots)) })
	return rows
}

// eachChunk visits the rows of a part in order.
func (s *source) eachChunk(part int, visit func(*chunk)) {
	var known *memory.Buffer
	if s.isLines && s.shuffle != nil {
		known = s.generator.lineOrders.get(s, part)
	}
	if known == nil {
		s.findChunks(part, visit)
		return
	}
	defer known.Release()
	c, orders := newChunk(&s.generator.sizes), newChunk(&s.generator.sizes)
	defer c.free()
	defer orders.free()
	for slots := range slices.Chunk(memory.View[uint32](known), chunkSlots/2) {
		c.setKnownLines(slots, orders)
		visit(c)
	}
}

// findChunks is eachChunk, working the rows out from their positions.
func (s *source) findChunks(part int, visit func(*chunk)) {
	c, orders := newChunk(&s.generator.sizes), newChunk(&s.generator.sizes)
	defer c.free()
	defer orders.free()
	step := int64(chunkStep)
	if s.isLines && s.shuffle != nil {
		step *= maxLines
	}
	for from, end := s.bounds(part); from < end; from += step {
		switch to := min(from+step, end); {
		case s.shuffle != nil:
			if c.setShuffled(s.shuffle, from, to); s.isLines {
				c.keepLines(orders)
			}
		case s.isLines:
			orders.setRange(from, to)
			c.setLines(orders)
		default:
			c.setRange(from, to)
		}
		visit(c)
	}
}

// Fields describes the columns.
func (s *source) Fields() []plan.Field { return s.fields }

// Parts counts the rows of each part.
func (s *source) Parts() []int64 { return s.parts }

// Read generates one column of one part, laid out as Arrow would hold it.
func (s *source) Read(ctx context.Context, part, field int, r memory.Reservation) (*memory.Column, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	col := &s.columns[field]
	if col.numbers != nil {
		return s.makeNumbers(part, col, s.fields[field].Type, r)
	}
	var prose *memory.Buffer
	if col.isComment {
		var err error
		if prose, err = s.generator.prose.get(ctx); err != nil {
			return nil, err
		}
		defer prose.Release()
	}
	return s.makeText(part, col, prose.Bytes(), r)
}
