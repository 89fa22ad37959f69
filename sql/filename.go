package sql

import (
	"slices"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Files have a column that * does not show. Its table is another than the one without it, and has its own cached columns, so
// a statement is first bound without. It is bound again only if it failed after it had looked for that name.

const filenameColumn = "filename"

// filenames is one attempt at binding.
type filenames struct{ given, missed bool }

// unlisted is that column of one table.
type unlisted struct {
	column  *column // nil unless it was given
	attempt *filenames
}

// setFilename takes true, false, or a name for the column.
func setFilename(o *reading.Options, v option) {
	if v.b.expr(v.value, v.scope).Type.Kind == plan.String {
		o.Filename = v.text()
	} else if o.Filename = ""; v.flag() {
		o.Filename = filenameColumn
	}
}

func (b *binder) openFiles(list []string, pos fault.Pos) plan.Table {
	table, err := b.env.Tables.File(b.ctx, list...)
	check(b.ctx.Err())
	check(fault.Place(err, pos))
	return table
}

func (b *binder) scanFiles(list []string, name string, pos fault.Pos) source {
	table := b.openFiles(list, pos)
	s := b.scan(table, name, pos)
	o, paths := reading.Split(list)
	if _, ok := table.(plan.Surveyed); !ok || o.Filename != "" || withKey(s.columns, filenameColumn) != nil {
		return s
	}
	hidden := &unlisted{attempt: b.filenames}
	if o.Filename = filenameColumn; b.filenames.given {
		s = b.scan(b.openFiles(reading.Join(o, paths), pos), name, pos)
		hidden.column = withKey(s.columns, filenameColumn)[0]
		s.namespace = named(name, slices.DeleteFunc(s.columns, func(c *column) bool { return c == hidden.column }))
	}
	s.tables[0].unlisted = hidden
	return s
}

// unlistedUnder lists the unlisted columns that a path may mean.
func (n namespace) unlistedUnder(path []syntax.Name) (columns []*column) {
	last := len(path) - 1
	if syntax.Fold(path[last].Text) != filenameColumn {
		return nil
	}
	for _, t := range n.tables {
		if t.unlisted == nil || last > 0 && syntax.Fold(path[last-1].Text) != syntax.Fold(t.name) {
			continue
		}
		if t.unlisted.attempt.missed = true; t.unlisted.column != nil {
			c := *t.unlisted.column
			c.table, columns = t.name, append(columns, &c)
		}
	}
	return columns
}
