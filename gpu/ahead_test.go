package gpu

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/pipeline"
)

// loads notes the generated sources that a driver is asked for.
type loads struct {
	cuda.Driver
	mu      sync.Mutex
	sources []string
}

func (l *loads) Load(ctx context.Context, source string) (cuda.Module, error) {
	l.mu.Lock()
	if strings.Contains(source, "struct Params") {
		l.sources = append(l.sources, source)
	}
	l.mu.Unlock()
	return l.Driver.Load(ctx, source)
}

func TestAGroupingsSecondKernelIsCompiledAheadOnce(t *testing.T) {
	driver := &loads{Driver: emulator.ForTest(t)}
	d, err := Open(Options{Driver: driver, Limit: 1 << 20})
	check(t, err)
	for range 2 {
		b := pipeline.NewBuilder(0, 5)
		if columns, _ := runInts(t, d, b.Group("test", []pipeline.Value{b.Row()}, nil)); len(columns[0]) != 5 {
			t.Errorf("the groups are %v", columns)
		}
	}
	check(t, d.Close())
	slices.Sort(driver.sources)
	if all, distinct := len(driver.sources), len(slices.Compact(driver.sources)); all != 5 || distinct != 2 {
		t.Errorf("%d loads of %d sources; want two for each run, and one of them once more", all, distinct)
	}
}
