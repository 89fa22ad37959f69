package csv

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/internal/fault"
)

// This file reads files under the option Strict: as RFC 4180 has them, with no guess at a dialect, a title, a header or totals.

// surveyStrictly makes text of the columns that have no given type. Those with no name are column0, column1 and so on.
func (l *Layout) surveyStrictly(ctx context.Context, t *blocks.Text) (*file, error) {
	o := &l.Options
	quote := *cmp.Or(o.Quote, new(byte('"')))
	f := &file{Dialect: dialect{Delimiter: *cmp.Or(o.Delimiter, new(byte(','))), Quote: quote, Escape: quote}}
	start, names, err := l.firstRow(t, &f.Dialect)
	if err != nil {
		return nil, blocks.Place(t.File, t.Start, err)
	}
	for _, name := range names {
		c := column{Name: name}
		for _, given := range o.Types {
			if given.Name == name {
				c.Given = given.Type
			}
		}
		f.Columns = append(f.Columns, c)
	}
	return f, l.surveyRows(ctx, t, f, t.Start+int64(start), t.Size)
}

// firstRow gives where the values start in the head, and the columns' names.
func (l *Layout) firstRow(t *blocks.Text, d *dialect) (start int, names []string, err error) {
	o := &l.Options
	if o.Skip != nil {
		if start, _, err = l.preamble(t); err != nil {
			return 0, nil, err
		}
	}
	ends, next, err := d.split(t.Head, start, nil)
	switch {
	case err != nil:
		return 0, nil, err
	case int(ends[len(ends)-1]) == start || !t.Whole && next == len(t.Head):
		return 0, nil, blocks.Flawed(start, "is empty, or too long for a first row")
	case d.Quote != 0 && strings.IndexByte(t.Head[:start], d.Quote) >= 0:
		return 0, nil, blocks.Flawed(0, "starts lines to skip that have quotes")
	case o.Width > 0 && o.Width != len(ends):
		return 0, nil, blocks.Flawed(start, "has %d of %d values", len(ends), o.Width)
	}
	header, at := *cmp.Or(o.Header, new(true)), start
	for i, end := range ends {
		name := "column" + strconv.Itoa(i)
		if field := t.Head[at:end]; i < len(o.Names) {
			name = o.Names[i]
		} else if v, _ := d.value(field); header && v != "" {
			name = v
		}
		names, at = append(names, name), int(end)+1
	}
	if !slices.Equal(names, cell.Distinct(names)) {
		return 0, nil, blocks.Flawed(start, "has a name twice")
	}
	if header {
		start = next
	}
	return start, names, d.checkMarks(t.Head[:next])
}

// checkMarks refuses a CR with no LF after it, and a quote that is not at the edge of a value.
func (d *dialect) checkMarks(text string) error {
	if strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		return blocks.Flawed(0, "is, or comes before, a line with a CR but no LF")
	}
	isEdge := func(at int) bool { return at < 0 || at == len(text) || text[at] == d.Delimiter || isLineEnd(text[at]) }
	for at := 0; d.Quote != 0; {
		n := strings.IndexByte(text[at:], d.Quote)
		if n < 0 {
			break
		}
		open := at + n
		if at = d.closing(text, open); at < 0 || !isEdge(open-1) || !isEdge(at) {
			return blocks.Flawed(open, "has a quote that does not enclose a whole value")
		}
	}
	return nil
}

// checkAlike holds the files of a strict table to the columns of the first.
func (l *Layout) checkAlike(files []*input.File) error {
	for i, f := range l.Files {
		if l.Options.Strict && !slices.EqualFunc(f.Columns, l.Files[0].Columns, func(a, b column) bool { return a.Name == b.Name }) {
			return fault.New(fault.Query, "%s and %s have different columns", files[0].Name, files[i].Name)
		}
	}
	return nil
}
