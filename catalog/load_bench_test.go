package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/cputime"
	"github.com/gqe/gqe/memory"
)

// unread lists the columns that none of the 22 queries reads.
var unread = strings.Fields("l_comment l_linenumber o_clerk p_comment p_retailprice ps_comment n_comment r_comment")

// BenchmarkLoadTPCH generates and loads the columns that TPC-H reads, at scale factor 1.
func BenchmarkLoadTPCH(b *testing.B) {
	pool := memory.NewHostPool(0)
	g, err := tpch.New(b.Context(), pool, tpch.Options{Scale: 1})
	if err != nil {
		b.Fatal(err)
	}
	defer g.Close()
	var resident int64
	load := func() {
		before := pool.InUse()
		for _, name := range tpch.TableNames() {
			table := catalog.NewTable(name, g.Source(name), catalog.Options{Host: pool})
			defer table.Close()
			for i, f := range table.Fields() {
				if slices.Contains(unread, f.Name) {
					continue
				}
				if err := table.Preload(b.Context(), i); err != nil {
					b.Fatal(err)
				}
			}
		}
		resident = pool.InUse() - before
	}
	load() // the generator makes its text once, whatever the scale
	watch, start := pool.Watch(), cputime.Used(b)
	for b.Loop() {
		load()
	}
	b.ReportMetric((cputime.Used(b)-start).Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(resident>>20), "resident-MiB")
	b.ReportMetric(float64(watch.Stop()>>20), "peak-MiB")
}
