package sqltest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSQL(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(sqlFolder(), "*.test"))
	if len(paths) == 0 {
		t.Fatal("there is no testdata/sql/*.test here")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".test")
		t.Run(name, func(t *testing.T) {
			f := mustRead(t, path)
			f.spillsOnEmulator = name == "spill"
			inEveryMode(t, f)
		})
	}
}

// sqlFolder also serves a compiled test that is run from the root of the repository.
func sqlFolder() string {
	if _, err := os.Stat("testdata/sql"); err == nil {
		return "testdata/sql"
	}
	return "../../testdata/sql"
}

func TestReportedFaults(t *testing.T) {
	t.Parallel()
	// The file names no size for tiny batches. Its short VALUES need the usual one, and its long ranges a larger.
	whole := mustRead(t, filepath.Join(conformance(t), "cases", "reported.test"))
	const hostMemory = 100 << 20
	short, long := &file{tiny: defaultTiny, hostMemory: hostMemory}, &file{tiny: 997, hostMemory: hostMemory}
	for _, r := range whole.records {
		if strings.Contains(r.sql, "range(") {
			long.records = append(long.records, r)
		} else {
			short.records = append(short.records, r)
		}
	}
	t.Run("short", func(t *testing.T) { inEveryMode(t, short) })
	t.Run("long", func(t *testing.T) { inEveryMode(t, long) })
}

// conformance is the folder of outside test data.
func conformance(t *testing.T) string {
	folder := os.Getenv("GQE_CONFORMANCE")
	if folder == "" {
		t.Skip("GQE_CONFORMANCE does not name the folder of outside test data")
	}
	return folder
}

func mustRead(t *testing.T, path string) *file {
	f, err := readFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func inEveryMode(t *testing.T, f *file) {
	t.Parallel()
	if len(f.records) == 0 {
		t.Fatal("there are no records")
	}
	for _, m := range chosenModes(f) {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			if !slices.ContainsFunc(f.records, func(r record) bool { return r.words[0] != "table" && !r.skippedIn(m) }) {
				t.Skip("the file skips every record in this mode")
			}
			replay(t, f, m)
		})
	}
}
