package parquet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// openTable opens paths with their row groups cut into parts of partRows.
func openTable(t testing.TB, stream bool, partRows int64, paths ...string) (*catalog.Table, error) {
	source, err := open(t.Context(), paths, partRows)
	if err != nil {
		return nil, err
	}
	table := catalog.NewTable("t", source, catalog.Options{Host: sourcetest.Pool(t, 256<<20), Threads: 2, Stream: stream})
	t.Cleanup(table.Close)
	return table, nil
}

func mustOpen(t *testing.T, stream bool, paths ...string) *catalog.Table {
	t.Helper()
	table, err := openTable(t, stream, maxPartRows, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// describe spells a column as testdata/oracle.py does.
func describe(t *testing.T, table *catalog.Table, field int) (string, error) {
	f, digest := table.Fields()[field], sha256.New()
	values, err := sourcetest.Scan(t, table, field)
	if err != nil {
		return "", err
	}
	for _, v := range values {
		digest.Write([]byte(spellValue(f.Type, v) + "\n"))
	}
	return fmt.Sprintf("%s\t%s\t%d\t%x", f.Name, spellType(f.Type), len(values), digest.Sum(nil)[:6]), nil
}

func spellType(t plan.Type) string {
	switch t.Kind {
	case plan.List:
		return spellType(t.Element()) + "[]"
	case plan.Map:
		return spellType(t.Element()) + "{}"
	case plan.Struct:
		var members []string
		for _, m := range t.Members() {
			members = append(members, m.Name+" "+spellType(m.Type))
		}
		return "(" + strings.Join(members, ", ") + ")"
	}
	return t.String()
}

func spellValue(t plan.Type, v plan.Value) string {
	switch {
	case v.Null:
		return "null"
	case t.IsNested():
		var parts []string
		for of, part := range packed.Parts(t, v.Str) {
			parts = append(parts, spellValue(of, part))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case t.HeldAsBytes():
		return fmt.Sprintf("%x", v.Str)
	case math.IsNaN(v.Float):
		return "nan"
	case t.IsFloat():
		return fmt.Sprintf("%016x", math.Float64bits(v.Float))
	}
	return v.Int.String()
}

// refusal is how the reading of a column is expected to fail.
type refusal struct {
	kind  fault.Kind
	words string
}

// compare holds the files below folder to the oracle's lines, both loaded and streamed in parts that split pages.
// The keys of refusals are "file column".
func compare(t *testing.T, folder, lines string, refusals map[string]refusal) {
	byFile := map[string][]string{}
	for line := range strings.Lines(lines) {
		file, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
		byFile[file] = append(byFile[file], rest)
	}
	if len(byFile) == 0 {
		t.Fatal("the oracle described nothing")
	}
	for file, want := range byFile {
		t.Run(file, func(t *testing.T) {
			path := filepath.Join(folder, file)
			resident := mustOpen(t, false, path)
			streamed, err := openTable(t, true, resident.Rows()/7+1, path)
			if err != nil || len(resident.Fields()) != len(want) {
				t.Fatalf("got %v and %v, want %q", resident.Fields(), err, want)
			}
			for _, table := range []*catalog.Table{resident, streamed} {
				for field, f := range table.Fields() {
					if r, refused := refusals[file+" "+f.Name]; refused {
						_, err := sourcetest.Scan(t, table, field)
						sourcetest.Fails(t, err, r.kind, r.words, f.Name)
					} else if got, err := describe(t, table, field); got != want[field] {
						t.Errorf("got %q (%s) and error %v, want %q", got, f.Reason, err, want[field])
					}
				}
			}
		})
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFilesFromPyarrowAndDuckDB(t *testing.T) {
	compare(t, "testdata/samples", readFile(t, "testdata/samples.tsv"), nil)
	compare(t, "testdata/nested", readFile(t, "testdata/nested.tsv"), nil)
}

// oracle runs testdata/oracle.py, or skips the test if there is no Python with pyarrow and DuckDB.
func oracle(t *testing.T, args ...string) string {
	t.Helper()
	python := cmp.Or(os.Getenv("GQE_PYTHON"), "../../.tools/python/bin/python")
	if err := exec.CommandContext(t.Context(), python, "-c", "import duckdb, pyarrow").Run(); err != nil {
		t.Skipf("%s lacks DuckDB or pyarrow (%v); set GQE_PYTHON", python, err)
	}
	cmd := exec.CommandContext(t.Context(), python, append([]string{"testdata/oracle.py"}, args...)...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("oracle.py %v: %v\n%s", args, err, &complaints)
	}
	return string(out)
}

func TestLargerFilesFromPyarrowAndDuckDB(t *testing.T) {
	if os.Getenv("GQE_FULL") == "" {
		t.Skip("GQE_FULL is not set")
	}
	folder := t.TempDir()
	oracle(t, "write", folder, "30000")
	compare(t, folder, oracle(t, "describe", "duckdb", folder), nil)
	folder = t.TempDir()
	oracle(t, "write-nested", folder, "10000")
	compare(t, folder, oracle(t, "describe", "pyarrow", folder), nil)
}

func TestPyarrowAndDuckDBReadWhatIsWritten(t *testing.T) {
	folder := t.TempDir()
	for name, source := range map[string]catalog.Source{
		"empty": sourcetest.New(1, sourcetest.Assorted(1, 0)...), "assorted": sourcetest.New(150, sourcetest.Assorted(1, 400)...),
		"pages": sourcetest.New(1<<20, manyPages()...),
	} {
		write(t, filepath.Join(folder, name+".parquet"), source, map[bool]Compression{true: Zstd}[name == "assorted"])
	}
	for _, reader := range []string{"duckdb", "pyarrow"} {
		t.Run(reader, func(t *testing.T) { compare(t, folder, oracle(t, "describe", reader, folder), nil) })
	}
}
