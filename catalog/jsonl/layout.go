package jsonl

import (
	"context"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/plan"
)

// Layout is JSON files as one table. It is a blocks.Layout.
type Layout struct {
	Options reading.Options
	Root    *shape // of the records
	Files   []*file

	parser *cell.Parser
}

type file struct {
	Framing framing
	Blocks  []blocks.Block
	Tallies []blocks.Tally // of the table's fields

	root *shape
}

// Survey reads files through once.
func Survey(ctx context.Context, store *blocks.Store, files []*input.File, o reading.Options) (_ *Layout, err error) {
	l := &Layout{Options: o, Root: &shape{}, Files: make([]*file, len(files))}
	if l.parser, err = cell.NewParser(o); err != nil {
		return nil, err
	}
	err = store.Each(ctx, files, o.Encoding, func(i int, t *blocks.Text) (err error) {
		l.Files[i], err = l.surveyFile(ctx, t)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, f := range l.Files {
		l.Root.merge(f.root, 0)
	}
	if l.Root.settle(l.parser); o.OnlyTyped {
		l.Root = &shape{Class: object}
		for _, given := range o.Types {
			l.Root.Members = append(l.Root.Members, &shape{Name: given.Name, Leaf: cell.Column{Type: given.Type}})
		}
	} else if l.Root.Class == nothing {
		return nil, blocks.Empty(files[0])
	}
	for i, f := range l.Files {
		f.Tallies = []blocks.Tally{{Values: -1, Bytes: files[i].Size}}
		if l.hasKeys() {
			f.tally(l.Root.Members)
		}
		f.root = nil
	}
	return l, nil
}

func (f *file) tally(columns []*shape) {
	f.Tallies = make([]blocks.Tally, len(columns))
	for i, c := range columns {
		if place := f.root.find(c.Name, i); place >= 0 && f.root.Class == object {
			f.Tallies[i] = f.root.Members[place].tally
		}
	}
}

func (l *Layout) surveyFile(ctx context.Context, t *blocks.Text) (*file, error) {
	framing, start, end, err := frame(t, framing(l.Options.Layout))
	if err != nil {
		return nil, err
	}
	f := &file{Framing: framing, root: &shape{}}
	var found []*shape
	f.Blocks, found, err = blocks.Survey[*shape]{
		Start: start, End: end, Cut: framing.cut,
		Check: func(text string, b *blocks.Block) (*shape, error) {
			root := &shape{}
			b.Slots = 1
			return root, l.eachRecord(framing, text, true, func(record string) {
				b.Rows, b.Slots, root.record = b.Rows+1, b.Slots+1+entrySlots*max(1, int(jsontext.Count(record))), b.Rows+1
				root.learn(l.parser, record, 0)
			})
		},
	}.Run(ctx, t)
	if err != nil {
		return nil, err
	}
	for _, root := range found {
		f.root.merge(root, 0)
	}
	return f, nil
}

// checkTypes holds a record to the columns that were given.
func (l *Layout) checkTypes(at int, record string) error {
	for _, given := range l.Options.Types {
		c := shape{typ: given.Type, Leaf: cell.Column{Type: given.Type}}
		v, present := c.cell(jsontext.Member(record, given.Name))
		if _, ok := l.parser.Value(c.Leaf, v); present && !ok {
			return blocks.Flawed(at, "has %s for %q, which is %s", cell.Excerpt(v), given.Name, cell.Mismatch(given.Type))
		}
	}
	return nil
}

// hasKeys reports whether the records' members are the columns. If not, each record is one value.
func (l *Layout) hasKeys() bool { return l.Root.Class == object && len(l.Root.Members) > 0 }

// Prepare makes the columns' types.
func (l *Layout) Prepare() (err error) {
	l.Root.prepare()
	l.parser, err = cell.NewParser(l.Options)
	return err
}

// Fields describes the columns.
func (l *Layout) Fields() (fields []plan.Field) {
	if !l.hasKeys() {
		return []plan.Field{{Name: "json", Type: l.Root.typ}}
	}
	for _, m := range l.Root.typ.Members() {
		fields = append(fields, plan.Field{Name: m.Name, Type: m.Type})
	}
	return fields
}

// Blocks lists a file's.
func (l *Layout) Blocks(file int) []blocks.Block { return l.Files[file].Blocks }

// Tally sums up a field of a file.
func (l *Layout) Tally(file, field int) blocks.Tally { return l.Files[file].Tallies[field] }
