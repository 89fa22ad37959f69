package joinsweep

import (
	"os"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/engine"
)

func TestTablesStreamToTheGPUUnderEveryBudget(t *testing.T) {
	if os.Getenv("GQE_FULL") != "1" {
		t.Skip("compiles many kernels; set GQE_FULL=1")
	}
	r, err := Run(t.Context(), Options{Engine: engine.Options{Device: engine.GPU, Driver: emulator.ForTest(t)}, Tables: tpch.Options{Scale: 0.1}})
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Err(); err != nil || r.Cliff.Fits.Partitions != 1 || r.Cliff.Tight.Partitions < 2 {
		t.Errorf("got %v and %+v", err, r.Cliff)
	}
	for _, p := range r.points() {
		if t.Logf("%+v", p); p.ToDevice < 600_000 { // its rows, which are bit-packed
			t.Errorf("lineitem did not stream: %+v", p)
		}
	}
}

func TestAWrongAnswerIsReported(t *testing.T) {
	r := &Report{Sweep: []Point{{Right: true}}, Cliff: &Cliff{Tight: Point{Right: true}, Fits: Point{CutOff: "1998-08-03"}}}
	var table strings.Builder
	if err := r.WriteTable(&table); err != nil || !strings.Contains(table.String(), "WRONG") {
		t.Errorf("got %v and:\n%s", err, &table)
	}
	if err := r.Err(); err == nil || !strings.Contains(err.Error(), "1998-08-03") {
		t.Errorf("got %v", err)
	}
}
