package gqe_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/gqe/gqe"
)

func ExampleDriver() {
	db, err := sql.Open("gqe", "tpch=0.01&host-memory=1GiB")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	rows, err := db.Query("select o_orderstatus, count(*) from orders where o_totalprice > ? group by 1 order by 1", 0)
	if err != nil {
		log.Fatal(err)
	}
	for rows.Next() {
		var status string
		var orders int
		if err := rows.Scan(&status, &orders); err != nil {
			log.Fatal(err)
		}
		fmt.Println(status, orders)
	}
	if err := rows.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// F 7304
	// O 7333
	// P 363
}

func ExampleDriver_remote() {
	address, stop := serve("my-token") // as GQE_TOKEN=my-token gqe serve --tpch 0.01 would
	defer stop()

	db, err := sql.Open("gqe", "grpc://"+address+"?token=my-token")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	var name string
	if err := db.QueryRow("select n_name from nation where n_nationkey = $key", sql.Named("key", 7)).Scan(&name); err != nil {
		log.Fatal(err)
	}
	fmt.Println(name)
	// Output: GERMANY
}

func ExampleConnect() {
	address, stop := serve("") // as gqe serve --tpch 0.01 would
	defer stop()

	engine, err := gqe.Connect(address, gqe.ConnectOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = engine.Close() }()

	rows, err := engine.Query(context.Background(), "select r_name from region where r_name like ? order by 1", "A%")
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Release()
	for rows.Next() {
		fmt.Println(rows.RecordBatch().Column(0))
	}
	if err := rows.Err(); err != nil {
		log.Fatal(err)
	}
	// Output: ["AFRICA" "AMERICA" "ASIA"]
}
