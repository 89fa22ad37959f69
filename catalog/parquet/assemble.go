package parquet

import (
	"context"
	"errors"
	"fmt"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

const (
	// tokenRoom holds any element but text, and the brackets that open or close before the next.
	tokenRoom = 64 + 4*maxSchemaDepth
	// maxFirstRoom bounds what is allocated on the footer's word.
	maxFirstRoom = 8 << 20
)

// assembler joins the entries of a nested column's leaves into packed values. It holds every entry of every leaf to the
// levels that the others imply, so leaves that have slipped against each other give an error.
type assembler struct {
	ctx     context.Context
	cursors []cursor
	rows    *byteArrays
	out     []byte // the text of rows, with the capacity that it has
}

// readNested is readChunk for a list, struct or map. Beside its result it holds a page and a dictionary of each leaf.
func readNested(ctx context.Context, pages *pageReader, c *column, from, n, rows int64) (*memory.Column, error) {
	r, a := pages.stored.from, assembler{ctx: ctx, cursors: make([]cursor, 0, len(c.leaves))}
	defer a.release()
	for i := range c.leaves {
		of, chunk := &c.leaves[i], &pages.chunk.leaves[i]
		reader := newPageReader(pages.in, r, &chunk.chunk, pages.dataEnd, pages.readAhead > 0)
		a.cursors = append(a.cursors, cursor{
			chunkDecoder: *newChunkDecoder(reader, &of.column), of: of, chunk: chunk, next: mark{offset: chunk.start}, levels: scratch{from: r},
		})
		if err := a.cursors[i].open(ctx, from); err != nil {
			return nil, err
		}
	}
	d := newChunkDecoder(pages, c)
	defer d.release()
	to, err := newByteArrays(d, pageList{rows: n})
	if err != nil {
		return nil, err
	}
	defer to.release()
	a.rows = to.(*byteArrays)
	if err := a.grow(int(min(float64(pages.chunk.declared.Bytes)*float64(n)/float64(rows), maxFirstRoom))); err != nil {
		return nil, err
	}
	if err := a.addRows(c.shape, n); err != nil {
		return nil, err
	}
	if err := a.checkEnd(from+n, rows); err != nil {
		return nil, err
	}
	a.release()
	out, err := to.finish()
	if err == nil {
		out.Valid = d.valid.Retain()
	}
	return out, err
}

func (a *assembler) release() {
	for i := range a.cursors {
		a.cursors[i].release()
	}
	a.cursors = nil
}

func (a *assembler) grow(n int) error {
	a.rows.size = len(a.out)
	if _, err := a.rows.room(n + tokenRoom); err != nil {
		return err
	}
	all := a.rows.text.buffer.Bytes()
	a.out = all[:len(a.out):len(all)]
	return nil
}

// reserve makes room for n bytes and a token, since an append beyond the capacity would leave the budget's memory.
func (a *assembler) reserve(n int) error {
	if cap(a.out)-len(a.out) >= n+tokenRoom {
		return nil
	}
	return a.grow(n)
}

func (a *assembler) addRows(root *shape, n int64) (err error) {
	ends := memory.View[int64](a.rows.offsets)[1:][:n]
	for row := range ends {
		level, err := a.definition(root)
		if err != nil {
			return err
		}
		if level >= root.defined {
			err = a.inside(root, level, 0)
		} else if err = a.pass(root, 0, 0); err == nil {
			err = a.setNull(row, n)
		}
		if err != nil {
			return err
		}
		ends[row] = int64(len(a.out))
	}
	a.rows.row, a.rows.size = int(n), len(a.out)
	return nil
}

func (a *assembler) setNull(row int, rows int64) error {
	valid, err := a.rows.validRows(rows)
	if err == nil {
		valid[row] = 0
	}
	return err
}

// checkEnd fails unless every leaf is between rows, and at its end if the row group is.
func (a *assembler) checkEnd(row, rows int64) error {
	for i := range a.cursors {
		switch c := &a.cursors[i]; {
		case c.atEnd():
		case len(c.repetitions) > 0 && c.repetitions[0] != 0:
			return errLevels
		case row == rows:
			return fmt.Errorf("its pages have more than its %d rows", rows)
		}
	}
	return nil
}

// definition is the level of the next entry of a value's first leaf.
func (a *assembler) definition(s *shape) (uint8, error) {
	c := &a.cursors[s.from]
	if len(c.definitions) == 0 {
		if err := c.fill(a.ctx); err != nil {
			return 0, err
		}
	}
	return c.definitions[0], nil
}

// pass takes the one entry that a NULL or an empty list has in each of its leaves.
func (a *assembler) pass(s *shape, repetition, definition uint8) error {
	for i := s.from; i < s.to; i++ {
		c := &a.cursors[i]
		if err := c.fill(a.ctx); err != nil {
			return err
		}
		if !c.take(repetition, definition) {
			return errLevels
		}
		// DuckDB gives a NULL array of fixed size an entry for each element. No other value has such levels.
		for c.of.repeats > s.repeats && !c.atEnd() {
			if err := c.fill(a.ctx); err != nil {
				return err
			}
			if c.repetitions[0] <= s.repeats {
				break
			}
			if !c.take(c.repetitions[0], definition) {
				return errLevels
			}
		}
	}
	return nil
}

// element appends the next value of a shape, whose first entries must have this repetition level.
func (a *assembler) element(s *shape, repetition uint8) error {
	level, err := a.definition(s)
	if err == nil {
		err = a.reserve(0)
	}
	switch {
	case err != nil:
		return err
	case level < s.defined && s.isKey:
		return errors.New("a map has a key that is NULL")
	case level < s.defined && s.outer == s.defined:
		return errLevels
	case level < s.defined:
		a.out = append(a.out, packed.Null...)
		return a.pass(s, repetition, s.outer)
	case s.parts == nil && a.cursors[s.from].take(repetition, level):
		return a.flat(&a.cursors[s.from], 1)
	case s.parts == nil:
		return errLevels
	}
	a.out = append(a.out, packed.Open)
	err = a.inside(s, level, repetition)
	a.out = append(a.out, packed.Close)
	return err
}

// inside appends the parts of a nested value that is not NULL, and whose first entry has this definition level.
func (a *assembler) inside(s *shape, level, repetition uint8) error {
	if s.Kind == plan.Struct {
		for _, member := range s.parts {
			if err := a.element(member, repetition); err != nil {
				return err
			}
		}
		return nil
	}
	if level == s.defined {
		return a.pass(s, repetition, level)
	}
	for c := &a.cursors[s.from]; ; repetition = s.repeats + 1 {
		err := a.element(s.parts[0], repetition)
		if err == nil && s.parts[0].parts == nil {
			err = a.flat(c, c.takeRun(s.repeats+1))
		}
		if err != nil || c.atEnd() {
			return err
		}
		if len(c.repetitions) == 0 { // a list may go on in the next page
			if err := c.fill(a.ctx); err != nil {
				return err
			}
		}
		if c.repetitions[0] != s.repeats+1 {
			return nil
		}
	}
}
