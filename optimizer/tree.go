package optimizer

import (
	"slices"

	"github.com/gqe/gqe/plan"
)

// ctes lists the CTEs that the query reads, each after those that it reads itself.
func (o *optimizer) ctes() []*plan.CTE { return o.ctesUnder(o.query.Root) }

func (o *optimizer) ctesUnder(root plan.Node) []*plan.CTE {
	var found []*plan.CTE
	seen := map[*plan.CTE]bool{}
	var visit func(plan.Node)
	visit = func(n plan.Node) {
		if ref, ok := n.(*plan.CTERef); ok && !seen[ref.CTE] {
			seen[ref.CTE] = true
			o.walkDeep(ref.CTE.Root, visit)
			found = append(found, ref.CTE)
		}
	}
	o.walkDeep(root, visit)
	return found
}

// roots points at the root of each CTE, and last at the query's.
func (o *optimizer) roots() []*plan.Node {
	var out []*plan.Node
	for _, c := range o.ctes() {
		out = append(out, &c.Root)
	}
	return append(out, &o.query.Root)
}

// rewriteRoots replaces every root. f may add or reorder columns.
func (o *optimizer) rewriteRoots(f func(plan.Node) plan.Node) {
	for _, root := range o.roots() {
		keepingColumns(root, f)
	}
}

// rewriteInputs replaces n's inputs. f may add or reorder columns, which is undone where position matters.
func rewriteInputs(n plan.Node, f func(plan.Node) plan.Node) plan.Node {
	byPosition := is[*plan.UnionAll](n) || is[*plan.Recursive](n)
	for _, in := range n.Inputs() {
		if byPosition {
			keepingColumns(in, f)
		} else {
			*in = f(*in)
		}
	}
	return n
}

func is[T plan.Node](n plan.Node) bool {
	_, ok := n.(T)
	return ok
}

func keepingColumns(n *plan.Node, f func(plan.Node) plan.Node) {
	cols := slices.Clone((*n).Columns())
	*n = restrict(f(*n), cols)
}

// rewriteNodes maps every node from the leaves up, those in subqueries too. f must keep a node's columns.
func (o *optimizer) rewriteNodes(f func(plan.Node) plan.Node) { o.rewriteRoots(o.rewriter(f)) }

// rewriter applies f to every node of a plan, as rewriteNodes does.
func (o *optimizer) rewriter(f func(plan.Node) plan.Node) func(plan.Node) plan.Node {
	seen := map[*plan.Subquery]bool{}
	var rewrite func(plan.Node) plan.Node
	rewrite = func(n plan.Node) plan.Node {
		for _, in := range n.Inputs() {
			*in = rewrite(*in)
		}
		for _, s := range o.subqueriesOf(n) {
			if !seen[s] {
				seen[s] = true
				s.Root = rewrite(s.Root)
			}
		}
		return f(n)
	}
	return rewrite
}

// walkDeep visits n, its descendants, and the plans of their subqueries.
func (o *optimizer) walkDeep(n plan.Node, visit func(plan.Node)) {
	plan.Walk(n, func(n plan.Node) {
		visit(n)
		for _, s := range o.subqueriesOf(n) {
			o.walkDeep(s.Root, visit)
		}
	})
}

func (o *optimizer) subqueriesOf(n plan.Node) []*plan.Subquery {
	if o.flat {
		return nil
	}
	var found []*plan.Subquery
	for _, e := range n.Exprs() {
		(*e).Walk(func(e *plan.Expr) bool {
			if e.Kind == plan.ExprSubquery && !slices.Contains(found, e.Subquery) {
				found = append(found, e.Subquery)
			}
			return true
		})
	}
	return found
}

// restrict makes n give exactly cols, all of which it has.
func restrict(n plan.Node, cols []plan.Column) plan.Node {
	if slices.EqualFunc(n.Columns(), cols, func(a, b plan.Column) bool { return a.ID == b.ID }) {
		return n
	}
	return &plan.Project{Input: n, Cols: slices.Clone(cols), Values: refs(cols)}
}

