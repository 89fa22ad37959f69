package engine

import (
	"context"
	"time"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/plan/explain"
)

// Profile runs one query, drops its rows, and says where its time went.
func (e *Engine) Profile(ctx context.Context, text string) (*explain.Profile, error) {
	statement, err := parseOne(text)
	if err != nil {
		return nil, err
	}
	report := Report{Device: e.Device()}
	err = e.do(ctx, func(ctx context.Context) error {
		_, err := e.examine(ctx, statement, nil, true, &report)
		return err
	})
	return report.Profile, err
}

// observe fills in r.Profile, when stop is called, for a run with config.
func (e *Engine) observe(r *Report, config *exec.Config) (stop func()) {
	config.Now = time.Now
	finish := func() explain.Profile { return explain.Profile{} }
	if r.Device == GPU {
		observer, before := e.gpu.Observe(), e.onGPU.Traffic()
		config.Device, config.Now = observer.Device, observer.Now
		config.OnStage = func(stage int, _ time.Time) { observer.EndStage(stage) }
		finish = func() explain.Profile {
			// The tiers copy through the card itself, where the observer does not see them.
			p, moved := observer.Profile(), e.onGPU.Traffic().Since(before)
			p.Copying += (moved.ToDevice.Time + moved.ToHost.Time).Seconds()
			p.CopiedBytes += moved.ToDevice.Bytes + moved.ToHost.Bytes
			return p
		}
	}
	started := config.Now()
	return func() {
		*r.Profile = finish()
		r.Profile.Running = config.Now().Sub(started).Seconds()
		r.Profile.Sum()
	}
}
