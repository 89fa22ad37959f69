package csv

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/plan"
)

// file is what was found in one file.
type file struct {
	Dialect  dialect
	Trailing bool // whether rows may end with a delimiter too many
	Columns  []column
	Blocks   []blocks.Block
	Places   []int // the column for each of the table's fields, or -1
}

type column struct {
	finding
	Name    string
	Unnamed bool
	Given   plan.Type // zero if it is to be found
}

// finding is what some rows show of a column.
type finding struct {
	blocks.Tally
	Fits cell.Readings
}

func (f *finding) add(other finding) {
	f.Add(other.Tally)
	f.Fits = cell.Both(f.Fits, other.Fits)
}

func (l *Layout) surveyFile(ctx context.Context, t *blocks.Text) (*file, error) {
	if l.Options.Strict {
		return l.surveyStrictly(ctx, t)
	}
	skipped, sep, err := l.preamble(t)
	if err != nil {
		return nil, blocks.Place(t.File, t.Start, err)
	}
	start, head := t.Start+int64(skipped), t.Head[skipped:]
	g := l.sniff(head, t.Whole, sep)
	f := &file{Dialect: g.dialect}
	if len(g.rows) == 0 && g.flawed {
		for at := 0; err == nil && at < len(head); {
			_, at, err = g.split(head, at, nil)
		}
		return nil, blocks.Place(t.File, start, err)
	}
	var header []string
	if len(g.rows) > 0 {
		first := g.rows[g.title]
		if !t.Whole && first.to == len(head) {
			return nil, blocks.Place(t.File, start, blocks.Flawed(first.from, "is too long for a first row; check that the file is CSV"))
		}
		if *cmp.Or(l.Options.Header, new(g.hasHeader())) {
			units, err := l.hasUnits(g)
			if err != nil {
				return nil, blocks.Place(t.File, start, err)
			}
			header, start = first.values, start+int64(g.rows[g.title+count(units)].to)
			g.rows = slices.Delete(g.rows, g.title+1, g.title+1+count(units))
		} else if g.title > 0 {
			start += int64(first.from)
		}
	}
	l.name(f, g, header)
	if len(f.Columns) == 0 && t.Whole {
		return f, nil
	}
	end, err := l.end(t, start, g)
	if err != nil {
		return nil, err
	}
	return f, l.surveyRows(ctx, t, f, start, end)
}

func (l *Layout) surveyRows(ctx context.Context, t *blocks.Text, f *file, start, end int64) (err error) {
	var found [][]finding
	f.Blocks, found, err = blocks.Survey[[]finding]{
		Start: start, End: end, Cut: f.Dialect.cut,
		Check: func(text string, b *blocks.Block) ([]finding, error) { return l.check(f, text, b) },
	}.Run(ctx, t)
	for _, findings := range found {
		for i, finding := range findings {
			f.Columns[i].add(finding)
		}
	}
	return err
}

// name makes the file's columns.
func (l *Layout) name(f *file, g *guess, header []string) {
	o, width := &l.Options, g.width()
	if o.OnlyTyped {
		width = len(o.Types)
	}
	rows := g.rows[min(len(g.rows), g.title+count(header != nil)):]
	f.Trailing = len(rows) > 0 && !slices.ContainsFunc(rows, func(r sampleRow) bool { return len(r.values) != width+1 || r.values[width] != "" })
	names := make([]string, width)
	f.Columns = make([]column, width)
	for i := range names {
		switch {
		case o.OnlyTyped:
			names[i] = o.Types[i].Name
		case i < len(o.Names):
			names[i] = o.Names[i]
		case i < len(header):
			names[i] = header[i]
		}
		if f.Columns[i].Unnamed = names[i] == ""; names[i] == "" {
			names[i] = fmt.Sprintf("column%0*d", len(strconv.Itoa(width-1)), i)
		}
	}
	for i, name := range cell.Distinct(names) {
		c := &f.Columns[i]
		c.Name, c.Fits = name, l.parser.Allowed(g.Delimiter == ',')
		for k, given := range o.Types {
			if given.Name == "" && k == i || strings.EqualFold(given.Name, name) {
				c.Given, c.Fits = given.Type, 0
			}
		}
	}
}

func (l *Layout) check(f *file, text string, b *blocks.Block) ([]finding, error) {
	found := make([]finding, len(f.Columns))
	for i := range found {
		found[i].Fits = f.Columns[i].Fits
	}
	if l.Options.Strict {
		if err := f.Dialect.checkMarks(text); err != nil {
			return nil, err
		}
	}
	bare, quote := l.isBare(f), f.Dialect.Quote
	err := l.eachRow(f, text, func(start int, ends []uint32) {
		b.Rows++
		for i, end := range ends {
			v, present := text[min(start, int(end)):end], true
			if !bare || v == "" || v[0] == quote {
				v, present = l.cell(f, text, start, int(end))
			}
			if present {
				c := &found[i]
				if c.Values, c.Bytes = c.Values+1, c.Bytes+int64(len(v)); c.Fits != 0 {
					c.Fits = l.parser.Fits(v, c.Fits)
				}
			}
			start = int(end) + 1
		}
	})
	b.Slots = b.Rows * (len(f.Columns) + 1)
	return found, err
}

// isBare reports whether a field that is neither empty nor quoted is its own value, which spares the inner loops a call of cell.
func (l *Layout) isBare(f *file) bool { return len(l.Options.Nulls) == 0 && !f.Dialect.Padded }

// cell reads the field between two offsets. One that ends before it starts was added to a short row.
func (l *Layout) cell(f *file, text string, start, end int) (v string, present bool) {
	if start > end {
		return "", false
	}
	v, quoted := f.Dialect.value(text[start:end])
	if l.Options.Strict {
		return v, (quoted || v != "") && !slices.Contains(l.Options.Nulls, v)
	}
	return v, quoted && l.Options.KeepQuotedNulls || v != "" && !slices.Contains(l.Options.Nulls, v)
}
