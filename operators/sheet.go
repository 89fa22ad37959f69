package operators

import (
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// A sheet is rows in a fixed order, on which a row can depend on others. Work on it is made of four passes: store, at,
// running and filtered. If the rows fit, the sheet is one page, and most of that fuses into the program that reads the
// results. Otherwise each pass takes a page at a time and leaves its results with the shuffle, so that the same algorithm
// keeps to any budget.
type sheet struct {
	*book
	starts  []int64 // each page's first row, and then the number of rows
	columns map[plan.ColumnID]*cell
}

// book is what a sheet shares with those made from it. After its first error, passes do nothing, so that callers check once.
type book struct {
	*Runner
	page   allowance // for the rows of one page
	turn   memory.Turn
	strips []*strip
	err    error
}

// strip is stored columns for every row of a sheet.
type strip struct {
	sheet    *sheet
	batch    *memory.Batch // of a sheet of one page
	pages    []*table.Rows // of any other
	ranges   []wide.Range  // by column, over all pages
	nullable []bool
}

// cell is a value for each row of a sheet. Unless it is a column of a strip, it is computed wherever it is read.
type cell struct {
	lower  func(*view) datum
	strip  *strip
	column int
}

// view is a flow over one page.
type view struct {
	*flow
	sheet   *sheet
	page    int
	fetched map[pageOf]*memory.Batch
}

type pageOf struct {
	strip *strip
	page  int
}

func (b *book) do(step func() error) {
	if b.err == nil {
		b.err = step()
	}
}

// dropSince frees the strips after the first so many, but for those of keep.
func (b *book) dropSince(mark int, keep ...*cell) {
	later := slices.DeleteFunc(b.strips[mark:], func(t *strip) bool {
		if slices.ContainsFunc(keep, func(c *cell) bool { return c.strip == t }) {
			return false
		}
		t.batch.Release()
		memory.ReleaseAll(t.pages)
		return true
	})
	b.strips = b.strips[:mark+len(later)]
}

func (b *book) release() { b.dropSince(0) }

func (s *sheet) pages() int  { return len(s.starts) - 1 }
func (s *sheet) rows() int64 { return s.starts[s.pages()] }

// pageAt is the page that has a row.
func (s *sheet) pageAt(row int64) int {
	after, _ := slices.BinarySearch(s.starts, row+1)
	return after - 1
}

// newStrip has so many columns, and gives their cells.
func (s *sheet) newStrip(columns int) (*strip, []*cell) {
	t, cells := &strip{sheet: s, nullable: make([]bool, columns)}, make([]*cell, columns)
	for i := range cells {
		cells[i] = &cell{strip: t, column: i, lower: func(v *view) datum { return v.readFrom(cells[i], v.page, v.Row()) }}
	}
	s.strips = append(s.strips, t)
	return t, cells
}

// put takes a page's rows, in place of any that it has.
func (t *strip) put(page int, b *memory.Batch) error {
	s := t.sheet
	for i, c := range b.Columns {
		if i == len(t.ranges) {
			t.ranges = append(t.ranges, c.Range)
		}
		t.ranges[i], t.nullable[i] = t.ranges[i].Union(c.Range), t.nullable[i] || c.Valid != nil
	}
	if s.page.bytes == unpaged {
		t.batch.Release()
		t.batch = b
		return nil
	}
	kept, err := s.respool(s.page.name, s.turn, func(insert func(*memory.Batch) error) error { return insert(b) })
	if err != nil {
		return err
	}
	t.pages = append(t.pages, make([]*table.Rows, max(page+1-len(t.pages), 0))...)
	t.pages[page].Release()
	t.pages[page] = kept.all()
	return nil
}

// unpaged is the allowance for a page that has all the rows.
const unpaged = 1 << 62

// fetch is a new reference to some pages, as one batch.
func (t *strip) fetch(first, last int) (*memory.Batch, error) {
	if t.batch != nil {
		return t.batch.Slice(0, t.batch.Rows), nil
	}
	s := t.sheet
	rows := s.NoRows()
	defer rows.Release()
	for _, page := range t.pages[first : last+1] {
		rows.Append(page.Share(0))
	}
	return rows.Whole(s.ctx, s.page.name)
}

// newSheet has the rows that source inserts, in order, with a cell for each of their columns.
func (b *book) newSheet(columns int, source func(insert func(*memory.Batch) error) error) (*sheet, []*cell) {
	s := &sheet{book: b, starts: []int64{0}, columns: map[plan.ColumnID]*cell{}}
	t, cells := s.newStrip(columns)
	b.do(func() error {
		all, err := b.respool(b.page.name, b.turn, source)
		if err != nil {
			return err
		}
		defer all.release()
		return b.bunches(b.page, all.all(), func(page *memory.Batch) error {
			s.starts = append(s.starts, s.rows()+page.Rows)
			return t.put(s.pages()-1, page.Slice(0, page.Rows))
		})
	})
	return s, cells
}

// visit lends use a view of a page.
func (s *sheet) visit(page int, use func(*view) error) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.with(s.starts[page+1]-s.starts[page], func(f *flow) error {
		v := &view{flow: f, sheet: s, page: page, fetched: map[pageOf]*memory.Batch{}}
		f.others = func(id plan.ColumnID) datum { return s.columns[id].lower(v) }
		return use(v)
	})
}

func (s *sheet) eachPage(use func(*view) error) {
	for page := range s.pages() {
		s.do(func() error { return s.visit(page, use) })
	}
}

// get is c's value. It goes through the flow's memory of columns, since a probe may have to forget it.
func (v *view) get(c *cell) datum {
	return v.memo(memoKey{cell: c}, func() datum { return c.lower(v) })
}

func (v *view) getAll(cells []*cell) []datum {
	out := make([]datum, len(cells))
	for i, c := range cells {
		out[i] = v.get(c)
	}
	return out
}

// readFrom is a stored cell at a row of one of its pages.
func (v *view) readFrom(c *cell, page int, row pipeline.Value) datum {
	key := pageOf{c.strip, page}
	batch := c.strip.batch
	if batch == nil {
		batch = v.fetched[key]
	}
	if batch == nil {
		var err error
		if batch, err = c.strip.fetch(page, page); err != nil {
			// The flow has failed and will not run, but its steps must still have the right classes.
			v.fail(err)
			shape := c.strip.pages[page].Describe(c.column)
			return datum{v: v.Read(shape, row), valid: pipeline.True, dict: shape.Dict}
		}
		v.fetched[key], v.lookups = batch, append(v.lookups, batch)
	}
	return v.read(batch.Columns[c.column], row)
}
