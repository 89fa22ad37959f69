package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/files"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/memory"
)

// fixture opens files of the current folder under a budget so small that blocks are 8 KiB.
type fixture struct {
	testing.TB
	*files.Opener
	host *memory.Pool
	disk *memory.SpillFile
}

func start(t testing.TB) *fixture {
	t.Chdir(t.TempDir())
	f := &fixture{TB: t, host: sourcetest.Pool(t, 2<<20)}
	var err error
	f.disk, err = memory.NewSpillFile(t.TempDir(), 0)
	f.must(err)
	f.Opener = files.NewOpener(memory.NewTiers(f.host, nil, f.disk), 3, true)
	t.Cleanup(func() {
		if f.Close(); f.disk.InUse() != 0 {
			t.Error("spilled bytes are left")
		}
	})
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) put(name, text string) string {
	f.must(os.MkdirAll(filepath.Dir(name), 0o700))
	f.must(os.WriteFile(name, []byte(text), 0o600))
	return name
}

// read spells a table as "name TYPE value|value; name ...".
func (f *fixture) read(o reading.Options, paths ...string) (string, error) {
	source, err := f.Open(f.Context(), reading.Join(o, paths)...)
	if err != nil {
		return "", err
	}
	return f.spell(source)
}

func (f *fixture) spell(source catalog.Source) (string, error) {
	table := catalog.NewTable("t", source, catalog.Options{Host: f.host, Stream: true, Threads: 3})
	defer table.Close()
	var columns []string
	for i, field := range table.Fields() {
		values, err := sourcetest.Scan(f, table, i)
		if err != nil {
			return "", err
		}
		texts := make([]string, len(values))
		for row, v := range values {
			if texts[row] = "NULL"; !v.Null {
				texts[row] = string(spell.Append(nil, field.Type, v))
			}
		}
		columns = append(columns, fmt.Sprintf("%s %s %s", field.Name, field.Type, strings.Join(texts, "|")))
	}
	return strings.Join(columns, "; "), nil
}

// expect takes a want that starts with "!" for part of an error.
func (f *fixture) expect(want string, o reading.Options, paths ...string) {
	f.Helper()
	got, err := f.read(o, paths...)
	if part, fails := strings.CutPrefix(want, "!"); fails != (err != nil) || fails && !strings.Contains(err.Error(), part) || !fails && got != want {
		text, _ := os.ReadFile(paths[0])
		f.Errorf("%s, %.200q:\n got %.400s, %v\nwant %.400s", paths, text, got, err, want)
	}
}

var plain reading.Options

func TestFilesAreMatchedByNameAndWidened(t *testing.T) {
	f := start(t)
	f.put("c/y=1/a.csv", "k,v\n1,2\n")
	f.put("c/y=2/b.CSV", "V;w;k\n2.5;x;007\n")
	f.put("c/y=2/empty.csv", "")
	f.put("c/_SUCCESS", "")
	f.put("c/README", "about")
	for _, path := range []string{"c", "c/*/*"} {
		f.expect("k VARCHAR 1|007; v DOUBLE 2.0|2.5; w VARCHAR NULL|x; y BIGINT 1|2", plain, path)
	}
	f.expect("k BIGINT 1; v BIGINT 2; file VARCHAR c/y=1/a.csv", reading.Options{Filename: "file", Hive: new(false)}, "c/y=1/a.csv")
	f.expect(`!has a column "K" already`, reading.Options{Filename: "K"}, "c")
	f.expect("k DOUBLE 1.0|0.5; s STRUCT(a BIGINT, b BOOLEAN) {'a': 1, 'b': NULL}|{'a': NULL, 'b': true}; n BIGINT NULL|3", plain,
		f.put("a.json", `{"k":1,"s":{"a":1}}`), f.put("b.ndjson", `[{"s":{"b":true},"n":3,"k":0.5}]`))
	f.expect("!a.json is JSON but c/y=1/a.csv is CSV", plain, "a.json", "c")
}

func TestFirstBytesShowTheFormat(t *testing.T) {
	f := start(t)
	for name, c := range map[string][2]string{
		"data":      {"a\n1\n", "a BIGINT 1"},
		"data.txt":  {` {"a":1}`, "a BIGINT 1"},
		"p.csv":     {"PAR1\x15\x00", "!p.csv is Parquet, not CSV"},
		"x.csv":     {"PK\x03\x04", "!x.csv is a ZIP archive or a workbook"},
		"h.json":    {"<!DOCTYPE html>", "!h.json is a web page"},
		"a.parquet": {"ARROW1\x00\x00", "!a.parquet is Arrow, not Parquet"},
		"t.parquet": {"a,b\n1,2\n3,4\n", "!not a Parquet file"},
		"t.arrow":   {"a,b\n", "!not an Arrow IPC file"},
		"t.json":    {"a,b\n", "!line 1 of t.json"},
	} {
		f.expect(c[1], plain, f.put(name, c[0]))
	}
}

func TestAnotherProcessNeedsNoSurvey(t *testing.T) {
	f := start(t)
	for _, path := range []string{f.put("k=1/a.csv", "T\n\na;d\n1,5;31.01.2024\n"), f.put("a.jsonl", `{"l":[{"d":"2024-01-31"}],"j":{}}`)} {
		source, err := f.Open(t.Context(), path)
		f.must(err)
		origin := source.(catalog.Portable).Origin()
		want, err := f.spell(source)
		f.must(err)
		again, err := f.Reopen(t.Context(), origin)
		f.must(err)
		if got, err := f.spell(again); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
		stale, err := f.Open(t.Context(), path)
		f.must(err)
		f.put(path, "other")
		if !stale.(catalog.Mutable).Changed(t.Context()) {
			t.Error("the change went unnoticed")
		}
		if _, err := f.spell(stale); err == nil || !strings.Contains(err.Error(), "changed while") {
			t.Errorf("a changed file gave %v", err)
		}
		if _, err := f.Reopen(t.Context(), origin); err == nil {
			t.Error("a changed file was reopened")
		}
	}
}
