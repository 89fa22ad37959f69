package devicetest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Options bounds the test.
type Options struct {
	// Seeds is how many cases of each kind run. Each seed makes two programs, a Collect and a Group, which a device that
	// compiles programs will not have seen.
	Seeds int
	// FirstSeed is the number of the first, by which a subtest is named.
	FirstSeed int
	// HostCalls runs only the programs, with many more calls, most of which have no device code.
	HostCalls bool
}

// Run tests the device. Its answers are copied into buffers of the host pool.
func Run(t *testing.T, device pipeline.Device, host *memory.Pool, o Options) {
	t.Helper()
	kinds := []struct {
		name string
		test func(*world)
	}{
		{"collect", testCollect}, {"group", testGroup}, {"sort", testSort}, {"pack", testPack},
		{"scatter", testScatter}, {"bucket", testBucket}, {"move", testMove}, {"keyset", testGrowingKeySet},
		{"running", testRunning},
	}
	if o.HostCalls {
		kinds = kinds[:2]
	}
	for stream, kind := range kinds {
		for seed := o.FirstSeed; seed < o.FirstSeed+o.Seeds; seed++ {
			t.Run(fmt.Sprintf("%s/%d", kind.name, seed), func(t *testing.T) {
				onDevice, onHost := device.Pool().InUse(), host.InUse()
				t.Cleanup(func() {
					if device.Pool().InUse() != onDevice || host.InUse() != onHost {
						t.Errorf("buffers are left: %v on the device, %v on the host", device.Pool().Usage(), host.Usage())
					}
				})
				kind.test(&world{
					t: t, Rand: rand.New(rand.NewPCG(uint64(seed), uint64(stream))), device: device, host: host, hostCalls: o.HostCalls,
					contents: map[*memory.Buffer][]value{}, rowsByKey: map[any]map[int64][]int64{},
				})
			})
		}
	}
}

// world is one case: its source of chance, and what the buffers that it has made hold.
type world struct {
	*rand.Rand
	t      *testing.T
	device pipeline.Device
	host   *memory.Pool

	hostCalls bool

	contents  map[*memory.Buffer][]value // by a column's Data
	rowsByKey map[any]map[int64][]int64  // by *pipeline.Index or *pipeline.KeySet
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// oneIn is true once in so many calls.
func (w *world) oneIn(n int) bool { return w.IntN(n) == 0 }

func anyOf[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }
