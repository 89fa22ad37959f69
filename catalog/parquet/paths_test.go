package parquet

import (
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

func constant(name string, v int) sourcetest.Column {
	return sourcetest.Integers(name, 1, func(int) int { return v })
}

// writeAll makes the working folder a new one, where the i-th file has one row, with n = i.
func writeAll(t *testing.T, names ...string) {
	t.Chdir(t.TempDir())
	for i, name := range names {
		write(t, name, sourcetest.New(1, constant("n", i)), "")
	}
}

func TestPathsGlobsAndFolders(t *testing.T) {
	writeAll(t, "a.parquet", "b.parquet", "d/c.PARQUET", "d/e/000000_0", "d/e/f.parquet", "d/_tmp/g.parquet", "d/.h.parquet", "x [1].pq")
	put(t, "d", "_SUCCESS", "")
	put(t, "d", "notes.txt", "hello")
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", here)
	for paths, want := range map[string][]int{
		"b.parquet|a.parquet|b.parquet": {1, 0, 1}, "*.parquet": {0, 1}, "./?.parquet": {0, 1}, "[!a].parquet": {1},
		"x [1].pq": {7}, "d": {2, 3, 4}, "d/": {2, 3, 4}, "d/**": {2, 3, 4}, "**/*.parquet": {0, 1, 4}, "*/*/*.parquet": {4},
		"d/_*/*": {5}, "d/_tmp": {5}, here + "/d/e/*": {3, 4}, "d/../a.*": {0}, "~/b.*": {1},
	} {
		t.Run(paths, func(t *testing.T) {
			column := sourcetest.Integers("n", len(want), func(i int) int { return want[i] })
			sourcetest.Expect(t, mustOpen(t, true, strings.Split(paths, "|")...), column)
		})
	}
	for path, want := range map[string]refusal{
		"z.parquet": {fault.Query, "no such file"}, "z*.parquet": {fault.Query, "no files match"}, "[a": {fault.Query, "valid glob"},
		t.TempDir(): {fault.Query, "has no Parquet files"}, os.DevNull: {fault.Query, "not a regular file"},
		"gs://bucket/a.parquet": {fault.Unsupported, "only s3://"},
	} {
		_, err := Open(t.Context(), path)
		sourcetest.Fails(t, err, want.kind, path, want.words)
	}
}

func TestAColumnWithNoNameGetsOne(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(1, constant("a", 1), constant("", 2)), "")
	sourcetest.Expect(t, mustOpen(t, true, path), constant("a", 1), constant("C1", 2))
}

func TestANewFileChangesAGlob(t *testing.T) {
	writeAll(t, "a.parquet")
	source, err := Open(t.Context(), "*.parquet")
	if err != nil || source.(catalog.Mutable).Changed(t.Context()) {
		t.Fatalf("got %v, or a change where there was none", err)
	}
	if write(t, "b.parquet", sourcetest.New(1, constant("n", 1)), ""); !source.(catalog.Mutable).Changed(t.Context()) {
		t.Error("the new file was missed")
	}
}

// The answers are DuckDB's.
func TestFolderNamesBecomeColumns(t *testing.T) {
	for folders, want := range map[string]string{
		"z=1/a=2020-01-02|z=-3/a=NULL":  "n BIGINT 0 1; a DATE DATE '2020-01-02' NULL; z BIGINT 1 -3",
		"m=01|m=2":                      "n BIGINT 0 1; m VARCHAR '01' '2'",
		"m=1|m=2020-01-01|m=2":          "n BIGINT 0 1 2; m VARCHAR '1' '2020-01-01' '2'",
		"m=" + HiveNull + "|m=4|m=null": "n BIGINT 0 1 2; m BIGINT NULL 4 NULL",
		"m=a%20b+c|m=|m=NULL|m=%zz":     "n BIGINT 0 1 2 3; m VARCHAR 'a b+c' '' 'NULL' '%zz'",
		"m=x|m=" + HiveNull:             "n BIGINT 0 1; m VARCHAR 'x' NULL",
		"m=2020-01-01 10:00:00":         "n BIGINT 0; m TIMESTAMP TIMESTAMP '2020-01-01 10:00:00'",
		"m=1/m=2|m=3/m=4":               "n BIGINT 0 1; m BIGINT 1 3",
		"N=x":                           "n VARCHAR 'x'",
		"m=1|k=1":                       "n BIGINT 0 1",
		"m=1|m=2/k=1":                   "n BIGINT 0 1",
		"a=b=c/=d":                      "n BIGINT 0",
	} {
		var paths []string
		for folder := range strings.SplitSeq(folders, "|") {
			paths = append(paths, filepath.Join(folder, "f.parquet"))
		}
		writeAll(t, paths...)
		for _, stream := range []bool{false, true} {
			if got := spelled(t, mustOpen(t, stream, paths...)); got != want {
				t.Errorf("%s: got %s, want %s", folders, got, want)
			}
		}
	}
}

func TestFolderNamesPruneFiles(t *testing.T) {
	writeAll(t, "year=2023/f.parquet", "year=2024/f.parquet", "year=NULL/f.parquet")
	got, err := sourcetest.Scan(t, mustOpen(t, true, "."), 0, catalog.Bound{Field: 1, Range: wide.Between(2024, 3000)})
	if err != nil || !slices.Equal(got, []plan.Value{plan.IntValue(1)}) {
		t.Errorf("got %v and %v", got, err)
	}
	writeAll(t, "in=eu/f.parquet", "in=europe/f.parquet", "in="+HiveNull+"/f.parquet")
	table := mustOpen(t, true, ".")
	reads(t, table, 1, where(table, 1, plan.OpEq, str("eu")))
	reads(t, table, 1, where(table, 1, plan.OpNe, str("eu")))
	reads(t, table, 1, where(table, 1, plan.OpIsNull))
}

func TestFootersAreKeptOnlyOfFilesThatHaveSettled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	write(t, path, sourcetest.New(1, constant("a", 1)), Snappy)
	tables := catalog.New(catalog.Options{Host: sourcetest.Pool(t, 1<<20), Stream: true}, Open)
	defer tables.Close()
	var last plan.Table
	for i, step := range []struct {
		age  time.Duration // that the file is given, if any
		same bool
	}{{}, {}, {age: time.Hour}, {same: true}, {age: time.Minute}, {same: true}} {
		if step.age > 0 {
			if err := os.Chtimes(path, time.Time{}, time.Now().Add(-step.age)); err != nil {
				t.Fatal(err)
			}
		} else if i < 2 {
			_ = os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour).Truncate(time.Hour).Add(time.Hour)) // still fresh on a slow machine
		}
		table, err := tables.File(t.Context(), path)
		if err != nil || (table == last) != step.same {
			t.Fatalf("step %d gave the same table: %t, and %v", i, table == last, err)
		}
		last = table
	}
}
