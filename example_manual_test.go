package gqe_test

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe"
)

// The code of docs/go-api.md, word for word.
func Example_manual() {
	schema := arrow.NewSchema([]arrow.Field{{Name: "city", Type: arrow.BinaryTypes.String}, {Name: "fare", Type: arrow.PrimitiveTypes.Int64}}, nil)
	trips, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"city": "Oslo", "fare": 3}, {"city": "Oslo", "fare": 4}]`))
	if err == nil {
		err = printFares(context.Background(), schema, trips)
	}
	fmt.Println(err, printNations())
	// Output:
	// record:
	//   schema:
	//   fields: 2
	//     - city: type=utf8, nullable
	//     - avg(fare): type=float64, nullable
	//   rows: 1
	//   col[0][city]: ["Oslo"]
	//   col[1][avg(fare)]: [3.5]
	//
	// 5
	// <nil> <nil>
}

//nolint:errcheck // the manual is brief
func printFares(ctx context.Context, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	engine, err := gqe.Open(gqe.Options{GPUMemory: 8 << 30})
	if err != nil {
		return err
	}
	defer engine.Close()

	if err := engine.RegisterRecords("trips", schema, records...); err != nil {
		return err
	}
	rows, err := engine.Query(ctx, "select city, avg(fare) from trips group by city")
	if err != nil {
		return err
	}
	defer rows.Release()
	for rows.Next() {
		fmt.Println(rows.RecordBatch())
	}
	return rows.Err()
}

//nolint:errcheck // likewise
func printNations() error {
	var count int
	db, err := sql.Open("gqe", "tpch=0.01&host-memory=8GiB")
	if err != nil {
		return err
	}
	defer db.Close()
	err = db.QueryRow("select count(*) from nation where n_regionkey = ?", 1).Scan(&count)
	fmt.Println(count)
	return err
}
