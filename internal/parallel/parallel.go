// Package parallel spreads numbered tasks over goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gqe/gqe/internal/fault"
)

// For runs do for tasks 0 to n-1, handed out in rising order to at most `workers` goroutines, the caller's among them.
// It starts no task after an error, a panic or cancellation, waits for those running, and returns the first error.
func For(ctx context.Context, workers, n int, do func(worker, task int) error) error {
	var next atomic.Int64
	var first atomic.Pointer[error]
	drain := func(worker int) (err error) {
		defer fault.Recover(&err)
		for first.Load() == nil {
			task := int(next.Add(1) - 1)
			if task >= n {
				break
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := do(worker, task); err != nil {
				return err
			}
		}
		return nil
	}
	work := func(worker int) {
		if err := drain(worker); err != nil {
			first.CompareAndSwap(nil, &err)
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if err := first.Load(); err != nil {
		return *err
	}
	return nil
}
