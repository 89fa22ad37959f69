package parquet

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/memory"
)

func lineitem(b *testing.B) catalog.Source {
	g, err := tpch.New(b.Context(), sourcetest.Pool(b, 0), tpch.Options{Scale: 1})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(g.Close)
	return g.Source("lineitem")
}

// BenchmarkWrite generates and encodes TPC-H's lineitem at scale factor 1, on one thread.
func BenchmarkWrite(b *testing.B) {
	source := lineitem(b)
	for b.Loop() {
		w, err := NewWriter(io.Discard, source.Fields(), WriteOptions{Threads: 1})
		if err == nil {
			err = w.Append(b.Context(), source)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkRead reads every column of that table, or of the file that GQE_BENCH_FILE names, on one thread.
func BenchmarkRead(b *testing.B) {
	path := os.Getenv("GQE_BENCH_FILE")
	if path == "" {
		path = write(b, filepath.Join(b.TempDir(), "lineitem.parquet"), lineitem(b), Snappy)
	}
	source, err := Open(b.Context(), path)
	if err != nil {
		b.Fatal(err)
	}
	var req catalog.ScanRequest
	for field := range source.Fields() {
		req.Fields = append(req.Fields, field)
	}
	for _, mode := range []string{"load", "stream"} {
		b.Run(mode, func(b *testing.B) {
			o := catalog.Options{Host: sourcetest.Pool(b, 0), Threads: 1, Stream: mode == "stream"}
			for b.Loop() {
				table := catalog.NewTable("t", source, o)
				err := table.Scan(b.Context(), req, func(batch *memory.Batch) error {
					batch.Release()
					return nil
				})
				if table.Close(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPages is the host's share of decoding on a device: listing and reading the pages of GQE_BENCH_FILE's numbers.
func BenchmarkPages(b *testing.B) {
	path := os.Getenv("GQE_BENCH_FILE")
	if path == "" {
		b.Skip("GQE_BENCH_FILE is not set")
	}
	opened, err := Open(b.Context(), path)
	if err != nil {
		b.Fatal(err)
	}
	room, to := sourcetest.Pool(b, 64<<20).Reserve("test"), nowhere(make([]byte, 1<<20))
	for b.Loop() {
		for part, rows := range opened.Parts() {
			for field, f := range opened.Fields() {
				if f.Type.HeldAsBytes() {
					continue
				}
				pages, err := opened.(catalog.Pager).Pages(b.Context(), part, field, 0, rows, false, room)
				if err == nil {
					err = pages.Read(to)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	}
}

// nowhere is an Outlet that forgets its bytes.
type nowhere []byte

func (to nowhere) Take(n int64, fill func([]byte) error) (err error) {
	for ; n > 0 && err == nil; n -= int64(len(to)) {
		err = fill(to[:min(n, int64(len(to)))])
	}
	return err
}
