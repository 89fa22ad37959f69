package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sort"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/memory"
)

// leafChunk is one of the chunks of a nested column. Its page headers need not count rows, so it notes where the pages
// that were read begin, and a later read from the middle does not decompress all before it again.
type leafChunk struct {
	chunk
	entries int64 // pairs of levels

	mutex sync.Mutex
	marks []mark
}

// mark is where a page header lies, and how many rows and entries start before it.
type mark struct{ offset, rows, entries int64 }

func (l *leafChunk) note(m mark) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if n := len(l.marks); n == 0 || l.marks[n-1].offset < m.offset {
		l.marks = append(l.marks, m)
	}
}

// nearest is the last known mark that is not past the start of a row, or else from.
func (l *leafChunk) nearest(row int64, from mark) mark {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if i := sort.Search(len(l.marks), func(i int) bool { return l.marks[i].rows > row }); i > 0 && l.marks[i-1].offset > from.offset {
		return l.marks[i-1]
	}
	return from
}

// cursor goes through the entries of a leafChunk, and holds one page of them.
type cursor struct {
	chunkDecoder
	of    *leafColumn
	chunk *leafChunk
	next  mark

	page                     page
	levels                   scratch
	repetitions, definitions []uint8 // of the entries that are left in the page
	data                     []byte
	values                   *memory.Column // those that are not NULL, decoded from data when the first is wanted
	value                    int64
}

var errLevels = errors.New("its repetition and definition levels contradict each other")

func (c *cursor) release() {
	c.chunkDecoder.release()
	c.pages.release()
	c.levels.release()
	c.values.Release()
}

// open reads any dictionary, and moves to the start of a row.
func (c *cursor) open(ctx context.Context, row int64) error {
	h, err := c.pages.header(c.next.offset)
	if err == nil && h.Type == format.DictionaryPage {
		c.next.offset = h.offset + int64(h.CompressedSize)
		err = c.readDictionary(ctx, &h)
	}
	var first int64
	for err == nil && c.next.rows <= row {
		c.next = c.chunk.nearest(row, c.next)
		first = c.next.rows
		err = c.turn(ctx, row)
	}
	if err != nil {
		return err
	}
	var at int
	for ; c.repetitions[at] != 0 || first < row; at++ {
		if c.repetitions[at] == 0 {
			first++
		}
	}
	c.value = int64(bytes.Count(c.definitions[:at], []byte{c.of.defined}))
	c.repetitions, c.definitions = c.repetitions[at:], c.definitions[at:]
	return nil
}

// fill makes sure that there is a next entry.
func (c *cursor) fill(ctx context.Context) (err error) {
	for err == nil && len(c.definitions) == 0 {
		err = c.turn(ctx, 0)
	}
	return err
}

func (c *cursor) atEnd() bool { return len(c.definitions) == 0 && c.next.entries == c.chunk.entries }

// turn goes to the next page. It may leave out the entries of one that ends before the wanted row.
func (c *cursor) turn(ctx context.Context, wanted int64) error {
	if c.next.entries == c.chunk.entries || c.next.offset >= c.chunk.start+c.chunk.size {
		return fmt.Errorf("its pages end after %d rows", c.next.rows)
	}
	h, err := c.pages.header(c.next.offset)
	switch err = errors.Join(err, ctx.Err()); {
	case err != nil:
		return err
	case h.Type == format.DictionaryPage:
		return errStrayDictionary
	case int64(h.values) > c.chunk.entries-c.next.entries:
		return fmt.Errorf("its pages have more than its %d values", c.chunk.entries)
	}
	c.values.Release()
	c.page, c.repetitions, c.definitions, c.values, c.value = h, nil, nil, nil, 0
	rows := int64(h.values)
	if h.values > 0 && (c.of.repeats > 0 || c.next.rows+rows > wanted) {
		if err := c.readLevels(); err != nil {
			return err
		}
		if rows = int64(bytes.Count(c.repetitions, []byte{0})); c.next.entries == 0 && c.repetitions[0] != 0 {
			return errLevels
		}
	}
	c.next = mark{h.offset + int64(h.CompressedSize), c.next.rows + rows, c.next.entries + int64(h.values)}
	c.chunk.note(c.next)
	return nil
}

func (c *cursor) readLevels() error {
	repetitions, definitions, data, err := c.pages.sections(&c.page)
	if err != nil {
		return err
	}
	n, v1 := c.page.values, c.page.V1.V
	both, err := c.levels.resize(2*n, 0)
	if err != nil {
		return err
	}
	if data, err = c.decodeLevels(both[:n], c.of.repeats, &c.page, v1.RepetitionEncoding, repetitions, data); err != nil {
		return err
	}
	c.repetitions, c.definitions = both[:n], both[n:]
	c.data, err = c.decodeLevels(c.definitions, c.of.defined, &c.page, v1.DefinitionEncoding, definitions, data)
	return err
}

// take reports whether the entry that it passes has these levels.
func (c *cursor) take(repetition, definition uint8) bool {
	ok := c.repetitions[0] == repetition && c.definitions[0] == definition
	c.repetitions, c.definitions = c.repetitions[1:], c.definitions[1:]
	return ok
}

// takeRun passes the page's next entries while they are values with this repetition level, and counts them.
func (c *cursor) takeRun(repetition uint8) (n int64) {
	definitions, defined := c.definitions[:len(c.repetitions)], c.of.defined
	for i, r := range c.repetitions {
		if r != repetition || definitions[i] != defined {
			break
		}
		n++
	}
	c.repetitions, c.definitions = c.repetitions[n:], definitions[n:]
	return n
}

func (c *cursor) readValues() error {
	h := c.page
	h.values = bytes.Count(c.levels.buffer.Bytes()[h.values:2*h.values], []byte{c.of.defined})
	to, err := c.newValues(pageList{data: []page{h}, rows: int64(h.values), coded: h.usesDictionary() && c.Type.HeldAsBytes()})
	if err != nil {
		return err
	}
	defer to.release()
	if err := to.add(&h, c.data, h.values, nil); err != nil {
		return err
	}
	raw, err := to.finish()
	if err != nil {
		return err
	}
	defer raw.Release()
	if c.values, err = c.typed(raw); err != nil {
		return err
	}
	// The loader checks this of a flat column, but does not look inside a nested one.
	if c.Type.HeldAsInteger() && !recode.Bounds(c.values).Within(c.Type.Range()) {
		return errOutOfRange
	}
	return nil
}
