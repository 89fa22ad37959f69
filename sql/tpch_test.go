package sql_test

import (
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/memory"
)

func TestTPCHBinds(t *testing.T) {
	generator, err := tpch.New(t.Context(), memory.NewHostPool(1<<30), tpch.Options{Scale: 0.01})
	if err != nil {
		t.Fatal(err)
	}
	defer generator.Close()
	in := schemas{}
	for _, name := range tpch.TableNames() {
		in[name] = generator.Source(name).Fields()
	}
	queries, err := workload.TPCH(0.01, 0)
	if err != nil || len(queries) != 22 {
		t.Fatalf("%d queries, %v", len(queries), err)
	}
	for _, query := range queries {
		q, err := bind(t.Context(), in, query.SQL)
		if err == nil {
			err = verify(t.Context(), q)
		}
		if err != nil {
			t.Errorf("%s: %v", query.Name, err)
		}
	}
}
