package files_test

import (
	"os"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/files"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/memory"
)

// BenchmarkScan opens the file that GQE_BENCH_FILE names, and streams all its columns.
func BenchmarkScan(b *testing.B) {
	path := os.Getenv("GQE_BENCH_FILE")
	if path == "" {
		b.Skip("set GQE_BENCH_FILE")
	}
	host := sourcetest.Pool(b, 8<<30)
	opener := files.NewOpener(memory.NewTiers(host, nil, nil), 0, true)
	for b.Loop() {
		source, err := opener.Open(b.Context(), path)
		if err != nil {
			b.Fatal(err)
		}
		table := catalog.NewTable("t", source, catalog.Options{Host: host, Stream: true})
		var all catalog.ScanRequest
		for field := range table.Fields() {
			all.Fields = append(all.Fields, field)
		}
		err = table.Scan(b.Context(), all, func(batch *memory.Batch) error {
			batch.Release()
			return nil
		})
		if table.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
