package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
)

func TestMain(m *testing.M) {
	defer tpch.ShareText()()
	m.Run()
}

// open makes an engine that must have leaked nothing when the test ends.
func open(t *testing.T, o engine.Options) *engine.Engine {
	t.Helper()
	e, err := engine.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

// setting is one way to run TPC-H.
type setting struct {
	name    string
	scale   float64
	options engine.Options
	numbers []int // of the queries, if not all
	files   bool  // read the tables from Parquet
	// Which forms of the tables `make test` runs. GQE_FULL=1 runs both.
	plain, scrambled bool
}

var settings = []setting{
	{name: "cpu", scale: 0.01, plain: true, scrambled: true},
	{name: "cpu", scale: 0.1, plain: true, scrambled: true},
	{name: "cpu", scale: 1},
	{name: "cpu", scale: 10},
	{name: "cpu-tiny-batches", scale: 0.01, options: engine.Options{BatchRows: 999, VectorRows: 61, Threads: 3}, plain: true},
	// Unoptimized, the other queries are cross products of billions of rows.
	{name: "cpu-no-optimizer", scale: 0.01, options: engine.Options{RequiredOnly: true}, numbers: []int{1, 4, 6, 11, 15, 20, 22}, plain: true},
	{name: "cpu-files", scale: 0.1, files: true, plain: true},
	{name: "cpu-cached-files", scale: 0.01, options: engine.Options{Cache: true}, files: true, scrambled: true},
	{name: "gpu", scale: 0.01, options: engine.Options{Device: engine.GPU}, plain: true},
	{name: "gpu", scale: 0.1, options: engine.Options{Device: engine.GPU}},
	{name: "gpu-from-host", scale: 0.01, options: engine.Options{Device: engine.GPU, GPUMemory: 4 << 20}},
	{name: "gpu-files", scale: 0.01, options: engine.Options{Device: engine.GPU}, files: true},
}

// TestTPCH checks the 22 answers in each setting. Run one with -run 'TestTPCH/^cpu$/sf0.1/plain/q09'.
func TestTPCH(t *testing.T) {
	for _, s := range settings {
		for _, scramble := range []bool{false, true} {
			form, quick := "plain", s.plain
			if scramble {
				form, quick = "scrambled", s.scrambled
			}
			t.Run(fmt.Sprintf("%s/sf%v/%s", s.name, s.scale, form), func(t *testing.T) {
				if !quick && os.Getenv("GQE_FULL") != "1" {
					t.Skip("set GQE_FULL=1 to run it")
				}
				s.run(t, scramble)
			})
		}
	}
}

func (s setting) run(t *testing.T, scramble bool) {
	o := s.options
	if o.Verify = true; o.Device == engine.GPU {
		o.Driver = emulator.ForTest(t)
	} else {
		o.Device = engine.CPU
	}
	e := open(t, o)
	s.register(t, e, tpch.Options{Scale: s.scale, Scramble: scramble})
	queries, err := workload.TPCH(s.scale, 0, s.numbers...)
	if err != nil {
		t.Fatal(err)
	}
	if scramble {
		workload.Unscramble(queries)
	}
	for _, q := range queries {
		t.Run(q.Name, func(t *testing.T) {
			outcome, err := Execute(t.Context(), e, q.SQL)
			if err != nil {
				t.Fatal(err)
			}
			if outcome.Device != o.Device {
				t.Errorf("it ran on the %s", outcome.Device)
			}
			if err := q.Check(outcome.Result); err != nil {
				t.Error(err)
			}
		})
	}
}

func (s setting) register(t *testing.T, e *engine.Engine, o tpch.Options) {
	g, err := LoadTPCH(t.Context(), e, o, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	if !s.files {
		return
	}
	dir := t.TempDir()
	for _, name := range tpch.TableNames() {
		if err := parquet.WriteSource(t.Context(), filepath.Join(dir, name+".parquet"), g.Source(name), parquet.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	if err := e.RegisterFolder(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	if found, err := Identify(t.Context(), e); err != nil || found != o {
		t.Fatalf("the files were taken for %+v: %v", found, err)
	}
}
