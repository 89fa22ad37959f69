package csv

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// eachRow lends visit where each of a block's rows starts, and where each of its columns ends. It passes over the rows that
// are empty, and under ignore_errors those that are wrong.
func (l *Layout) eachRow(f *file, text string, visit func(start int, ends []uint32)) error {
	width := len(f.Columns)
	ends := make([]uint32, 0, width+1)
	typed := slices.ContainsFunc(f.Columns, column.needsCheck)
	for start, next := 0, 0; start < len(text); start = next {
		var err error
		if ends, next, err = f.Dialect.split(text, start, ends[:0]); err != nil {
			return err
		}
		last := int(ends[len(ends)-1])
		if !l.Options.Strict && f.isBlank(text[start:last]) && (!l.Options.KeepEmptyRows || len(ends) != width) {
			continue
		}
		if f.Trailing && len(ends) == width+1 && strings.Trim(text[ends[width-1]+1:last], " ") == "" {
			ends = ends[:width]
		}
		for l.Options.PadRows && len(ends) < width {
			ends = append(ends, uint32(last))
		}
		if len(ends) != width {
			err = f.wrongWidth(start, text[start:last], len(ends))
		} else if typed {
			err = l.checkTypes(f, text, start, ends)
		}
		if err == nil {
			visit(start, ends)
		} else if !l.Options.IgnoreErrors {
			return err
		}
	}
	return nil
}

func (f *file) isBlank(row string) bool {
	for i := range len(row) {
		if row[i] != ' ' && row[i] != f.Dialect.Delimiter {
			return false
		}
	}
	return true
}

func (f *file) wrongWidth(at int, row string, width int) error {
	option := "delim, skip"
	if width < len(f.Columns) {
		option = "null_padding"
	}
	return blocks.Flawed(at, "has %d of %d values, separated by %q: %s; mend it, or give read_csv the option %s or ignore_errors",
		width, len(f.Columns), f.Dialect.Delimiter, cell.Excerpt(row), option)
}

func (c column) needsCheck() bool { return c.Given.Kind != plan.Null && c.Given.Kind != plan.String }

func (l *Layout) checkTypes(f *file, text string, start int, ends []uint32) error {
	for i, end := range ends {
		if c := &f.Columns[i]; c.needsCheck() {
			v, present := l.cell(f, text, start, int(end))
			if present && !l.parser.Takes(c.Given, v) {
				return blocks.Flawed(start, "has %s in column %q, which is %s", cell.Excerpt(v), c.Name, cell.Mismatch(c.Given))
			}
		}
		start = int(end) + 1
	}
	return nil
}

// Index notes where each field starts, a column at a time, and then where one more would.
func (l *Layout) Index(file int, b blocks.Indexed) bool {
	row := 0
	err := l.eachRow(l.Files[file], b.Text, func(start int, ends []uint32) {
		if row++; row > b.Rows {
			return
		}
		at := row - 1
		b.Index[at] = uint32(start)
		for _, end := range ends {
			at += b.Rows
			b.Index[at] = end + 1
		}
	})
	return err == nil && row == b.Rows
}

// Column parses some rows of a field.
func (l *Layout) Column(r memory.Reservation, file, field int, b blocks.Indexed, from, rows int) (*memory.Column, error) {
	f := l.Files[file]
	place := f.Places[field]
	if place < 0 {
		return l.parser.Build(r, l.Columns[field].Column, rows, func(int) (string, bool) { return "", false })
	}
	bare, quote := l.isBare(f), f.Dialect.Quote
	starts, nexts := b.Index[place*b.Rows+from:], b.Index[(place+1)*b.Rows+from:]
	return l.parser.Build(r, l.Columns[field].Column, rows, func(row int) (string, bool) {
		start, end := int(starts[row]), int(nexts[row])-1
		if bare && start < end && b.Text[start] != quote {
			return b.Text[start:end], true
		}
		return l.cell(f, b.Text, start, end)
	})
}
