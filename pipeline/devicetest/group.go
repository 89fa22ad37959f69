package devicetest

import (
	"math/big"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
)

const sumOverflows = "the sum overflows"

func (g *generator) groupKeys() (keys []pipeline.Value) {
	switch g.IntN(7) {
	case 0:
		return nil
	case 1:
		return []pipeline.Value{anyOf(g.world, g.Row(), g.Read(g.sortedIntegers(anyOf(g.world, ranges...), g.sourceRows), g.Row()))}
	case 2:
		return []pipeline.Value{g.Read(g.sortedIntegers(anyOf(g.world, ranges[7:]...), g.sourceRows), g.Row())}
	case 3, 4:
		return []pipeline.Value{g.expression(functions.Int, g.IntN(2))}
	}
	for range 1 + g.IntN(3) {
		keys = append(keys, g.expression(g.anyClass(), g.IntN(3)))
	}
	return keys
}

// accumulators come in pairs: a Count, and a reduction of the same rows, which means nothing if there are none.
func (g *generator) accumulators() (all []pipeline.Accumulator) {
	for range g.IntN(5) {
		guard := pipeline.True
		if g.oneIn(2) {
			guard = g.expression(functions.Bool, g.IntN(2))
		}
		reduce, class := anyOf(g.world, pipeline.Sum, pipeline.Sum, pipeline.Min, pipeline.Max), g.anyClass()
		var v pipeline.Value
		switch {
		case reduce == pipeline.Sum && class >= functions.Float:
			v = g.Read(g.column(functions.Float, g.sourceRows), g.Row()) // computed values would round
		case reduce == pipeline.Sum && class == functions.Wide && !g.mayFail:
			v = g.Read(g.integersIn(anyOf(g.world, wideRanges[:3]...), g.sourceRows), g.Row())
		default:
			v = g.expression(class, g.IntN(3))
		}
		bounds := wide.Range128
		if g.mayFail && g.oneIn(2) && !inParts(g.Shape()) {
			bounds = anyOf(g.world, wide.Range32, wide.Range64)
		}
		all = append(all, g.Accumulate(pipeline.Count, pipeline.True, guard, wide.Range64, nil),
			g.Accumulate(reduce, v, guard, bounds, fault.New(fault.Query, sumOverflows)))
	}
	return all
}

// combine groups rows that each hold the keys, and then a count and a value for each pair of accumulators.
func combine(p *pipeline.Program, rows [][]value) (groups [][]value, overflows bool) {
	keys := len(p.Group.Keys)
	slices.SortFunc(rows, func(a, b []value) int { return compareRows(a[:keys], b[:keys]) })
	for len(rows) > 0 {
		size := 1
		for size < len(rows) && compareRows(rows[0][:keys], rows[size][:keys]) == 0 {
			size++
		}
		group := slices.Clone(rows[0][:keys])
		for at := keys; at < len(rows[0]); at += 2 {
			var count int64
			var values []value
			for _, row := range rows[:size] {
				if count += row[at].i.Int64(); row[at].isTrue() {
					values = append(values, row[at+1])
				}
			}
			result, fits := reduce(&p.Group.Accumulators[at+1-keys], values)
			group, overflows = append(group, intValue(count), result), overflows || !fits
		}
		groups, rows = append(groups, group), rows[size:]
	}
	return groups, overflows
}

func reduce(a *pipeline.Accumulator, values []value) (result value, fits bool) {
	switch {
	case len(values) == 0:
		return value{}, true
	case a.Reduce == pipeline.Min:
		return slices.MinFunc(values, compare), true
	case a.Reduce == pipeline.Max:
		return slices.MaxFunc(values, compare), true
	}
	total := new(big.Int)
	for _, v := range values {
		total.Add(total, v.i.Big())
		result.f += v.f
	}
	result.i, fits = wide.FromBig(total)
	return result, fits && a.Range.Has(result.i)
}

func testGroup(w *world) {
	g := w.newGenerator()
	keys := g.groupKeys()
	p := g.Group(reservation, keys, g.accumulators())
	g.disturb(p)
	inputs, columns := slices.Clone(p.Group.Keys), columnsOf(p, p.Group.Keys)
	for _, a := range p.Group.Accumulators {
		columns = append(columns, column{a.Class, a.Range, a.Value})
		if a.Reduce == pipeline.Count {
			inputs = append(inputs, a.Guard)
		} else {
			inputs = append(inputs, a.Value)
		}
	}
	reference := w.interpret(p, inputs)
	if len(keys) == 0 { // there is one group even with no rows
		reference.rows = append(reference.rows, make([]value, len(inputs)))
	}
	want, overflows := combine(p, reference.rows)
	if overflows {
		reference.faults[sumOverflows] = true
	}
	rows, batches, ok := g.run(p, columns, reference)
	if !ok {
		return
	}
	got, _ := combine(p, rows)
	if batches > 1 && !inParts(p) || batches <= 1 && len(got) != len(rows) {
		w.t.Errorf("%d groups came as %d rows in %d batches", len(got), len(rows), batches)
	}
	for _, row := range rows {
		for at := len(keys); at < len(row); at += 2 {
			if sum := p.Group.Accumulators[at+1-len(keys)].Reduce == pipeline.Sum; sum && !row[at].isTrue() && compare(row[at+1], value{}) != 0 {
				w.t.Fatalf("the sum of no rows is %v", row[at+1])
			}
		}
	}
	w.sameRows(got, want)
}
