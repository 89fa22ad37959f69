package records_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/shuffle/records"
)

// One rank cuts some cities into three ranges of their height, which it finds by sampling.
func Example() {
	if err := byHeight(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 ["Oslo" "Baku"]
	// 1 ["Bern" "Lima"]
	// 2 ["Quito" "Kabul"]
}

func byHeight(ctx context.Context) error {
	schema := arrow.NewSchema([]arrow.Field{{Name: "city", Type: arrow.BinaryTypes.String}, {Name: "metres", Type: arrow.PrimitiveTypes.Int32}}, nil)
	cities, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"city": "Quito", "metres": 2850}, {"city": "Oslo", "metres": 23}, {"city": "Bern", "metres": 540},
		{"city": "Baku", "metres": -28}, {"city": "Kabul", "metres": 1791}, {"city": "Lima", "metres": 154}]`))
	if err != nil {
		return err
	}
	defer cities.Release()

	rank, err := records.Open(records.Options{GPUMemory: 256 << 20, HostMemory: 256 << 20})
	if err != nil {
		return err
	}
	defer func() { _ = rank.Close() }()
	order := []records.Order{{Column: 1}}
	splitters, err := rank.Splitters(ctx, schema, order, 3, cities)
	if err != nil {
		return err
	}
	s, err := rank.ByRange(schema, order, splitters)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Insert(ctx, cities); err != nil {
		return err
	}
	if err := s.Finish(ctx); err != nil {
		return err
	}
	for partition := range 3 {
		err := s.Extract(ctx, partition, func(record arrow.RecordBatch) error {
			fmt.Println(partition, record.Column(0))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return s.Wait(ctx)
}
