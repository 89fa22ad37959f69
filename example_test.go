package gqe_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe"
)

// Arrow records go in, and Arrow records come out.
func Example() {
	engine, err := gqe.Open(gqe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = engine.Close() }()

	schema := arrow.NewSchema([]arrow.Field{
		{Name: "city", Type: arrow.BinaryTypes.String},
		{Name: "fare", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
	}, nil)
	trips, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"city": "Oslo", "fare": 12.5}, {"city": "Lima", "fare": 4}, {"city": "Oslo", "fare": 20}, {"city": "Lima"}]`))
	if err != nil {
		log.Fatal(err)
	}
	defer trips.Release()
	if err := engine.RegisterRecords("trips", schema, trips); err != nil {
		log.Fatal(err)
	}

	rows, err := engine.Query(context.Background(), "select city, avg(fare) from trips group by city order by city")
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Release()
	for rows.Next() {
		record := rows.RecordBatch()
		cities, fares := record.Column(0).(*array.String), record.Column(1).(*array.Float64)
		for i := range cities.Len() {
			fmt.Println(cities.Value(i), fares.Value(i))
		}
	}
	if err := rows.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Lima 4
	// Oslo 16.25
}

func ExampleError() {
	engine, err := gqe.Open(gqe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = engine.Close() }()

	_, err = engine.Query(context.Background(), "select fare from (values (4)) trips(price)")
	if e, ok := errors.AsType[*gqe.Error](err); ok {
		fmt.Printf("%s error at column %d\n%s\n", e.Kind, e.Column, e.Excerpt)
	}
	// Output:
	// query error at column 8
	// select fare from (values (4)) trips(price)
	//        ^
}
