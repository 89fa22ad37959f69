package parquet

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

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
		switch typ.Kind {
		case plan.Struct: // DuckDB spells far dates and some floats otherwise
			continue
		case plan.List:
			if members := typ.Element().Members(); typ.Element().Kind == plan.Struct {
				members[0].Name, members[1].Name = "element1", "element2"
				typ = plan.ListOf(plan.StructOf(members...))
			}
		default:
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
