package operators

import (
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// unlessInfinite lowers functions.UnlessInfinite. Moments whose ranges are finite cost no step.
func (f *flow) unlessInfinite(e *plan.Expr, guard pipeline.Value) datum {
	for _, moment := range e.Args[2:] {
		last := moment.Type.Infinity() - 1
		if !f.Range(f.eval(moment, guard).v).Within(wide.Between(-last, last)) {
			return f.expand(e, guard)
		}
	}
	return f.eval(e.Args[0], guard)
}
