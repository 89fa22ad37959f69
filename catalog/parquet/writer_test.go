package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func write(t testing.TB, path string, source catalog.Source, compression Compression) string {
	t.Helper()
	o := WriteOptions{Host: sourcetest.Pool(t, 256<<20), Compression: compression, Threads: 3}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), WriteSource(t.Context(), path, source, o)); err != nil {
		t.Fatal(err)
	}
	return path
}

// manyPages has columns that pass a page's limit on rows, and one that passes its limit on bytes.
func manyPages() []sourcetest.Column {
	const rows = pageRows + 1001
	columns := []sourcetest.Column{
		sourcetest.Integers("plain", rows, func(i int) int { return i * i }),
		sourcetest.Integers("coded", rows, func(i int) int { return i%1000 - 500 }),
		sourcetest.Strings("words", rows, func(i int) string { return fmt.Sprint(i % 300) }),
		sourcetest.Strings("long", rows, func(i int) string { return fmt.Sprint(i, strings.Repeat("é", i/(rows-2)*pageBytes)) }),
	}
	for i := pageRows + 5; i < rows-2; i += 3 {
		columns[i%4].Values[i] = sourcetest.Null
	}
	return columns
}

func TestWrittenFilesReadBack(t *testing.T) {
	for name, c := range map[string]struct {
		columns     []sourcetest.Column
		partRows    int
		compression Compression
	}{
		"empty": {sourcetest.Assorted(1, 0), 1, ""}, "one row": {sourcetest.Assorted(2, 1), 1, Snappy},
		"assorted": {sourcetest.Assorted(3, 500), 110, Zstd}, "pages": {manyPages(), 1 << 20, Snappy},
		"gzip": {sourcetest.Assorted(4, 50), 50, Gzip}, "lz4": {sourcetest.Assorted(5, 50), 50, LZ4},
		"brotli": {sourcetest.Assorted(6, 50), 50, Brotli}, "uncompressed": {sourcetest.Assorted(7, 50), 50, Uncompressed},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(c.partRows, c.columns...), c.compression)
			for i := range c.columns {
				if c.columns[i].Type.Kind == plan.Int128 {
					c.columns[i].Type = plan.DecimalOf(38, 0)
				}
			}
			sourcetest.Expect(t, mustOpen(t, false, path), c.columns...)
			sourcetest.Expect(t, mustOpen(t, true, path), c.columns...) // which checks the statistics
		})
	}
}

func TestTheBytesDoNotDependOnThreadsOrAppends(t *testing.T) {
	numbers := func(from, rows int) catalog.Source {
		return sourcetest.New(10, sourcetest.Integers("n", rows, func(i int) int { return from + i }))
	}
	encode := func(threads int, sources ...catalog.Source) []byte {
		var out bytes.Buffer
		w, err := NewWriter(&out, sources[0].Fields(), WriteOptions{Threads: threads})
		for i := 0; err == nil && i < len(sources); i++ {
			err = w.Append(t.Context(), sources[i])
		}
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	if !bytes.Equal(encode(1, numbers(0, 500)), encode(8, numbers(0, 200), numbers(200, 300))) {
		t.Error("the files differ")
	}
}

func TestATightBudgetTakesFewerThreads(t *testing.T) {
	column := sourcetest.Integers("n", 32<<14, func(i int) int { return i * 0x9e3779b9 })
	source, path := sourcetest.New(1<<14, column), filepath.Join(t.TempDir(), "f.parquet")
	source.BeforeRead = func(part, _ int) error {
		if part == 1 {
			time.Sleep(50 * time.Millisecond) // the later parts pile up meanwhile
		}
		return nil
	}
	if err := WriteSource(t.Context(), path, source, WriteOptions{Host: sourcetest.Pool(t, 2<<20), Threads: 32}); err != nil {
		t.Fatal(err)
	}
	sourcetest.Expect(t, mustOpen(t, true, path), column)
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	one := func(typ plan.Type, v wide.Int) *sourcetest.Source {
		return sourcetest.New(1, sourcetest.Make("c", typ, 20, func(int) plan.Value { return plan.Value{Int: v} }))
	}
	unreadable := one(plan.Of(plan.Int8), wide.Int{})
	unreadable.BeforeRead = func(part, _ int) error {
		if part == 7 {
			return fault.New(fault.Corrupt, "part 7 is lost")
		}
		return nil
	}
	for _, c := range []struct {
		source      catalog.Source
		compression Compression
		refusal
	}{
		{unreadable, "", refusal{fault.Corrupt, "part 7 is lost"}},
		{unreadable, "rar", refusal{fault.Query, "choose snappy, zstd"}},
		{one(plan.Of(plan.Interval), wide.Int{}), "", refusal{fault.Unsupported, `"c" is INTERVAL`}},
		{one(plan.Of(plan.Int128), wide.Max), "", refusal{fault.Query, "does not fit"}},
	} {
		folder := t.TempDir()
		path := put(t, folder, "f.parquet", "old")
		o := WriteOptions{Host: sourcetest.Pool(t, 64<<20), Compression: c.compression, Threads: 4}
		sourcetest.Fails(t, WriteSource(t.Context(), path, c.source, o), c.kind, c.words)
		if left, _ := filepath.Glob(filepath.Join(folder, "*")); !slices.Equal(left, []string{path}) || readFile(t, path) != "old" {
			t.Errorf("after %q, the folder holds %v", c.words, left)
		}
	}
	missing := filepath.Join(t.TempDir(), "no", "f.parquet")
	sourcetest.Fails(t, WriteSource(t.Context(), missing, unreadable, WriteOptions{}), fault.Resource, "cannot write "+missing)
}

func TestCancellingStopsAWrite(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	source := sourcetest.New(1, sourcetest.Integers("n", 100, func(i int) int { return i }))
	o := WriteOptions{Host: sourcetest.Pool(t, 64<<20), Threads: 4, Progress: func(catalog.Progress) { cancel() }}
	if err := WriteSource(ctx, filepath.Join(t.TempDir(), "f.parquet"), source, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
