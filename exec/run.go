package exec

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/operators"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
)

// Config says where and how a query runs.
type Config struct {
	Device pipeline.Device
	// Host holds the result's batches.
	Host *memory.Pool
	// BatchRows, if above zero, cuts every source into batches of at most so many rows.
	BatchRows int64
	// CollideHashes leaves hashes only three bits, to test what happens when they collide.
	CollideHashes bool
}

// Stats is what happened in a run.
type Stats struct {
	Rows   int64
	Stages []explain.StageStats
	// Batches counts the source batches read.
	Batches int64
	// MaskedHashes counts the programs whose hashes CollideHashes cut short.
	MaskedHashes int64
}

// Evaluator computes constants on a device whose memory is the host's.
func Evaluator(host pipeline.Device) plan.Evaluator {
	return func(e *plan.Expr) (plan.Value, error) { return operators.Evaluate(host, e) }
}

// Run runs a plan and hands its result, in order, to emit, which owns each batch. The batches are on the host, and their
// strings are text or dictionary columns.
func Run(ctx context.Context, s *plan.Staged, c Config, emit func(*memory.Batch) error) (stats Stats, err error) {
	defer fault.Recover(&err)
	stats.Stages = make([]explain.StageStats, len(s.Stages))
	exchanges := newExchanges(s.Stages)
	defer exchanges.close()

	var current *explain.StageStats
	env := operators.Env{
		Device: c.Device, BatchRows: c.BatchRows, HashMask: math.MaxUint64,
		Read: func(from *plan.Stage) ([]*memory.Batch, error) { return exchanges[from.ID].read(ctx) },
		Note: func(format string, args ...any) { current.Notes = append(current.Notes, fmt.Sprintf(format, args...)) },
	}
	if c.CollideHashes {
		env.HashMask = 7
	}
	runner := operators.NewRunner(ctx, env, s.Stages)
	defer runner.Close()

	for i, stage := range s.Stages {
		current = &stats.Stages[i]
		started, last, seq := time.Now(), i == len(s.Stages)-1, int64(0)
		exchange := exchanges[stage.ID]
		err = runner.Stage(stage, exchange.purpose, last, func(batch *memory.Batch) error {
			batch.Seq, seq = seq, seq+1
			current.Rows += batch.Rows
			if !last {
				return exchange.Insert(0, batch)
			}
			batch, err := toHost(ctx, c, batch)
			if err != nil {
				return err
			}
			stats.Rows += batch.Rows
			return emit(batch)
		})
		exchange.Finish()
		current.Bytes, current.Seconds = exchange.Bytes(), time.Since(started).Seconds()
		if err != nil {
			break
		}
	}
	if stats.Batches = runner.Batches; c.CollideHashes {
		stats.MaskedHashes = runner.Hashes
	}
	return stats, err
}
