package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), 4, len(runs), func(_, task int) error { runs[task]++; return nil }); err != nil {
		t.Fatal(err)
	}
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("tasks ran from %d to %d times", slices.Min(runs), slices.Max(runs))
	}
}

func TestPanicBecomesInternalError(t *testing.T) {
	if err := For(t.Context(), 3, 10, func(_, _ int) error { panic("boom") }); fault.KindOf(err) != fault.Internal {
		t.Errorf("got %v", err)
	}
}

func TestCancellationStartsNoMoreTasks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ran := 0
	if err := For(ctx, 1, 10, func(_, _ int) error { ran++; cancel(); return nil }); !errors.Is(err, context.Canceled) || ran != 1 {
		t.Errorf("%d tasks ran, and the error is %v", ran, err)
	}
}
