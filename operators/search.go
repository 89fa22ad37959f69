package operators

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// shortList is the most constants of an IN that a row is compared with one by one. The optimizer makes joins of longer lists,
// except where the IN may not move.
const shortList = 32

// sortedList is the constants of an IN in order, with the last repeated up to a power of two.
type sortedList struct {
	values  []plan.Value
	hasNull bool
}

// sorted has no values unless e is a long list of constants.
func (r *Runner) sorted(e *plan.Expr) sortedList {
	list, known := r.lists[e]
	if known || len(e.Args) <= shortList+1 {
		return list
	}
	for _, item := range e.Args[1:] {
		if item.Kind != plan.ExprLiteral {
			return sortedList{}
		} else if list.hasNull = list.hasNull || item.Value.Null; !item.Value.Null {
			list.values = append(list.values, item.Value)
		}
	}
	slices.SortFunc(list.values, func(a, b plan.Value) int {
		// Negating both puts NaN last, where comparisons have it.
		return cmp.Or(a.Int.Cmp(b.Int), strings.Compare(a.Str, b.Str), cmp.Compare(-b.Float, -a.Float))
	})
	for n := len(list.values); bits.OnesCount(uint(len(list.values))) > 1; {
		list.values = append(list.values, list.values[n-1])
	}
	r.lists[e] = list
	return list
}

// search is x IN list by halving, so that neither a row's time nor a kernel's size grows with the list as its length does.
func (f *flow) search(x datum, t plan.Type, list sortedList) datum {
	c := &memory.Column{Len: int64(len(list.values))}
	f.lookups = append(f.lookups, &memory.Batch{Rows: c.Len, Columns: []*memory.Column{c}})
	if err := upload(f.runner.Device, c, t, list.values); err != nil {
		f.fail(err)
		return f.null(plan.Of(plan.Bool))
	}
	x, at := f.decode(x), f.Int(0)
	for half := c.Len / 2; half > 0; half /= 2 {
		further := f.Arithmetic(pipeline.Add, at, f.Int(half), pipeline.Blame{})
		at = f.Select(f.Compare(pipeline.Le, f.Read(c, further), x.v), further, at)
	}
	found := datum{v: f.Compare(pipeline.Eq, f.Read(c, at), x.v), valid: x.valid}
	if list.hasNull {
		found.valid = f.And(x.valid, found.v)
	}
	return found
}
