package sqltest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/engine"
)

// hardware is what a mode's queries run on.
type hardware uint8

const (
	onCPU hardware = iota
	onEmulator
	onCard
)

// variant is one way to make the engine take paths that small tests would otherwise miss.
type variant struct {
	name string
	set  func(o *engine.Options, tiny int64)
	// prove fails unless e, beside the plain engine, behaves as set asked. Not every file has a query that would show it.
	prove func(ctx context.Context, e, plain *engine.Engine, tiny int64) error
}

var variants = []variant{
	{"no-optimizer", func(o *engine.Options, _ int64) { o.RequiredOnly = true }, proveNoOptimizer},
	{"tiny-batches", func(o *engine.Options, tiny int64) { o.BatchRows, o.VectorRows = tiny, int(max(2, min(tiny/2, 512))) }, proveTinyBatches},
	{"colliding-hashes", func(o *engine.Options, _ int64) { o.CollideHashes = true }, proveCollidingHashes},
	{"always-spill", func(o *engine.Options, tiny int64) { o.AlwaysSpill, o.BatchRows = true, 8*tiny }, proveSpill},
	{"three-ranks", func(o *engine.Options, _ int64) { o.LocalRanks = 3 }, proveRanks},
	{"three-ranks-spill", func(o *engine.Options, tiny int64) { o.LocalRanks, o.AlwaysSpill, o.BatchRows = 3, true, 8*tiny }, proveRanksSpill},
	{"via-substrait", func(o *engine.Options, _ int64) { o.ViaSubstrait = checkTrip }, proveViaSubstrait},
}

// mode is a variant, or none, on some hardware.
type mode struct {
	name    string
	on      hardware
	variant *variant
}

func allModes() (modes []mode) {
	for _, base := range []mode{{name: "cpu"}, {name: "gpu", on: onEmulator}, {name: "real-gpu", on: onCard}} {
		modes = append(modes, base)
		for i, v := range variants {
			modes = append(modes, mode{strings.TrimPrefix(base.name+"-"+v.name, "cpu-"), base.on, &variants[i]})
		}
	}
	return modes
}

func (m mode) spills() bool { return m.variant != nil && m.variant.name == "always-spill" }

// spillTally is what a file's own queries put into exchanges, and what they spilled.
type spillTally struct{ exchanged, spilled int64 }

func (s *spillTally) add(r engine.Report) {
	for _, stage := range r.Stages { // the last counts no bytes
		s.exchanged += stage.Bytes
	}
	s.spilled += r.Usage().Spilled.Total()
}

func (s *spillTally) prove() error {
	if s.exchanged > 0 && s.spilled == 0 {
		return fmt.Errorf("the file's joins, groupings and sorts took in %d bytes, and none was spilled", s.exchanged)
	}
	return nil
}

func full() bool { return os.Getenv("GQE_FULL") == "1" }

// chosenModes lists the modes that the environment asks for f. A real card takes the emulator's place.
func chosenModes(f *file) []mode {
	card := os.Getenv("GQE_TEST_GPU") == "1"
	return slices.DeleteFunc(allModes(), func(m mode) bool {
		return m.on == onCard && !card || m.on == onEmulator && (card || m.variant != nil && !full() && (!f.spillsOnEmulator || !m.spills()))
	})
}

func proveNoOptimizer(ctx context.Context, e, plain *engine.Engine, _ int64) error {
	const sql = "select i from range(9) a(i), range(9) b(j) where i = j and j < 2 + 3 order by i limit 1"
	var plans [2]strings.Builder
	for i, e := range []*engine.Engine{e, plain} {
		if _, err := e.Explain(ctx, &plans[i], sql, "text", false); err != nil {
			return err
		}
	}
	if plans[0].String() == plans[1].String() {
		return fmt.Errorf("the plan is the optimizer's:\n%s", &plans[0])
	}
	return nil
}

func proveTinyBatches(ctx context.Context, e, _ *engine.Engine, tiny int64) error {
	const batches = 5
	r, err := query(ctx, e, fmt.Sprintf("select sum(i) from range(%d) t(i)", batches*tiny))
	if err == nil && r.report.Batches < batches {
		return fmt.Errorf("%d rows were read in %d batches", batches*tiny, r.report.Batches)
	}
	return err
}

func proveCollidingHashes(ctx context.Context, e, _ *engine.Engine, _ int64) error {
	r, err := query(ctx, e, "select count(*) from range(20) t(i) group by i / 3")
	if err == nil && r.report.MaskedHashes == 0 {
		return fmt.Errorf("no hash was cut short in grouping by a float")
	}
	return err
}

func proveSpill(ctx context.Context, e, _ *engine.Engine, _ int64) error {
	r, err := query(ctx, e, "select sum(j) from range(40) a(i) join range(40) b(j) on i * 7 = j * 7")
	if err == nil && (r.report.Traffic.ToDisk.Bytes == 0 || r.report.Splits == 0) {
		return fmt.Errorf("%d bytes were spilled, and rows were divided %d times", r.report.Traffic.ToDisk.Bytes, r.report.Splits)
	}
	return err
}

// proveRanks groups a table that every rank has rows of, and then one that leaves two ranks without any.
func proveRanks(ctx context.Context, e, plain *engine.Engine, _ int64) error {
	for rows, readers := range map[int]int{300: 3, 1: 1} {
		table, err := query(ctx, plain, fmt.Sprintf("select i %% 50 as k from range(%d) t(i)", rows))
		if err != nil {
			return err
		}
		if err := e.RegisterRecords("ranks_proof", table.schema, table.records...); err != nil {
			return err
		}
		r, err := query(ctx, e, "select k, count(*) from ranks_proof group by k")
		if err != nil {
			return err
		}
		read := 0
		for _, rank := range r.report.Ranks {
			read += int(min(rank.Stages[0].Rows, 1))
		}
		if r.report.Rows != int64(min(rows, 50)) || len(r.report.Ranks) != 3 || read != readers || r.report.Sent == 0 {
			return fmt.Errorf("%d rows were read by %d of %d ranks, which sent %d bytes and found %d groups",
				rows, read, len(r.report.Ranks), r.report.Sent, r.report.Rows)
		}
	}
	return nil
}

func proveRanksSpill(ctx context.Context, e, plain *engine.Engine, tiny int64) error {
	return errors.Join(proveRanks(ctx, e, plain, tiny), proveSpill(ctx, e, plain, tiny))
}
