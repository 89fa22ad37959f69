package joinsweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Options says what to measure.
type Options struct {
	// Engine may give a budget for the device that runs the join. The cut-off then slides under that one.
	Engine engine.Options
	Tables tpch.Options
	// Runs is the number of warm runs of each query, after a first.
	Runs int
	// Starting, if set, is told of each step of the benchmark.
	Starting func(what string, done, total int64)
}

// cliffRatio is how many times its allowance the build side needs, in the join that is compared with one that fits.
const cliffRatio = 4

// fartherRatios are measured too, with every order.
var fartherRatios = []int64{8, 16}

// leastBudget keeps a chosen budget above what any query needs, however small its tables.
const leastBudget = 4 << 20

type sweep struct {
	Options
	engine   *engine.Engine
	expected []answer
	started  int64
}

// Run measures the join. A wrong answer is in the Report, and is not an error.
func Run(ctx context.Context, o Options) (_ *Report, err error) {
	s, opening := &sweep{Options: o}, o.Engine
	opening.TablesOnHost = true
	if opening.GPUMemory == 0 {
		// Any budget makes the card's memory one arena, as a user's would. This one is ample for every order.
		opening.GPUMemory = int64(o.Tables.Scale*(192<<20)) + 64<<20
	}
	if s.engine, err = engine.Open(opening); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.engine.Close()) }()

	r := &Report{Scale: o.Tables.Scale, Scramble: o.Tables.Scramble, Device: s.engine.Device(), Hardware: s.engine.Hardware(), Runs: o.Runs}
	started := time.Now()
	g, err := bench.LoadTPCH(ctx, s.engine, o.Tables, []workload.Query{{SQL: queryFor(0)}})
	if err != nil {
		return nil, err
	}
	defer g.Close()
	r.LoadSeconds, started = time.Since(started).Seconds(), time.Now()
	s.starting("expected answers,")
	if s.expected, err = expectedAnswers(ctx, g, o.Tables); err != nil {
		return nil, err
	}
	r.CheckSeconds = time.Since(started).Seconds()
	return r, s.measure(ctx, r)
}

func (s *sweep) starting(what string) {
	if s.Starting != nil {
		s.Starting(what, s.started, int64(len(cutOffs)+len(fartherRatios)+4))
	}
	s.started++
}

func (s *sweep) measure(ctx context.Context, r *Report) error {
	every := len(cutOffs) - 1
	whole, err := s.point(ctx, every, 0, 0)
	if err != nil {
		return err
	}
	budgetAt := func(ratio int64) int64 { return max(memory.BudgetFor(whole.Need/ratio), leastBudget) }
	given := r.Device == engine.GPU && s.Engine.GPUMemory > 0 || r.Device == engine.CPU && s.Engine.HostMemory > 0
	budget := budgetAt(cliffRatio)
	if given {
		budget = 0
	}
	for cutOff := range cutOffs {
		p, err := s.point(ctx, cutOff, budget, s.Runs)
		if err != nil {
			return err
		}
		r.Sweep = append(r.Sweep, p)
	}
	if whole.Need > whole.Allowance { // there is no join that fits to compare with
		return nil
	}

	c := &Cliff{Tight: r.Sweep[every]}
	if c.Fits, err = s.point(ctx, every, max(memory.BudgetFor(whole.Need/4*5), leastBudget), s.Runs); err != nil {
		return err
	}
	if given {
		c.Tight, err = s.point(ctx, every, budgetAt(cliffRatio), s.Runs)
	}
	c.Slowdown, r.Cliff = c.Tight.Seconds/c.Fits.Seconds, c
	for _, ratio := range fartherRatios {
		if err != nil || given || budgetAt(ratio) == leastBudget {
			break
		}
		var p Point
		p, err = s.point(ctx, every, budgetAt(ratio), s.Runs)
		r.Sweep = append(r.Sweep, p)
	}
	return err
}

// point runs the join at one cut-off, under a budget or with 0 under the engine's own.
func (s *sweep) point(ctx context.Context, cutOff int, budget int64, runs int) (Point, error) {
	p, sql := Point{CutOff: dateOf(cutOffs[cutOff]), Right: true}, queryFor(cutOff)
	s.starting("orders before " + p.CutOff + ",")
	budget, restore, err := s.engine.Confine(ctx, budget, sql)
	if err != nil {
		return p, err
	}
	defer restore()
	p.Budget = budget
	for range runs + 1 {
		got, report, err := s.execute(ctx, sql)
		if err != nil {
			return p, fmt.Errorf("joining the orders before %s in %s: %w", p.CutOff, memory.FormatBytes(budget), err)
		}
		p.Right = p.Right && maps.Equal(got, s.expected[cutOff])
		p.add(report)
	}
	return p, nil
}

func (s *sweep) execute(ctx context.Context, sql string) (answer, engine.Report, error) {
	result, err := s.engine.Query(ctx, sql)
	if err != nil {
		return nil, engine.Report{}, err
	}
	defer result.Release()
	got := answer{}
	for result.Next() {
		record := result.RecordBatch()
		for i, lines := range record.Column(2).(*array.Int64).Int64Values() {
			key := group{strings.Clone(record.Column(0).ValueStr(i)), strings.Clone(record.Column(1).ValueStr(i))}
			if _, twice := got[key]; twice {
				return nil, engine.Report{}, fault.New(fault.Internal, "internal error: the group %v came twice", key)
			}
			got[key] = lines
		}
	}
	return got, result.Report(), result.Err()
}
