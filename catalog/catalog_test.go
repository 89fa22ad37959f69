package catalog_test

import (
	"context"
	"slices"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/plan"
)

func TestNamesIgnoreCaseAndKeepTheirSpelling(t *testing.T) {
	c := catalog.New(options(t), nil)
	defer c.Close()
	first, second := sourcetest.New(5, wideColumn("a", 5)), sourcetest.New(5, wideColumn("a", 9))
	if err := c.Register("sales", first).Preload(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	c.Register("SALES", second)
	c.Register("Areas", sourcetest.New(5, wideColumn("a", 1)))
	if table, ok := c.Table("Sales"); !ok || table.Rows() != 9 || first.Closes.Load() != 1 {
		t.Errorf("the table was not replaced and closed")
	}
	if names := c.TableNames(); !slices.Equal(names, []string{"Areas", "SALES"}) {
		t.Errorf("got %v", names)
	}
	if !c.Drop("sales") || c.Drop("sales") || second.Closes.Load() != 1 {
		t.Errorf("the table was not dropped once")
	}
}

type mutable struct {
	*sourcetest.Source
	changed *bool
}

func (m mutable) Changed(context.Context) bool { return *m.changed }

func TestFilesAreKeptUntilTheyChange(t *testing.T) {
	for _, stream := range []bool{false, true} {
		var changed bool
		o := options(t)
		o.Stream = stream
		c := catalog.New(o, func(context.Context, ...string) (catalog.Source, error) {
			return mutable{sourcetest.New(5, wideColumn("a", 5)), &changed}, nil
		})
		file := func(paths ...string) plan.Table {
			table, err := c.File(t.Context(), paths...)
			if err == nil {
				_, err = table.Stats(t.Context(), 0)
			}
			if err != nil {
				t.Fatal(err)
			}
			return table
		}
		first := file("a", "b")
		if again := file("a", "b"); (again == first) == stream || file("a") == first {
			t.Errorf("with Stream %v, the same paths gave the same table: %v", stream, again == first)
		}
		if changed = true; file("a", "b") == first {
			t.Error("changed files gave the old table")
		}
		c.Close()
	}
}
