package bench

import (
	"context"
	"regexp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

var identifier = regexp.MustCompile(`\w+`)

// LoadTPCH registers generated tables with e, and loads the columns that the queries read. The tables enter as any other
// Source does. Close the Generator after the last query, and before e.
func LoadTPCH(ctx context.Context, e *engine.Engine, o tpch.Options, queries []workload.Query) (_ *tpch.Generator, err error) {
	g, err := tpch.New(ctx, e.Host(), o)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			g.Close()
		}
	}()
	// One core makes the text for the comments while the others load the queries that need none.
	var early, late []workload.Query
	for _, q := range queries {
		if slices.ContainsFunc(identifier.FindAllString(q.SQL, -1), tpch.IsComment) {
			late = append(late, q)
		} else {
			early = append(early, q)
		}
	}
	if late != nil {
		g.StartText()
	}
	for _, name := range tpch.TableNames() {
		if err := e.RegisterSource(name, g.Source(name)); err != nil {
			return nil, err
		}
	}
	if err := Preload(ctx, e, append(early, late...)); err != nil {
		return nil, err
	}
	g.Trim()
	return g, e.TrimRanks(ctx)
}

// Identify tells which TPC-H tables e already has, from the number of orders and the first key among them.
func Identify(ctx context.Context, e *engine.Engine) (tpch.Options, error) {
	result, err := e.Query(ctx, "select count(*), cast(min(o_orderkey) as bigint) from orders")
	if err != nil {
		return tpch.Options{}, err
	}
	defer result.Release()
	if !result.Next() {
		return tpch.Options{}, result.Err()
	}
	number := func(column int) int64 { return result.RecordBatch().Column(column).(*array.Int64).Value(0) }
	if number(0) == 0 {
		return tpch.Options{}, fault.New(fault.Query, "the table orders is empty")
	}
	return tpch.Options{Scale: tpch.ScaleOf(number(0)), Scramble: number(1) == tpch.ScrambleKey(1)}, nil
}
