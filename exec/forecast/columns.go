package forecast

import (
	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// column is a guess at how a column's values travel.
type column struct {
	width  float64
	values wide.Range // if it is held as an integer
	// clustered says that equal values come in the same batch.
	clustered bool
	// table is set for as long as the values come in the order of its field.
	table *catalog.Table
	field int
}

// banded reports whether the batches' ranges hardly overlap. It may look at every part of a table.
func (c column) banded() bool { return c.table != nil && c.table.Banded(c.field) }

// reordered is next, for the rows of a node once they have left their tables' order.
func (r *rehearsal) reordered(n plan.Node, next sink) sink {
	return func(f flow) {
		for _, c := range n.Columns() {
			known := r.column(c)
			known.table = nil
			r.columns[c.ID] = known
		}
		next(f)
	}
}

// computedStringBytes stands in for the size of a string that comes from no stored one.
const computedStringBytes = 20

// ofType describes a column of which only the type is known. Devices narrow numbers to their range, so few need 16 bytes.
func ofType(t plan.Type) column {
	switch {
	case t.HeldAsBytes():
		return column{width: computedStringBytes}
	case t.HeldAsInteger():
		return column{width: float64(min(memory.Narrowest(t.Range()).Width(), 8)), values: t.Range()}
	}
	return column{width: 8}
}

func (r *rehearsal) column(c plan.Column) column {
	if known, ok := r.columns[c.ID]; ok {
		return known
	}
	return ofType(c.Type)
}

// computed describes e's values. A string is taken to be as long as the longest that it is made of.
func (r *rehearsal) computed(e *plan.Expr) column {
	if e.Kind == plan.ExprColumn {
		return r.column(plan.Column{ID: e.Column, Type: e.Type})
	}
	c := ofType(e.Type)
	var widest, sum float64
	e.Walk(func(e *plan.Expr) bool {
		if e.Kind == plan.ExprColumn {
			width := r.computed(e).width
			widest, sum = max(widest, width), sum+width
		}
		return true
	})
	if e.Type.HeldAsBytes() {
		c.width = max(c.width, widest)
	} else if e.Type.HeldAsInteger() {
		c.width = min(c.width, max(sum, 1))
	}
	return c
}

func (r *rehearsal) width(cols []plan.Column) (bytes float64) {
	for _, c := range cols {
		bytes += r.column(c).width
	}
	return bytes
}

// source is a Scan's table.
type source struct {
	rows           float64
	keeper         *catalog.Table // nil unless it keeps its columns
	encodings      []catalog.Encoding
	streamed, kept float64 // the bytes of a row
}

func sourceOf(n *plan.Scan) *source {
	s := &source{rows: float64(n.Table.Rows())}
	t, stored := n.Table.(*catalog.Table)
	if !stored || s.rows == 0 {
		return s
	}
	if t.Keeps() {
		s.keeper = t
	}
	for _, field := range n.Fields {
		e := t.Encoding(field)
		s.encodings, s.streamed, s.kept = append(s.encodings, e), s.streamed+e.Streamed, s.kept+e.Kept
	}
	return s
}

// resident reports whether a scan that starts now has its columns whole in the top tier.
func (r *rehearsal) resident(s *source) bool {
	bytes := whole(s.rows * s.kept)
	return s.keeper != nil && bytes <= r.room()-r.pool().Margin() && (r.top == memory.Host || bytes <= s.keeper.DeviceShare(r.pool()) && !s.keeper.Crowded(r.pool()))
}

// uploaded reports whether a scan that is not resident reads columns that the host keeps.
func (r *rehearsal) uploaded(s *source) bool {
	host := r.of[memory.Host].rules
	return s.keeper != nil && r.top == memory.Device && whole(s.rows*s.kept) <= host.Limit()-host.Margin()
}

// streamedRow is the bytes of a row in a scan that is not resident.
func (r *rehearsal) streamedRow(s *source) float64 {
	if r.uploaded(s) {
		return s.kept
	}
	return s.streamed
}

// anchorable is the share of the room that strings may keep alive by travelling as references.
const anchorable = 1.0 / 32

func (r *rehearsal) describeScan(n *plan.Scan, s *source, resident bool) {
	table, _ := n.Table.(*catalog.Table)
	for i, e := range s.encodings {
		c := column{e.Streamed, e.Range, e.Clustered, table, n.Fields[i]}
		switch {
		case e.Coded && (resident || r.uploaded(s)):
			c.width = e.Kept
		case n.Cols[i].Type.HeldAsBytes() && (resident || !e.Worded && s.rows*e.Streamed < anchorable*float64(r.room())):
			c.width = float64(memory.Refs.Width())
		}
		r.columns[n.Cols[i].ID] = c
	}
}