// filtered is n under a Filter, if there are any conditions.
func filtered(n plan.Node, conds []*plan.Expr) plan.Node {
	if len(conds) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Cond: plan.And(conds...)}
}

// extend is a Project that passes on all of n's columns, ready for more.
func extend(n plan.Node) *plan.Project {
	return &plan.Project{Input: n, Cols: slices.Clone(n.Columns()), Values: refs(n.Columns())}
}

// passOn adds those of its input's columns that p lacks.
func passOn(p *plan.Project, cols ...plan.Column) {
	for _, c := range cols {
		if !has(p.Cols, c.ID) {
			p.Cols, p.Values = append(p.Cols, c), append(p.Values, plan.Ref(c))
		}
	}
}

// compute adds e to p as a new column.
func (o *optimizer) compute(p *plan.Project, e *plan.Expr) plan.Column {
	c := o.columnFor(e)
	p.Cols, p.Values = append(p.Cols, c), append(p.Values, e)
	return c
}

// groupBy adds e to a's keys, unless it is there, and gives the key's column.
func (o *optimizer) groupBy(a *plan.Aggregate, e *plan.Expr) plan.Column {
	if i := plan.Find(o.finder(&a.Keys), a.Keys, e, (*plan.Expr).Digest, (*plan.Expr).Equal); i >= 0 {
		return a.KeyCols[i]
	}
	c := o.columnFor(e)
	a.KeyCols, a.Keys = append(a.KeyCols, c), append(a.Keys, e)
	return c
}

// aggregate adds a call to a, unless it is there, and refers to its result.
func (o *optimizer) aggregate(a *plan.Aggregate, fn string, t plan.Type, args ...*plan.Expr) *plan.Expr {
	g := plan.Agg{Col: plan.Column{Type: t}, Func: fn, Args: slices.Clone(args)}
	if i := plan.Find(o.finder(&a.Aggs), a.Aggs, g, plan.Agg.Digest, plan.Agg.Computes); i >= 0 {
		return plan.Ref(a.Aggs[i].Col)
	}
	g.Col = o.query.NewColumn(fn, t)
	a.Aggs = append(a.Aggs, g)
	return plan.Ref(g.Col)
}

// finder is this pass's for the list at an address.
func (o *optimizer) finder(list any) *plan.Finder {
	if o.finders[list] == nil {
		o.finders[list] = new(plan.Finder)
	}
	return o.finders[list]
}

// keepsUnmatched reports whether a join of kind k outputs the rows of each side that have no match.
func keepsUnmatched(k plan.JoinKind) (left, right bool) {
	return k == plan.LeftJoin || k == plan.FullJoin || k == plan.AntiJoin || k == plan.MarkJoin,
		k == plan.RightJoin || k == plan.FullJoin || k == plan.RightAntiJoin
}

// padsWithNulls reports whether a join of kind k may output NULLs in place of each side's row.
func padsWithNulls(k plan.JoinKind) (left, right bool) {
	return k == plan.RightJoin || k == plan.FullJoin, k == plan.LeftJoin || k == plan.FullJoin
}

// mirrored gives the kind that means the same with the sides exchanged. A MarkJoin has none.
var mirrored = map[plan.JoinKind]plan.JoinKind{
	plan.InnerJoin: plan.InnerJoin, plan.FullJoin: plan.FullJoin,
	plan.LeftJoin: plan.RightJoin, plan.RightJoin: plan.LeftJoin,
	plan.SemiJoin: plan.RightSemiJoin, plan.RightSemiJoin: plan.SemiJoin,
	plan.AntiJoin: plan.RightAntiJoin, plan.RightAntiJoin: plan.AntiJoin,
}

// flip exchanges the sides of a join that has no Keys yet.
func flip(j *plan.Join) { j.Kind, j.Left, j.Right = mirrored[j.Kind], j.Right, j.Left }

// followsRight reports whether a join of kind k is the mirror of a left, semi or anti join.
func followsRight(k plan.JoinKind) bool {
	return k == plan.RightJoin || k == plan.RightSemiJoin || k == plan.RightAntiJoin
}
