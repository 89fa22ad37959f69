package optimizer

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// Options adjusts Optimize.
type Options struct {
	// Evaluate folds constants. If it is nil they are left to run time.
	Evaluate plan.Evaluator
	// RequiredOnly skips the passes that only make a plan faster.
	RequiredOnly bool
	// Verify checks the plan before the first pass and after each.
	Verify bool
}

type pass struct {
	name     string
	run      func(*optimizer)
	required bool // the executor cannot run the plan without it
}

var passes = []pass{
	{name: "decompose-windows", run: decomposeWindows, required: true},
	{name: "prune", run: prune, required: true},
	{name: "simplify", run: simplify},
	{name: "decompose-aggregates", run: decomposeAggregates, required: true},
	{name: "unnest", run: unnest, required: true},
	{name: "inline-ctes", run: inlineCTEs},
	{name: "simplify", run: simplify},
	{name: "push-filters", run: pushFilters},
	{name: "inline-products", run: inlineProducts},
	{name: "join-long-lists", run: joinLongLists},
	{name: "prune", run: prune},
	{name: "merge-windows", run: mergeWindows},
	{name: "group-early", run: groupEarly},
	{name: "order-joins", run: orderJoins},
	{name: "drop-groupings", run: dropGroupings},
	{name: "hoist-from-recursions", run: hoistFromRecursions},
	{name: "extract-keys", run: extractKeys, required: true},
	{name: "bound-joins", run: boundJoins},
	{name: "prune", run: prune, required: true},
	{name: "narrow-ctes", run: narrowCTEs},
	{name: "send-key-filters", run: sendKeyFilters},
	{name: "top-n", run: topN, required: true},
	{name: "cut", run: cut, required: true},
}

// optimizer is the state of one query's planning.
type optimizer struct {
	Options
	ctx    context.Context
	query  *plan.Query
	staged *plan.Staged // set by the last pass
	err    error        // the first failure; the pass that meets it finishes with what it has
	copied int          // how many nodes have been cloned
	flat   bool         // there are no subqueries to look for

	definitions map[plan.ColumnID]definition
	ranges      map[plan.ColumnID]wide.Range
	estimates   map[plan.Node]*estimate
	keys        map[joinForm][]plan.JoinKey
	finders     map[any]*plan.Finder
	passing     map[joinKey]float64 // the share of rows that each key filter is expected to keep
}

// Optimize plans q, which must not be used afterwards.
func Optimize(ctx context.Context, q *plan.Query, opts Options) (_ *plan.Staged, err error) {
	defer fault.Recover(&err)
	o := &optimizer{
		Options: opts, ctx: ctx, query: q,
		definitions: map[plan.ColumnID]definition{}, ranges: map[plan.ColumnID]wide.Range{},
		estimates: map[plan.Node]*estimate{}, passing: map[joinKey]float64{}, keys: map[joinForm][]plan.JoinKey{},
	}
	result := typesOf(q.Root.Columns())
	if err := o.verify("binding", result); err != nil {
		return nil, err
	}
	for _, p := range passes {
		if o.RequiredOnly && !p.required {
			continue
		}
		clear(o.estimates)
		o.finders = map[any]*plan.Finder{}
		o.findDefinitions()
		p.run(o)
		o.fail(ctx.Err())
		if o.err != nil {
			return nil, o.err
		}
		if err := o.verify("pass "+p.name, result); err != nil {
			return nil, err
		}
	}
	return o.staged, nil
}

func (o *optimizer) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// stats describes a scanned column. Asking may load the column, so it is done only when the answer is needed.
func (o *optimizer) stats(s *plan.Scan, i int) plan.Stats {
	if o.err == nil {
		stats, err := s.Table.Stats(o.ctx, s.Fields[i])
		if err == nil {
			return stats
		}
		o.fail(fault.Place(err, s.Pos))
	}
	return plan.Stats{Range: s.Cols[i].Type.Range()}
}
