package files

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/csv"
	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/catalog/ipc"
	"github.com/gqe/gqe/catalog/jsonl"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
)

// table is the files behind a Source. It makes that a catalog.Surveyed.
type table struct {
	list, names []string // as Open was given them, and found them
	files       []*input.File
}

func (t *table) Changed(ctx context.Context) bool {
	names, err := List(ctx, t.list...)
	return err != nil || !slices.Equal(names, t.names) || slices.ContainsFunc(t.files, (*input.File).Changed) || t.remoteChanged(ctx)
}

func (t *table) Surveyed() {}

type arrowTable struct {
	*ipc.Source
	*table
}

type textTable struct {
	*blocks.Source
	*table
}

func (t textTable) Close() {
	t.Source.Close()
	input.CloseAll(t.files)
}

// portableTable is a textTable whose files other ranks can read where they lie.
type portableTable struct {
	textTable
	origin catalog.Origin
}

func (t portableTable) Origin() catalog.Origin { return t.origin }

func (op *Opener) textTable(t *table, given []string, o reading.Options, layout blocks.Layout) (catalog.Source, error) {
	source, err := op.store.NewSource(t.files, given, o, layout)
	if err != nil {
		return nil, err
	}
	origin := catalog.Origin{Format: string(o.Format)}
	for _, f := range t.files {
		state, plain := f.State()
		if !plain {
			return textTable{source, t}, nil
		}
		if origin.Files = append(origin.Files, state); !filepath.IsAbs(state.Path) && origin.Folder == "" {
			origin.Folder, _ = os.Getwd() // without it, the other process tries its own
		}
	}
	found, err := json.Marshal(layout)
	origin.Options = string(found)
	return portableTable{textTable{source, t}, origin}, err
}

// Reopen opens exactly the files that another process saw, as it found them to be laid out.
func (op *Opener) Reopen(ctx context.Context, o catalog.Origin) (catalog.Source, error) {
	var layout blocks.Layout
	var options *reading.Options
	switch o.Format {
	case parquet.Format:
		return parquet.Reopen(ctx, o)
	case string(reading.CSV):
		l := &csv.Layout{}
		layout, options = l, &l.Options
	case string(reading.JSON):
		l := &jsonl.Layout{}
		layout, options = l, &l.Options
	default:
		return nil, fault.New(fault.Unsupported, "this rank cannot open a table of the format %q", o.Format)
	}
	if err := json.Unmarshal([]byte(o.Options), layout); err != nil {
		return nil, fault.New(fault.Corrupt, "the layout of a table from another rank is damaged: %w", err)
	}
	paths, err := o.Locate()
	if err != nil {
		return nil, err
	}
	t := &table{list: paths, names: paths}
	given := make([]string, len(paths))
	for i, state := range o.Files {
		given[i], state.Path = state.Path, paths[i]
		t.files = append(t.files, input.OnDisk(state))
	}
	return op.textTable(t, given, *options, layout)
}
