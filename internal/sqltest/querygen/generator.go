package querygen

import (
	"math/rand/v2"

	"github.com/gqe/gqe/plan"
)

// Case is a seed's tables, and the source of its queries.
type Case struct {
	Tables []*Table
	// TimeZone is the one that the session should have.
	TimeZone string
	seed     uint64
}

// Query is one query, with what a comparison of its answers must know.
type Query struct {
	// MayFail says that it has an expression that fails for some values, and so perhaps only under some plans.
	MayFail bool
	root    *selection
	// parts has the queries within it that could be run alone.
	parts []*selection
}

// Column says how to compare a column of a result.
type Column struct {
	// Sorted says that ORDER BY decides the sequence of its values.
	Sorted bool
	// Tied says that a value may be any of those that are equal to it, as 1 month is to 30 days.
	Tied bool
	// Rough says that its floats may have lost digits in a difference, so that what should be zero is only small.
	Rough bool
}

type generator struct {
	*rand.Rand
	tables []*Table

	// The rest are for one query.

	query *Query
	names int
	ctes  []relation
	// wildness is the chance that a literal is at an edge of its type, and variety that an expression calls any function.
	wildness, variety float64
	// fuel is how many more tables the query may read before it stops growing.
	fuel int
}

// New draws the tables of a seed.
func New(seed uint64) *Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.drawTables()
	return &Case{Tables: g.tables, TimeZone: pick(g, "UTC", "UTC", "UTC", "America/New_York", "Asia/Kolkata"), seed: seed}
}

// Query draws the seed's query of a number, which does not depend on those drawn before.
func (c *Case) Query(number int) *Query {
	g := &generator{Rand: rand.New(rand.NewPCG(c.seed, uint64(number)+1)), tables: c.Tables, query: &Query{}}
	if g.chance(0.25) {
		g.wildness, g.variety = 0.4, 0.85
		g.query.root = g.calculation()
	} else {
		g.wildness, g.variety, g.fuel = 0.1, pick(g, 0, 0.1, 0.3), 1+g.IntN(6)
		g.query.root = g.statement()
	}
	return g.query
}

// SQL is the query's text.
func (q *Query) SQL() string { return q.root.node.String() }

// Columns describes those of the result.
func (q *Query) Columns() (columns []Column) {
	for _, c := range q.root.items {
		if !*c.dropped {
			columns = append(columns, Column{Sorted: c.sorted != nil && !*c.sorted, Tied: c.tied, Rough: c.rough})
		}
	}
	return columns
}

func (g *generator) chance(p float64) bool { return g.Float64() < p }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// name makes an alias that is unique in the query.
func (g *generator) name(prefix string) string {
	g.names++
	return cat(prefix, g.names).String()
}

func isType(t plan.Type) func(expr) bool { return func(e expr) bool { return e.typ == t } }
