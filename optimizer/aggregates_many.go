package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// This file has the groupings that need their rows arranged in many ways, as the medians of a wide table's columns do. In one
// grouping, each sort would carry the columns of all the others, and each DISTINCT would copy them.

// mostArrangements is how many of those one grouping keeps.
const mostArrangements = 4

// arrangementOf lists what g first sorts or divides the rows of a group by. It is empty if g takes them as they come.
func arrangementOf(keys []*plan.Expr, g plan.Agg) (by []*plan.Expr) {
	if !functions.NeedsWindow(g) {
		if g.Distinct {
			return filteredArgs(g)
		}
		return nil
	}
	functions.DecomposeWindow(&plan.Window{Partition: keys}, plan.WindowCall{Agg: g}, func(w *plan.Window, c plan.WindowCall) *plan.Expr {
		if len(by) == 0 {
			by = slices.DeleteFunc(exprsOf(w), func(e *plan.Expr) bool { return slices.ContainsFunc(keys, e.Equal) })
		}
		return plan.Ref(plan.Column{Type: c.Col.Type})
	})
	return by
}

// byArrangement sorts a's calls into sets, each of which one arrangement serves.
func byArrangement(a *plan.Aggregate) (sets [][]plan.Agg) {
	var known [][]*plan.Expr
	var finder plan.Finder
	digest := func(by []*plan.Expr) uint64 { return plan.Agg{Args: by}.Digest() }
	same := func(x, y []*plan.Expr) bool { return slices.EqualFunc(x, y, (*plan.Expr).Equal) }
	for _, g := range a.Aggs {
		by := arrangementOf(a.Keys, g)
		i := plan.Find(&finder, known, by, digest, same)
		if i < 0 {
			i, known, sets = len(known), append(known, by), append(sets, nil)
		}
		sets[i] = append(sets[i], g)
	}
	return sets
}

// hasManyArrangements reports whether each of byArrangement's sets had better be a grouping of its own. As for canSetApart,
// nothing may fail that a condition on the keys could guard.
func (o *optimizer) hasManyArrangements(a *plan.Aggregate) bool {
	return len(a.Aggs) > mostArrangements && len(byArrangement(a)) > mostArrangements && o.canReadTwice(a) &&
		(len(a.Keys) == 0 || !o.planCanFail(a))
}
