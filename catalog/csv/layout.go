package csv

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// Layout is CSV files as one table. It is a blocks.Layout.
type Layout struct {
	Options reading.Options
	Columns []tableColumn
	Files   []*file

	parser *cell.Parser
}

type tableColumn struct {
	cell.Column
	Name, Doubt string
}

// Survey reads files through once.
func Survey(ctx context.Context, store *blocks.Store, files []*input.File, o reading.Options) (*Layout, error) {
	l := &Layout{Options: o, Files: make([]*file, len(files))}
	if err := l.Prepare(); err != nil {
		return nil, err
	}
	err := store.Each(ctx, files, o.Encoding, func(i int, t *blocks.Text) (err error) {
		l.Files[i], err = l.surveyFile(ctx, t)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := l.checkAlike(files); err != nil {
		return nil, err
	}
	if l.unite(); len(l.Columns) == 0 {
		return nil, blocks.Empty(files[0])
	}
	return l, l.checkOptions(files[0].Name)
}

// Prepare compiles the options' formats.
func (l *Layout) Prepare() (err error) {
	l.parser, err = cell.NewParser(l.Options)
	return err
}

// unite matches the files' columns by name, and gives each a type that holds all its values.
func (l *Layout) unite() {
	var columns []column
	fields := map[string]int{}
	semicolons := false
	for _, f := range l.Files {
		semicolons = semicolons || f.Dialect.Delimiter == ';'
		for i, c := range f.Columns {
			if i > 0 && i == len(f.Columns)-1 && c.Unnamed && c.Values == 0 && c.Given.Kind == plan.Null {
				break // the rows end with a delimiter
			}
			if field, known := fields[strings.ToLower(c.Name)]; known {
				columns[field].add(c.finding)
			} else {
				fields[strings.ToLower(c.Name)], columns = len(columns), append(columns, c)
			}
		}
	}
	for _, f := range l.Files {
		f.Places = slices.Repeat([]int{-1}, len(columns))
		for i, c := range f.Columns {
			if field, known := fields[strings.ToLower(c.Name)]; known {
				f.Places[field] = i
			}
		}
	}
	fits := make([]cell.Readings, len(columns))
	for i, c := range columns {
		if c.Values > 0 && !l.Options.AllText {
			fits[i] = c.Fits
		}
	}
	for i, c := range columns {
		settled, doubt := l.parser.Settle(fits[i], fits, semicolons)
		settled.Type = cmp.Or(c.Given, settled.Type)
		l.Columns = append(l.Columns, tableColumn{settled, c.Name, doubt})
	}
}

func (l *Layout) checkOptions(first string) error {
	var names []string
	for _, c := range l.Columns {
		names = append(names, c.Name)
	}
	if given := max(len(l.Options.Names), len(l.Options.Types)); given > len(names) {
		return fault.New(fault.Query, "the options describe %d columns, but %s has %d; check them, and the delimiter", given, first, len(names))
	}
	for _, given := range l.Options.Types {
		if given.Name != "" && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, given.Name) }) {
			return fault.New(fault.Query, "a type is given for %q, but %s has no such column%s", given.Name, first, fault.DidYouMean(given.Name, names))
		}
	}
	return nil
}

// Fields describes the columns.
func (l *Layout) Fields() (fields []plan.Field) {
	for _, c := range l.Columns {
		fields = append(fields, cell.Field(c.Name, c.Type, c.Doubt))
	}
	return fields
}

// Blocks lists a file's.
func (l *Layout) Blocks(file int) []blocks.Block { return l.Files[file].Blocks }

// Tally sums up a field of a file.
func (l *Layout) Tally(file, field int) blocks.Tally {
	if f := l.Files[file]; f.Places[field] >= 0 {
		return f.Columns[f.Places[field]].Tally
	}
	return blocks.Tally{}
}
