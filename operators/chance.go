package operators

import (
	"math/rand/v2"
	"slices"

	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// random lowers OpRandom. Each flow draws its own seeds, so no two batches or ranks repeat each other.
func (f *flow) random(e *plan.Expr) datum {
	call := e.Args[0].Value.Int.Int64()
	if _, drawn := f.seeds[call]; !drawn {
		if f.seeds == nil {
			f.seeds = map[int64]int64{}
		}
		f.seeds[call] = int64(rand.Uint64())
	}
	d := datum{valid: pipeline.True}
	f.Strictly(func() { d.v = f.Random(f.seeds[call]) })
	return d
}

func isRandom(e *plan.Expr) bool { return e.Is(plan.OpRandom) || slices.ContainsFunc(e.Args, isRandom) }

// givesRandom reports whether n itself would give other rows if it ran again.
func givesRandom(n plan.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(e **plan.Expr) bool { return *e != nil && isRandom(*e) })
}
