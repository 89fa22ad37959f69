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
	"github.com/gqe/gqe/pipeline/mixed"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// Config says where and how a query runs.
type Config struct {
	Device pipeline.Device
	// Host, if set, computes the functions that a GPU has no code for, and OnHost is told a function's name whenever it does.
	Host   pipeline.Device
	OnHost func(function string)
	// OnStage, if set, is told as each turn of a stage ends.
	OnStage func(stage int, started time.Time)
	// Now, if set, is the clock that times the stages.
	Now func() time.Time
	// Tiers has the Device's memory on top. Its host pool holds the result's batches.
	Tiers *memory.Tiers
	// Communicator, if set, reaches the other ranks, which all run the same plan on their own shares of its tables. Only
	// rank 0 emits rows, and only once the others have done their work. Its channels from 1 up are used.
	Communicator shuffle.Communicator
	// BatchRows, if above zero, cuts every source into batches of at most so many rows.
	BatchRows int64
	// CollideHashes leaves hashes only three bits, to test what happens when they collide.
	CollideHashes bool
	// Squeeze makes every join, grouping and sort divide its rows, to test that.
	Squeeze bool
}

// Stats is what happened in a run.
type Stats struct {
	Rows   int64
	Stages []explain.StageStats
	// Batches counts the source batches read.
	Batches int64
	// MaskedHashes counts the programs whose hashes CollideHashes cut short.
	MaskedHashes int64
	// Splits counts the times that rows were divided into partitions.
	Splits int64
	Joins  []operators.JoinStats
	// Sent and Received are the bytes that left for other ranks and came from them, and Messages how many left.
	Sent, Received, Messages int64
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

	if c.Now == nil {
		c.Now = time.Now
	}
	var current *explain.StageStats
	var runner *operators.Runner
	env := operators.Env{
		Rank: table.Rank{Device: c.Device, Tiers: c.Tiers}, BatchRows: c.BatchRows, HashMask: math.MaxUint64, Squeeze: c.Squeeze,
		Note: func(format string, args ...any) {
			if !runner.Repeating() {
				current.Notes = append(current.Notes, fmt.Sprintf(format, args...))
			}
		},
	}
	if c.Communicator != nil {
		env.Communicator = &meter{Communicator: c.Communicator, stats: &stats}
	}
	if c.Host != nil {
		env.Mixed = &mixed.Runner{Card: c.Device, Host: c.Host, Used: func(call *pipeline.Step) { c.OnHost(call.Kernel.Name) }}
	}
	if c.CollideHashes {
		env.HashMask = 7
	}
	runner = operators.NewRunner(ctx, env, s.Stages)
	defer runner.Close()

	var seq int64
	result := func(batch *memory.Batch) error {
		batch.Seq, seq = seq, seq+1
		current.Rows, stats.Rows = current.Rows+batch.Rows, stats.Rows+batch.Rows
		return emit(batch)
	}
	for i := 0; i < len(s.Stages) && err == nil; {
		started, stage := c.Now(), s.Stages[i]
		if current = &stats.Stages[i]; i < len(s.Stages)-1 {
			var rows, bytes int64
			if rows, bytes, err = runner.Stage(stage); err == nil {
				i, err = runner.Next(stage)
			}
			current.Rows, current.Bytes = current.Rows+rows, current.Bytes+bytes
		} else {
			i, err = i+1, runner.Result(stage, func(batch *memory.Batch) error { return deliver(ctx, env.Rank, batch, result) })
		}
		if current.Seconds += c.Now().Sub(started).Seconds(); c.OnStage != nil {
			c.OnStage(stage.ID, started)
		}
	}
	stats.Splits, stats.Joins = runner.Splits, runner.Joins
	if stats.Batches = runner.Batches; c.CollideHashes {
		stats.MaskedHashes = runner.Hashes
	}
	return stats, err
}
