package sqltest

import (
	"context"
	"runtime/pprof"
	"strconv"
	"strings"
	"testing"
	"time"
)

// watchGoroutines fails the test if a goroutine that it starts from now on outlives it and its later cleanups.
// Goroutines inherit profiler labels, which tells them from those of the tests that run beside it.
func watchGoroutines(t *testing.T) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("test", t.Name())))
	t.Cleanup(func() {
		pprof.SetGoroutineLabels(context.Background())
		// One that has said that it is done may still need a turn on a busy machine to exit.
		for wait := time.Millisecond; ; wait *= 2 {
			left := goroutinesOf(t.Name())
			if left == "" {
				return
			}
			if wait > 5*time.Second {
				t.Errorf("goroutines are left:\n%s", left)
				return
			}
			time.Sleep(wait)
		}
	})
}

// goroutinesOf gives the stacks of the goroutines that carry a test's label.
func goroutinesOf(test string) (stacks string) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder never fails
	for stack := range strings.SplitSeq(profile.String(), "\n\n") {
		if strings.Contains(stack, `"test":`+strconv.Quote(test)) {
			stacks += stack + "\n"
		}
	}
	return stacks
}
