package operators

import (
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// store computes cells once and for all.
func (s *sheet) store(cells ...*cell) []*cell {
	t, stored := s.newStrip(len(cells))
	s.eachPage(func(v *view) error { return v.storeIn(t, v.getAll(cells)...) })
	return stored
}

func (v *view) storeIn(t *strip, data ...datum) error {
	batch, err := v.whole(v.sheet.page.name, data...)
	if err != nil {
		return err
	}
	return t.put(v.page, batch)
}

// stored is c as a column of a strip.
func (s *sheet) stored(c *cell) *cell {
	if c.strip != nil {
		return c
	}
	return s.store(c)[0]
}

// extreme is the Min or Max of a number that is never negative or NULL, over one page.
func (s *sheet) extreme(page int, how pipeline.Reduce, number func(*view) pipeline.Value) (result int64) {
	s.do(func() error {
		return s.visit(page, func(v *view) error {
			found := v.Accumulate(how, v.Confine(number(v), wide.Between(0, unpaged)), pipeline.True, wide.Range64, nil)
			if v.err != nil {
				return v.err
			}
			return s.run(v.Group(s.page.name, nil, []pipeline.Accumulator{found}), func(b *memory.Batch) (err error) {
				defer b.Release()
				result, err = s.integer(b.Columns[0], 0)
				return err
			})
		})
	})
	return result
}

// largest is extreme's Max over all pages.
func (s *sheet) largest(number func(*view) pipeline.Value) (most int64) {
	for page := range s.pages() {
		most = max(most, s.extreme(page, pipeline.Max, number))
	}
	return most
}

// at is the stored source, of this sheet or another, at the row that index gives. It is NULL if index is NULL or no row.
func (s *sheet) at(source, index *cell) *cell {
	if s.err != nil || source.strip.sheet.pages() == 0 { // after a failure, source may never have been stored
		return &cell{lower: func(v *view) datum { return datum{v: v.Int(0), valid: pipeline.False} }}
	}
	return s.nearby(source.strip.sheet, index, func(v *view, page int, row pipeline.Value) datum { return v.readFrom(source, page, row) })
}

// nearby is what look finds on the page of from that has the row which index gives. Look is told the row's number in that
// page; where it is -1, the result counts only if the row is on no page.
func (s *sheet) nearby(from *sheet, index *cell, look func(v *view, page int, row pipeline.Value) datum) *cell {
	inPage := func(v *view, page int) pipeline.Value {
		i := v.get(index)
		row := v.Select(i.valid, v.minus(i.v, v.Int(from.starts[page])), v.Int(-1))
		return v.Confine(row, wide.Between(-1, from.starts[page+1]-from.starts[page]-1))
	}
	if from.pages() == 1 {
		return &cell{lower: func(v *view) datum { return look(v, 0, inPage(v, 0)) }}
	}
	t, out := s.newStrip(1)
	for page := range s.pages() {
		// Each turn serves the rows that want the next page that any of them does.
		for begin := int64(0); s.err == nil; {
			wanted := s.extreme(page, pipeline.Min, func(v *view) pipeline.Value {
				i := v.get(index)
				return v.Select(v.And(i.valid, v.atMost(v.Int(begin), i.v)), i.v, v.Int(from.rows()))
			})
			if wanted >= from.rows() && begin > 0 {
				break
			}
			next := from.pageAt(min(wanted, from.rows()-1))
			s.do(func() error {
				return s.visit(page, func(v *view) error {
					row := inPage(v, next)
					d := look(v, next, row)
					if begin > 0 {
						d = v.either(v.atMost(v.Int(0), row), d, v.get(out[0]))
					}
					return v.storeIn(t, d)
				})
			})
			begin = from.starts[next+1]
		}
	}
	return out[0]
}

// running is pipeline.Running of value, stored. segment may be nil.
func (s *sheet) running(how pipeline.Reduce, value, segment *cell, backward bool) *cell {
	t, out := s.newStrip(1)
	var edge *memory.Batch // the result and segment of the row before the page
	defer func() { edge.Release() }()
	inputs := slices.DeleteFunc([]*cell{value, segment}, func(c *cell) bool { return c == nil })
	for page := range s.pages() {
		if backward {
			page = s.pages() - 1 - page
		}
		s.do(func() error {
			return s.visit(page, func(v *view) error {
				rows, err := v.whole(s.page.name, v.getAll(inputs)...)
				if err != nil {
					return err
				}
				defer func() { rows.Release() }()
				r := pipeline.Running{Reduce: how, Values: rows.Columns[0], Backward: backward}
				if segment != nil {
					r.Segments = rows.Columns[1]
				}
				totals, err := s.Device.Running(s.ctx, r)
				if err != nil {
					return err
				}
				r.Values.Release()
				rows.Columns[0] = totals
				if s.pages() > 1 {
					if err := s.carry(how, &edge, &rows, backward); err != nil {
						return err
					}
				}
				return t.put(page, &memory.Batch{Columns: []*memory.Column{rows.Columns[0].Retain()}, Rows: rows.Rows})
			})
		})
	}
	return out[0]
}

// carry adds edge, if there is one, to the rows of a page that are in its segment, and makes their last the next edge.
func (s *sheet) carry(how pipeline.Reduce, edge, rows **memory.Batch, backward bool) error {
	err := s.with((*rows).Rows, func(f *flow) error {
		if *edge == nil {
			return nil
		}
		own, before := f.readAll(*rows, f.Row()), f.readAll(*edge, f.Int(0))
		if len(own) > 1 {
			before[0].valid = f.And(before[0].valid, f.Compare(pipeline.Eq, own[1].v, before[1].v))
		}
		own[0] = f.reduced(how, before[0], own[0])
		carried, err := f.whole(s.page.name, own...)
		if err == nil {
			(*rows).Release()
			*rows = carried
		}
		return err
	})
	if err != nil {
		return err
	}
	last := (*rows).Rows - 1
	if backward {
		last = 0
	}
	return s.with(1, func(f *flow) error {
		return f.sealed(s.page.name, f.readAll(*rows, f.Int(last)), func(b *memory.Batch) { (*edge).Release(); *edge = b })
	})
}

// filtered is a new sheet with cells of the rows that meet the first condition, then of those that meet the next, and so on.
func (s *sheet) filtered(conditions []*cell, cells ...*cell) (*sheet, []*cell) {
	return s.newSheet(len(cells), func(insert func(*memory.Batch) error) error {
		for _, condition := range conditions {
			s.eachPage(func(v *view) error {
				v.Keep(v.truth(v.get(condition)))
				return v.collect(v.getAll(cells), collection{name: s.page.name, ordered: true}, insert)
			})
		}
		return s.err
	})
}

// search is the first row from lo on, and hi at the latest, whose stored key is not before what the searching row wants.
// The keys that are must come first, and hi - lo is from 1 to span. Each row finds its page among the pages' first keys.
func (s *sheet) search(key, lo, hi *cell, span int64, before func(v *view, key datum) pipeline.Value) *cell {
	mark, near := len(s.strips), lo
	if pages := int64(s.pages()); pages > 1 {
		firsts, fence := s.fences(key)
		near = s.stored(numberCell(func(v *view) pipeline.Value {
			from, to := v.get(lo).v, v.get(hi).v
			start := func(page pipeline.Value) pipeline.Value { return v.readFrom(firsts, 0, page).v }
			after := v.firstNot(pages, pages, v.Int(0), v.Int(pages), func(page pipeline.Value) pipeline.Value {
				return v.Or(v.atMost(start(page), from), v.And(v.below(start(page), to), before(v, v.readFrom(fence, 0, page))))
			})
			return v.clamp(start(v.Confine(v.minus(after, v.Int(1)), wide.Between(0, pages-1))), from, to)
		}))
	}
	found := s.stored(s.nearby(s, near, func(v *view, page int, row pipeline.Value) datum {
		first, rows := v.Int(s.starts[page]), s.starts[page+1]-s.starts[page]
		end := v.clamp(v.minus(v.get(hi).v, first), v.Int(0), v.Int(rows))
		row = v.firstNot(rows, span, row, end, func(row pipeline.Value) pipeline.Value { return before(v, v.readFrom(key, page, row)) })
		return datum{v: v.plus(row, first), valid: pipeline.True}
	}))
	s.dropSince(mark, found)
	return found
}

// fences is each page's first row and the key there, as a sheet of one page.
func (s *sheet) fences(key *cell) (rows, keys *cell) {
	t, cells := (&sheet{book: s.book, starts: []int64{0, int64(s.pages())}}).newStrip(2)
	var firsts []*memory.Batch
	s.eachPage(func(v *view) error {
		v.rows = 1
		return v.sealed(s.page.name, []datum{{v: v.row(), valid: pipeline.True}, v.readFrom(key, v.page, v.Int(0))}, func(b *memory.Batch) {
			firsts = append(firsts, b)
		})
	})
	all, err := s.Concat(s.ctx, s.page.name, firsts)
	t.batch = all
	s.do(func() error { return err })
	return cells[0], cells[1]
}
