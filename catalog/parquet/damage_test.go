package parquet

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

func put(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func withFooter(body, footer string) string {
	return body + footer + string(le.AppendUint32(nil, uint32(len(footer)))) + magic
}

func TestAFileThatCannotBeOpenedIsNamed(t *testing.T) {
	good := readFile(t, "testdata/samples/pyarrow-default.parquet")
	for content, want := range map[string]refusal{
		"":                    {fault.Corrupt, "is empty"},
		"a,b\n1,2\n3,4\n5,6":  {fault.Query, "is not a Parquet file"},
		"PA":                  {fault.Query, "is not a Parquet file"},
		"PAR1":                {fault.Corrupt, "is truncated"},
		good[:len(good)-1]:    {fault.Corrupt, "is truncated"},
		good[:len(good)/2]:    {fault.Corrupt, "is truncated"},
		"PARE12345678PARE":    {fault.Unsupported, "is encrypted"},
		withFooter(magic, ""): {fault.Corrupt, "has a damaged footer"},

		magic + good[len(good)-100:]:                     {fault.Corrupt, "is truncated or damaged"},
		magic + good[2000:]:                              {fault.Corrupt, "lies outside the file"},
		withFooter(magic, strings.Repeat("\xfc", 1<<22)): {fault.Corrupt, "nests too deeply"},
	} {
		path := put(t, t.TempDir(), "f.parquet", content)
		_, err := Open(t.Context(), path)
		sourcetest.Fails(t, err, want.kind, path, want.words)
	}
}

// readDamaged reads every column of content, and reports whether anything failed. Any error must be one for users.
func readDamaged(t *testing.T, pool *memory.Pool, folder, content string) (failed bool) {
	path := put(t, folder, "damaged.parquet", content)
	check := func(err error) {
		if err == nil {
			return
		}
		failed = true
		if kind := fault.KindOf(err); kind == 0 || kind == fault.Internal || !strings.Contains(err.Error(), path) {
			t.Fatalf("got %q, of kind %d", err, kind)
		}
	}
	source, err := Open(context.Background(), path)
	if check(err); err != nil {
		return true
	}
	table := catalog.NewTable(path, source, catalog.Options{Host: pool, Threads: 1, Stream: len(content)%2 == 0})
	defer table.Close()
	for field, f := range table.Fields() {
		if f.Type.Kind != plan.Opaque && table.Rows() < 1<<20 {
			_, err := sourcetest.Scan(t, table, field)
			check(err)
		}
	}
	return failed
}

func TestDamageAnywhereGivesAClearErrorOrRows(t *testing.T) {
	samples, _ := filepath.Glob("testdata/*/*.parquet")
	trials := 36
	if os.Getenv("GQE_FULL") != "" {
		trials = 1000
	}
	rng, pool, folder := rand.New(rand.NewPCG(1, 2)), sourcetest.Pool(t, 64<<20), t.TempDir()
	var failures int
	for _, sample := range samples {
		good := readFile(t, sample)
		pages := len(good) - 8 - int(le.Uint32([]byte(good[len(good)-8:])))
		for trial := range trials {
			// Damage to the footer hides any other, so most trials spare it.
			bad, end, hits := []byte(good), pages, 12
			if trial%3 == 0 {
				end, hits = len(good), 1
			}
			for range hits {
				bad[rng.IntN(end)] = []byte{0, 0xff, 0x7f, byte(rng.Uint32())}[rng.IntN(4)]
			}
			if readDamaged(t, pool, folder, string(bad)) {
				failures++
			}
		}
	}
	if failures < trials {
		t.Errorf("only %d of the damaged files failed", failures)
	}
}

func TestAFileCopiedAsTextFails(t *testing.T) {
	good, pool := readFile(t, "testdata/samples/duckdb-v1.parquet"), sourcetest.Pool(t, 64<<20)
	for how, bad := range map[string]string{
		"CRLF": strings.ReplaceAll(good, "\n", "\r\n"), "a byte-order mark": "\uFEFF" + good, "a final newline": good + "\n",
		"UTF-8": string([]rune(good)),
	} {
		if !readDamaged(t, pool, t.TempDir(), bad) {
			t.Errorf("the file was read with %s", how)
		}
	}
}

// editFooter writes a file again with its metadata changed.
func editFooter(t *testing.T, path string, edit func(*fileMetadata)) {
	content := []byte(readFile(t, path))
	start := len(content) - 8 - int(le.Uint32(content[len(content)-8:]))
	var meta fileMetadata
	if _, err := unmarshal(content[start:], &meta); err != nil {
		t.Fatal(err)
	}
	edit(&meta)
	footer, err := marshal(&meta)
	if err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Dir(path), filepath.Base(path), withFooter(string(content[:start]), string(footer)))
}

func TestFalseStatisticsFailRatherThanTruncate(t *testing.T) {
	column := sourcetest.Integers("n", 400, func(i int) int { return i })
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(200, column), "")
	editFooter(t, path, func(m *fileMetadata) {
		m.RowGroups[1].Columns[0].Metadata.V.Statistics.V.Max = le.AppendUint64(nil, 255)
	})
	_, err := sourcetest.Scan(t, mustOpen(t, true, path), 0)
	sourcetest.Fails(t, err, fault.Corrupt, "row group 1 of "+path, "holds 399")
	sourcetest.Expect(t, mustOpen(t, false, path), column)
}

func TestPrunedRowGroupsAndColumnsAreNotRead(t *testing.T) {
	rising := func(i int) int { return i }
	source := sourcetest.New(100, sourcetest.Integers("a", 300, rising), sourcetest.Integers("b", 300, rising))
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), source, "")
	editFooter(t, path, func(m *fileMetadata) {
		for i := range 6 {
			if i != 2 { // all but a in the middle group
				m.RowGroups[i/2].Columns[i%2].Metadata.V.Codec = 3
			}
		}
	})
	table := mustOpen(t, true, path)
	got, err := sourcetest.Scan(t, table, 0, catalog.Bound{Field: 1, Range: wide.Between(150, 199)})
	if err != nil || len(got) != 100 || got[0] != plan.IntValue(100) {
		t.Fatalf("got %d rows and %v", len(got), err)
	}
	_, err = sourcetest.Scan(t, table, 0)
	sourcetest.Fails(t, err, fault.Unsupported, path, "compressed with LZO")
}

func TestAnEncryptedColumnBlocksOnlyItself(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "f.parquet"), sourcetest.New(1, constant("secret", 1), constant("open", 2)), "")
	editFooter(t, path, func(m *fileMetadata) { m.RowGroups[0].Columns[0].Encryption.Valid = true })
	table := mustOpen(t, false, path)
	_, err := sourcetest.Scan(t, table, 0)
	sourcetest.Fails(t, err, fault.Unsupported, `"secret"`, "is encrypted")
	if got, err := sourcetest.Scan(t, table, 1); err != nil || got[0] != plan.IntValue(2) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAFileThatChangesUnderItsTableFails(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.parquet")
	numbers := func(rows int) catalog.Source {
		return sourcetest.New(100, sourcetest.Integers("n", rows, func(i int) int { return i }))
	}
	table := mustOpen(t, true, write(t, path, numbers(10), ""))
	write(t, path, numbers(20), "")
	_, err := sourcetest.Scan(t, table, 0)
	sourcetest.Fails(t, err, fault.Transient, path+" has changed")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	_, err = sourcetest.Scan(t, table, 0)
	sourcetest.Fails(t, err, fault.Query, path, "no such file")
}
