package parquet

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// These two have tests of their own, in place of the oracle's lines.
const (
	farTimestamps = "int96_from_spark.parquet"
	hugeKeys      = "large_string_map.brotli.parquet"
)

// conformance is the folder of the files from apache/parquet-testing.
func conformance(t *testing.T) string {
	root := os.Getenv("GQE_CONFORMANCE")
	if root == "" {
		t.Skip("GQE_CONFORMANCE is not set")
	}
	return filepath.Join(root, "parquet")
}

// conformanceFiles lists all that are in and below that folder, but the one that holds gigabytes.
func conformanceFiles(t *testing.T) (files []string) {
	err := fs.WalkDir(os.DirFS(conformance(t)), ".", func(file string, _ fs.DirEntry, err error) error {
		if filepath.Ext(file) == ".parquet" && file != hugeKeys {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTheFormatsOwnFiles(t *testing.T) {
	lines := readFile(t, "testdata/conformance.tsv")
	for _, file := range conformanceFiles(t) {
		if file != farTimestamps && !strings.Contains("\n"+lines, "\n"+file+"\t") {
			t.Errorf("the oracle has not described %s", file)
		}
	}
	checksum := refusal{fault.Corrupt, "fails its checksum"} // which DuckDB ignores, as does pyarrow unless it is asked
	compare(t, conformance(t), lines, map[string]refusal{
		"datapage_v1-corrupt-checksum.parquet a":                      checksum,
		"datapage_v1-corrupt-checksum.parquet b":                      checksum,
		"rle-dict-uncompressed-corrupt-checksum.parquet long_field":   checksum,
		"rle-dict-uncompressed-corrupt-checksum.parquet binary_field": checksum,
	})
}

// The values are those that Spark was given. DuckDB reads the last as another.
func TestSparksFarTimestamps(t *testing.T) {
	micros := []int{1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, 0, 9089380393200000000}
	want := sourcetest.Integers("a", len(micros), func(i int) int { return micros[i] })
	want.Type, want.Values[4] = plan.Of(plan.Timestamp), sourcetest.Null
	sourcetest.Expect(t, mustOpen(t, true, filepath.Join(conformance(t), farTimestamps)), want)
}

// Each of the two rows is a map from a gibibyte of the letter a to 1.
func TestKeysOfAGibibyte(t *testing.T) {
	path := filepath.Join(conformance(t), hugeKeys)
	_, err := sourcetest.Scan(t, mustOpen(t, true, path), 0)
	sourcetest.Fails(t, err, fault.Resource, path, "--host-memory")
	if os.Getenv("GQE_FULL") == "" {
		return
	}
	source, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	r := sourcetest.Pool(t, 6<<30).Reserve("test")
	for row := range int64(2) {
		c, err := source.(catalog.Cutter).ReadRows(t.Context(), 0, 0, row, 1, r)
		if err != nil {
			t.Fatal(err)
		}
		key, value := packed.Next(packed.Inside(c.Str(0)))
		if len(packed.Inside(key)) != 1<<30 || strings.Count(key, "a") != 1<<30 || value != string(packed.AppendInt(nil, 1)) {
			t.Errorf("row %d has a key of %d bytes and the value %.9q", row, len(key), value)
		}
		c.Release()
	}
}
