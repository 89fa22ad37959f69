package parquet

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// conformance is the folder of the files from apache/parquet-testing.
func conformance(t *testing.T) string {
	root := os.Getenv("GQE_CONFORMANCE")
	if root == "" {
		t.Skip("GQE_CONFORMANCE is not set")
	}
	return filepath.Join(root, "parquet")
}

func TestTheFormatsOwnFiles(t *testing.T) {
	checksum := refusal{fault.Corrupt, "fails its checksum"} // which DuckDB ignores
	compare(t, conformance(t), readFile(t, "testdata/conformance.tsv"), map[string]refusal{
		"datapage_v1-corrupt-checksum.parquet a":                      checksum,
		"datapage_v1-corrupt-checksum.parquet b":                      checksum,
		"rle-dict-uncompressed-corrupt-checksum.parquet long_field":   checksum,
		"rle-dict-uncompressed-corrupt-checksum.parquet binary_field": checksum,
		"fixed_length_byte_array.parquet flba_field":                  {fault.Unsupported, "FIXED_LEN_BYTE_ARRAY"},
	})
}

// The values are those that Spark was given. DuckDB reads the last as another.
func TestSparksFarTimestamps(t *testing.T) {
	micros := []int{1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, 0, 9089380393200000000}
	want := sourcetest.Integers("a", len(micros), func(i int) int { return micros[i] })
	want.Type, want.Values[4] = plan.Of(plan.Timestamp), sourcetest.Null
	sourcetest.Expect(t, mustOpen(t, true, filepath.Join(conformance(t), "int96_from_spark.parquet")), want)
}

func TestGeometryIsOpaque(t *testing.T) {
	table := mustOpen(t, true, filepath.Join(conformance(t), "geospatial", "geospatial.parquet"))
	if values, err := sourcetest.Scan(t, table, 1); err != nil || len(values) == 0 {
		t.Errorf("the column beside it gave %d rows and %v", len(values), err)
	}
	_, err := sourcetest.Scan(t, table, 2)
	sourcetest.Fails(t, err, fault.Unsupported, "GEOMETRY")
}
