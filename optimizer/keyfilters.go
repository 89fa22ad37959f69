package optimizer

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/plan"
)

// A key filter repays its tests if it keeps at most one share of the rows that reach it, and drops at least the other of the table.
const (
	mostPassing  = 0.4
	leastDropped = 0.002
)

// sendKeyFilters lets the scans under a join's probe side drop the rows that its build side has no key for.
// It works from the top down, since a filter that thins a build side makes that side's own filters more selective.
func sendKeyFilters(o *optimizer) {
	lastID := 0
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok {
			for _, in := range n.Inputs() {
				visit(*in)
			}
			return
		}
		visit(j.Right)
		if keepsLeft, _ := keepsUnmatched(j.Kind); !keepsLeft {
			for i := range j.Keys {
				if o.sendKey(j, joinKey{lastID + 1, i}) {
					j.ID = lastID + 1
				}
			}
			lastID = max(lastID, j.ID)
		}
		visit(j.Left)
	}
	for _, root := range o.roots() {
		visit(*root)
	}
}

// sendKey adds filters for one of j's keys where they pay, and reports whether there were any.
func (o *optimizer) sendKey(j *plan.Join, id joinKey) bool {
	key := j.Keys[id.key]
	if key.NullsEqual || !isColumn(key.Left) {
		return false
	}
	build := o.estimate(j.Right)
	left, right := o.estimate(j.Left).spreadOf(key.Left), build.spreadOf(key.Right)
	share := keyShare(left.referringTo(right), right.referringTo(left))
	if share > mostPassing {
		return false
	}
	worth := func(s *plan.Scan) bool {
		return o.estimate(s).rows*(1-share) > max(build.rows, leastDropped*float64(s.Table.Rows()))
	}
	targets := tracer{o, worth, []plan.Node{j}}.scans(j.Left, key.Left.Column)
	if len(targets) == 0 {
		return false
	}
	o.passing[id] = share
	for _, t := range targets {
		t.scan.KeyFilters = append(slices.Clip(t.scan.KeyFilters), plan.KeyFilter{Join: id.join, Key: id.key, Column: t.column})
		slices.SortStableFunc(t.scan.KeyFilters, func(a, b plan.KeyFilter) int {
			return cmp.Compare(o.passing[joinKey{a.Join, a.Key}], o.passing[joinKey{b.Join, b.Key}])
		})
	}
	clear(o.estimates)
	return true
}

// keyShare is the share of a probe side's values that the build side has.
func keyShare(probe, build spread) float64 {
	return ratio(build.distinct, max(probe.facing(build).domain, build.facing(probe).domain))
}

type scanColumn struct {
	scan   *plan.Scan
	column plan.ColumnID
}

// tracer finds the scanned columns from which a value may be dropped, if a node's rows with that value are unwanted.
type tracer struct {
	*optimizer
	worth func(*plan.Scan) bool // scans for which it is false are left out
	above []plan.Node           // the nodes that an unwanted row passes before it is dropped
}

func (t tracer) scans(node plan.Node, column plan.ColumnID) (found []scanColumn) {
	t.above = append(slices.Clip(t.above), node)
	through := func(input plan.Node, cols []plan.Column, values []*plan.Expr) []scanColumn {
		if i := indexOf(cols, column); i >= 0 && isColumn(values[i]) {
			return t.scans(input, values[i].Column)
		}
		return nil
	}
	switch n := node.(type) {
	case *plan.Scan:
		if t.worth(n) {
			return []scanColumn{{n, column}}
		}
	case *plan.Filter, *plan.Sort:
		// A sort that keeps only its top rows is under a Limit, which is never entered.
		return t.scans(*n.Inputs()[0], column)
	case *plan.Repeat:
		if column != n.Copy.ID {
			return t.scans(n.Input, column)
		}
	case *plan.Window:
		if has(partitionColumns(n), column) {
			return t.scans(n.Input, column)
		}
	case *plan.Project:
		return through(n.Input, n.Cols, n.Values)
	case *plan.Aggregate:
		return through(n.Input, n.KeyCols, n.Keys)
	case *plan.UnionAll:
		for _, arm := range n.Arms {
			found = append(found, through(arm, n.Cols, refs(arm.Columns()))...)
		}
	case *plan.Join:
		return t.scansOfJoin(n, column)
	}
	return found
}

func (t tracer) scansOfJoin(j *plan.Join, column plan.ColumnID) (found []scanColumn) {
	var left, right plan.ColumnID
	switch padsLeft, padsRight := padsWithNulls(j.Kind); {
	case !padsLeft && has(j.Left.Columns(), column):
		left = column
	case !padsRight && has(j.Right.Columns(), column):
		right = column
	default:
		return nil
	}
	// Rows of the other side with the same value can only match unwanted rows. Those lose their matches, though, and if
	// the join keeps them they may reach an expression that it guarded.
	keys, _ := splitKeys(j)
	keepsLeft, keepsRight := keepsUnmatched(j.Kind)
	i := slices.IndexFunc(keys, func(k plan.JoinKey) bool {
		return isColumn(k.Left) && isColumn(k.Right) && (k.Left.Column == column || k.Right.Column == column)
	})
	relayed := false
	if i >= 0 && (!keepsLeft && !keepsRight || !slices.ContainsFunc(t.above, t.nodeCanFail)) {
		left, right, relayed = keys[i].Left.Column, keys[i].Right.Column, !keepsLeft && !keys[i].NullsEqual
	}
	if right != 0 {
		found = t.scans(j.Right, right)
	}
	// If the build side is filtered, this join's own filter will pass the effect on to its probe side.
	if left != 0 && (!relayed || len(found) == 0) {
		found = append(found, t.scans(j.Left, left)...)
	}
	return found
}
