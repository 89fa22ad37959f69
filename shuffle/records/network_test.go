package records

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"
)

func TestRanksMeetOverSockets(t *testing.T) {
	ranks, addresses := make([]*Rank, 2), make([]string, 2)
	for i := range ranks {
		var err error
		ranks[i], err = Open(Options{Device: CPU})
		must(t, err)
		addresses[i], err = ranks[i].Listen("127.0.0.1:0", "secret")
		must(t, err)
	}
	for _, bad := range [][]string{addresses[1:], {addresses[0], addresses[0]}} {
		if ranks[0].Join(bad) == nil {
			t.Errorf("joined %q", bad)
		}
	}
	schema := arrow.NewSchema([]arrow.Field{{Name: "k", Type: arrow.PrimitiveTypes.Int64}}, nil)
	keys := array.NewInt64Builder(arrowmem.DefaultAllocator)
	keys.AppendValues(make([]int64, 100), nil)
	record := array.NewRecordBatch(schema, []arrow.Array{keys.NewArray()}, 100)
	var rows [2]atomic.Int64
	var all sync.WaitGroup
	for i, r := range ranks {
		must(t, r.Join(addresses))
		s, err := r.ByHash(schema, 2, 0)
		must(t, err, s.Insert(t.Context(), record), s.Finish(t.Context()))
		all.Go(func() {
			defer s.Close()
			err := s.Extract(t.Context(), i, func(b arrow.RecordBatch) error { rows[i].Add(b.NumRows()); return nil })
			if waited := s.Wait(t.Context()); err != nil || waited != nil {
				t.Error(err, waited)
			}
		})
	}
	all.Wait()
	must(t, ranks[0].Close(), ranks[1].Close())
	if a, b := rows[0].Load(), rows[1].Load(); min(a, b) != 0 || max(a, b) != 200 {
		t.Errorf("the ranks got %d and %d rows of one key", a, b)
	}
}
