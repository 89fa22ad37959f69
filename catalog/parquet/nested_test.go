package parquet

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

// unlikeInDuckDB are the kinds whose extreme values it reads as another type, or cannot spell.
var unlikeInDuckDB = map[plan.Kind]bool{plan.Date: true, plan.Timestamp: true, plan.TimestampTZ: true}

func TestDuckDBReadsNestedColumns(t *testing.T) {
	const rows = 300
	columns := append(sourcetest.Nested(1, rows), sourcetest.Integers("after", rows, func(i int) int { return i }))
	path := filepath.Join(t.TempDir(), "nested.parquet")
	write(t, path, sourcetest.New(170, columns...), "")
	last := len(columns) - 1
	if values, err := sourcetest.Scan(t, mustOpen(t, true, path), last); err != nil || values[rows-1] != plan.IntValue(rows-1) {
		t.Fatalf("the flat column after them gives %v and %v", values, err)
	}
	got := strings.Split(oracle(t, "text", path), "\n")
	for i, c := range columns[:last] {
		typ := c.Type
		if typ.Kind == plan.Struct && len(typ.Members()) == 1 && unlikeInDuckDB[typ.Members()[0].Type.Kind] {
			continue
		}
		if typ.Kind == plan.List && typ.Element().Kind == plan.Struct {
			members := typ.Element().Members()
			members[0].Name, members[1].Name = "element1", "element2"
			typ = plan.ListOf(plan.StructOf(members...))
		}
		for row, v := range c.Values {
			want := "NULL"
			if !v.Null {
				want = string(spell.Append(nil, typ, v))
			}
			if got[i*rows+row] != want {
				t.Fatalf("%s, row %d: DuckDB reads %q, want %q", typ, row, got[i*rows+row], want)
			}
		}
	}
}
