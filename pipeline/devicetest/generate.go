package devicetest

import (
	"fmt"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// generator makes a random program.
type generator struct {
	*world
	*pipeline.Builder
	sourceRows int64
	// sides are the source and each build side joined so far, and made the values that may be used again, by class.
	sides []side
	made  [functions.Str + 1][]pipeline.Value
	// mayFail lets steps fail for some rows. Otherwise their guards exclude just those.
	mayFail bool
	faults  int
	marks   []*memory.Buffer
	shown   []pipeline.Value // the joins' results, which a Collect outputs
	fanOut  int64            // the most rows that one source row has become
}

// side is a table and the current row of it.
type side struct {
	rows int64
	row  pipeline.Value
}

// newGenerator starts a program with its filters, joins and effects.
func (w *world) newGenerator() *generator {
	g := &generator{world: w, sourceRows: anyOf[int64](w, 1, 9, 70, 400, 400, 1500, 1500, 3000), mayFail: w.oneIn(6), fanOut: 1}
	begin, end := int64(0), g.sourceRows
	if w.oneIn(4) {
		begin = w.Int64N(end/3 + 1)
		end -= w.Int64N(end/3 + 2)
	}
	g.Builder = pipeline.NewBuilder(begin, end)
	g.sides = []side{{g.sourceRows, g.Row()}}
	for range w.IntN(5) {
		anyOf(w, g.filter, g.filter, g.join, g.join, g.join, g.failure)()
	}
	return g
}

func (g *generator) filter() {
	cond := g.expression(functions.Bool, 2)
	switch g.IntN(6) {
	case 3, 4:
		for range g.IntN(3) {
			g.Keep(g.columnTest())
		}
		cond = g.columnTest()
	case 0:
		x := g.expression(functions.Int, g.IntN(2))
		ends := wide.Point(g.integerIn(g.Range(x))).Union(wide.Point(g.integerIn(g.Range(x))))
		cond = g.InRange(x, ends)
	case 1, 2:
		cond = g.Or(cond, g.leaf(functions.Bool))
	}
	g.Keep(cond)
}

// columnTest is a filter straight on narrow source columns, for which devices have paths of their own.
func (g *generator) columnTest() pipeline.Value {
	r := anyOf(g.world, ranges[:13]...)
	c := g.integersIn(r, g.sourceRows)
	x, y := g.Read(c, g.Row()), g.Exact(g.integerIn(r.Union(wide.Point(r.Hi.Add(wide.From(2))))))
	switch g.IntN(4) {
	case 0:
		if set := g.keySet(g.sampleKeys(c, g.sourceRows)); set.Exact {
			return g.Contains(set, x)
		}
	case 1:
		codes := g.integersIn(wide.Between(0, g.Int64N(256)), g.sourceRows)
		return g.ReadFlag(g.column(functions.Bool, codes.Range.Size()).Data, g.Read(codes, g.Row()))
	case 2:
		y = g.Read(g.integersIn(r, g.sourceRows), g.Row())
	}
	if g.oneIn(2) {
		x, y = y, x
	}
	return g.Compare(anyOf(g.world, pipeline.Ne, pipeline.Lt, pipeline.Le), x, y)
}

func (g *generator) failure() {
	x := g.expression(functions.Int, 1)
	rare := g.Compare(pipeline.Eq, x, g.Exact(g.integerIn(g.Range(x))))
	g.Fail(rare, g.blame(g.Not(rare)))
}

// blame has a message of its own. safe is true for the rows that would not fail.
func (g *generator) blame(safe pipeline.Value) pipeline.Blame {
	if g.faults++; g.mayFail && g.oneIn(2) {
		safe = anyOf(g.world, pipeline.True, g.leaf(functions.Bool))
	}
	return pipeline.Blame{Guard: safe, Fault: fmt.Sprintf("fault %d.", g.faults)}
}
