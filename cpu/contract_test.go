package cpu

import (
	"fmt"
	"os"
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline/devicetest"
)

// newDevice must end the test with nothing allocated.
func newDevice(t testing.TB, limit int64, o Options) *Device {
	pool := memory.NewHostPool(limit)
	t.Cleanup(func() { check(t, pool.Close()) })
	return New(pool, o)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	seeds := 50
	if os.Getenv("GQE_FULL") == "1" {
		seeds = 1500
	}
	for i, o := range []Options{{}, {Threads: 3, VectorRows: 1}, {Threads: 4, VectorRows: 7}, {Threads: 2, VectorRows: 100}} {
		t.Run(fmt.Sprintf("threads=%d,vector=%d", o.Threads, o.VectorRows), func(t *testing.T) {
			t.Parallel()
			d := newDevice(t, 256<<20, o)
			devicetest.Run(t, d, d.Pool(), devicetest.Options{Seeds: seeds, FirstSeed: i * seeds})
		})
	}
}
