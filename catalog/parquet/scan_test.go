package parquet

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// streamed writes columns in row groups of one size, and opens the file as a streaming table.
func streamed(t *testing.T, groupRows int, budget int64, columns ...sourcetest.Column) *catalog.Table {
	source, err := Open(t.Context(), write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(groupRows, columns...), Snappy))
	if err != nil {
		t.Fatal(err)
	}
	table := catalog.NewTable("t", source, catalog.Options{Host: sourcetest.Pool(t, budget), Threads: 16, Stream: true})
	t.Cleanup(table.Close)
	return table
}

func TestARowGroupLargerThanTheBudgetIsCut(t *testing.T) {
	const rows = 120_000
	column := sourcetest.Strings("s", rows, func(i int) string { return fmt.Sprint(i, strings.Repeat("x", 100)) })
	sourcetest.Expect(t, streamed(t, rows, 8<<20, column), column)
}

func TestAPageLargerThanTheBudgetIsNotTheFilesFault(t *testing.T) {
	column := sourcetest.Strings("s", 1, func(int) string { return strings.Repeat("x", 2<<20) })
	err := streamed(t, 1, 1<<20, column).Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
		b.Release()
		return nil
	})
	sourcetest.Fails(t, err, fault.Resource, `raise --host-memory (reading column "s"`)
}

func TestBatchesShareADictionaryUntilANewStringComes(t *testing.T) {
	// Five strings, then NULLs, then a sixth string that sorts first, and at last too many.
	column := sourcetest.Make("s", plan.Of(plan.String), 80_000, func(i int) plan.Value {
		switch {
		case i%11 == 0 || i/10_000 == 2:
			return sourcetest.Null
		case i >= 70_000:
			return plan.Value{Str: fmt.Sprint(i)}
		case i/10_000 == 5 && i%2 == 0:
			return plan.Value{Str: "a"}
		}
		return plan.Value{Str: fmt.Sprint("word ", 9-i%5)}
	})
	var got []plan.Value
	dictionaries, plain := map[*memory.Buffer]bool{}, 0
	err := streamed(t, 10_000, 2<<20, column).Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
		defer b.Release()
		c := b.Columns[0]
		if got = append(got, sourcetest.Values(c, column.Type)...); c.Dict == nil {
			plain += int(b.Rows)
			return nil
		}
		dictionaries[c.Dict.Data] = true
		for i := int64(1); i < c.Dict.Len; i++ {
			if c.Dict.Str(i-1) >= c.Dict.Str(i) {
				t.Errorf("entry %d is out of order", i)
			}
		}
		return nil
	})
	if err != nil || len(dictionaries) != 2 || plain != 10_000 {
		t.Fatalf("got %v, %d dictionaries and %d rows of plain text", err, len(dictionaries), plain)
	}
	sourcetest.Same(t, column, got)
}

func TestALargeFooterMayHaveStringsThatAreSkipped(t *testing.T) {
	footer, err := marshal(&format.FileMetaData{
		Schema: []format.SchemaElement{{Name: "schema"}}, RowGroups: []format.RowGroup{}, CreatedBy: "someone",
		KeyValueMetadata: []format.KeyValue{{Key: "ARROW:schema", Value: strings.Repeat("?", harmlessNesting)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got fileMetadata
	if n, err := unmarshal(footer, &got); err != nil || n != len(footer) || got.CreatedBy != "someone" {
		t.Fatalf("got %+v and %v from %d of %d bytes", got, err, n, len(footer))
	}
}
