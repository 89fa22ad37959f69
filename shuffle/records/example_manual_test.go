package records_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/records"
)

// The code of docs/shuffle.md, word for word.
//
//nolint:errcheck,ineffassign,staticcheck // the manual leaves out the handling of errors
func Example_manual() {
	ctx, c, rows := context.Background(), shuffle.InProcess(1)[0], int64(0)
	schema := arrow.NewSchema([]arrow.Field{{Name: "key", Type: arrow.PrimitiveTypes.Int64}}, nil)
	keys, _, _ := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"key": 1}, {"key": 2}, {"key": 1}]`))
	input := []arrow.RecordBatch{keys, keys}
	write := func(_ int, record arrow.RecordBatch) error {
		rows += record.NumRows()
		return nil
	}

	rank, err := records.Open(records.Options{GPUMemory: 8 << 30, HostMemory: 32 << 30, Communicator: c})
	defer rank.Close()
	s, err := rank.ByHash(schema, 64, 0) // 64 partitions, by column 0
	defer s.Close()
	for _, record := range input {
		err = s.Insert(ctx, record)
	}
	err = s.Finish(ctx)
	for {
		partition, ok, err := s.Next(ctx)
		if !ok || err != nil {
			break
		}
		err = s.Extract(ctx, partition, func(record arrow.RecordBatch) error { return write(partition, record) })
	}
	err = s.Wait(ctx)

	fmt.Println(rows, err)
	// Output: 6 <nil>
}
