package substrait

import (
	"fmt"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/internal/message"
)

// Specification is the newest version of Substrait whose fields are all known.
var Specification = fmt.Sprintf("0.%d.0", message.Specification)

// MaxDepth is how deeply relations and expressions, counted together, may nest.
const MaxDepth = 1000

// descend starts on a relation or an expression, at the given field. Every cycle in the reader passes through
// `defer r.ascend(r.descend(...))`.
func (r *reader) descend(field string, index int) int {
	mark := r.pushAt(field, index)
	r.depth++
	r.reach(r.depth)
	if err := r.ctx.Err(); err != nil {
		panic(failure{err})
	}
	return mark
}

func (r *reader) ascend(mark int) {
	r.depth--
	r.pop(mark)
}

func (r *reader) reach(depth int) {
	if r.deepest = max(r.deepest, depth); depth > MaxDepth {
		r.fail("relations and expressions nest more than %d deep", MaxDepth)
	}
}

// spend counts nodes toward the plan's size. Some functions read an argument twice, so a short plan can mean a huge one.
func (r *reader) spend(nodes int) {
	if r.room -= nodes; r.room < 0 {
		r.fail("the plan is too large once each repeated part is written out; compute such parts in a project")
	}
}

func (r *reader) sizeOf(e *plan.Expr) int {
	size, known := r.sizes[e]
	if known {
		return size
	}
	for _, arg := range e.Args {
		size += r.sizeOf(arg)
	}
	if size++; size > 1 {
		r.sizes[e] = size
	}
	return size
}
