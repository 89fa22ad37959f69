package forecast

import (
	"math"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/operators"
	"github.com/gqe/gqe/plan"
)

// Budget is one tier as a query finds it.
type Budget struct {
	Limit int64
	// Held is in use and will stay so. Idle is in use, but would be given up, as cached columns are.
	Held, Idle int64
}

// BudgetOf is a pool as it is now.
func BudgetOf(pool *memory.Pool) Budget {
	held := pool.Limit() - pool.Room()
	return Budget{Limit: pool.Limit(), Held: held, Idle: max(pool.InUse()-held, 0)}
}

// Budgets is where a query runs. A Device with no Limit means that it runs on the host.
type Budgets struct {
	Device, Host Budget
	// Ranked says that other ranks share the query.
	Ranked bool
}

// Top is the tier that the query computes in.
func (b Budgets) Top() memory.Tier {
	if b.Device.Limit > 0 {
		return memory.Device
	}
	return memory.Host
}

func (b *Budgets) top() *Budget {
	if b.Top() == memory.Device {
		return &b.Device
	}
	return &b.Host
}

// Forecast is bytes by memory.Tier.
type Forecast struct {
	// Peak is the most in use at once, and Spilled all that comes down to the tier.
	Peak, Spilled [3]int64

	starved bool // what cannot be spilled does not fit
}

// Model is what is known of a plan whatever the budgets.
type Model struct {
	stages  []*plan.Stage
	needs   []operators.Need
	joins   map[int]*plan.Join
	sources map[*plan.Scan]*source
}

// New studies a plan.
func New(s *plan.Staged) *Model {
	m := &Model{s.Stages, operators.Needs(s.Stages), map[int]*plan.Join{}, map[*plan.Scan]*source{}}
	for _, stage := range s.Stages {
		plan.Walk(stage.Root, func(n plan.Node) {
			switch n := n.(type) {
			case *plan.Join:
				m.joins[n.ID] = n
			case *plan.Scan:
				m.sources[n] = sourceOf(n)
			}
		})
	}
	return m
}

// Under predicts a run within these budgets.
func (m *Model) Under(b Budgets) Forecast {
	r := &rehearsal{
		Model: m, tiers: newTiers(b), columns: map[plan.ColumnID]column{},
		outputs: make([]*pile, len(m.stages)), builds: map[*plan.Join]*build{}, ranked: b.Ranked,
	}
	for _, s := range m.stages {
		r.run(s)
	}
	return r.forecast()
}

// LeastBudget is the smallest limit for the top tier, to within a few percent, under which nothing is predicted to spill.
func (m *Model) LeastBudget(b Budgets) int64 {
	low, high := 20.0, 60.0 // powers of two; below the first, a decoder's own buffers matter
	for high-low > 0.03 {
		middle := (low + high) / 2
		b.top().Limit = int64(math.Exp2(middle))
		if f := m.Under(b); f.starved || f.Spilled != [3]int64{} {
			low = middle
		} else {
			high = middle
		}
	}
	return int64(math.Exp2(high))
}

// whole keeps sums of a few estimates, however wild, from overflowing.
func whole(x float64) int64 { return int64(min(x, 1<<50)) }
