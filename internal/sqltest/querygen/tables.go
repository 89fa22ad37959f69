package querygen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/plan"
)

// Table is a stored table. Its first column, id, is unique and never NULL.
type Table struct {
	Name    string
	columns []storedColumn
	// rows has the text of each value in quotes, or null.
	rows [][]string
}

type storedColumn struct {
	name string
	typ  plan.Type
	// bound is as an expression's.
	bound float64
	pool  []string
}

// Rows is how many the table has.
func (t *Table) Rows() int { return len(t.rows) }

// SQL is a query that gives the table's rows.
func (t *Table) SQL() string {
	var casts, names, rows []string
	for _, c := range t.columns {
		casts, names = append(casts, fmt.Sprintf("%s::%s as %[1]s", c.name, c.typ)), append(names, c.name)
	}
	for _, row := range t.rows {
		rows = append(rows, "("+strings.Join(row, ", ")+")")
	}
	filter := ""
	if rows == nil {
		rows, filter = []string{"(null" + strings.Repeat(", null", len(names)-1) + ")"}, " where false"
	}
	return fmt.Sprintf("select %s\nfrom (values %s) t(%s)%s", strings.Join(casts, ", "), strings.Join(rows, ", "), strings.Join(names, ", "), filter)
}

// Reversed is the table with its rows in the opposite order, which must change no query's answer.
func (t *Table) Reversed() *Table {
	r := *t
	r.rows = slices.Clone(t.rows)
	slices.Reverse(r.rows)
	return &r
}

// drawTables always makes the first one small, so that any join can afford a table.
func (g *generator) drawTables() {
	largest := pick(g, 40, 40, 40, 150, 150, 300, 2500)
	// Tables share most of their types, so that there is something to join on.
	shared := []plan.Type{integer, varchar, g.anyType(), g.anyType(), pick(g, plainTypes...)}
	for i, rows := range []int{2 + g.IntN(5), pick(g, 0, 1, 3, 5, 9, 12), 8 + g.IntN(25), largest/2 + g.IntN(largest/2)} {
		t := &Table{Name: fmt.Sprint("t", i), rows: make([][]string, rows)}
		g.drawIDs(t)
		for _, typ := range slices.Concat(shared, []plan.Type{integer, g.anyType(), pick(g, plainTypes...), pick(g, nestedTypes...)}) {
			g.drawColumn(t, typ)
		}
		g.tables = append(g.tables, t)
	}
}

// drawIDs makes keys that are dense or sparse, and sorted or not: a join has an index for each.
func (g *generator) drawIDs(t *Table) {
	first, step, order := pick(g, 0, 0, 1, -3), pick(g, 1, 1, 1, 2, 37), g.Perm(len(t.rows))
	if g.chance(0.6) {
		slices.Sort(order)
	}
	for i, n := range order {
		t.rows[i] = []string{strconv.Itoa(first + n*step)}
	}
	t.columns = []storedColumn{{name: "id", typ: integer, bound: float64(4 + len(t.rows)*step)}}
}

func (g *generator) drawColumn(t *Table, typ plan.Type) {
	c := storedColumn{name: string(rune('a' + len(t.columns) - 1)), typ: typ}
	wild := len(t.columns) > 1 && g.chance(0.4)
	if !wild && typ.IsNumber() {
		c.bound = tameBound
	}
	// The same column of the table before has values in common with this one, if they suit.
	var shared []string
	if len(g.tables) > 0 {
		if other := g.tables[len(g.tables)-1].columns[len(t.columns)]; other.typ == typ && (wild || other.bound > 0 || !typ.IsNumber()) {
			shared = other.pool
		}
	}
	pool := make([]string, pick(g, 1, 3, 6, 12, 12, 40, len(t.rows)+1))
	for i := range pool {
		pool[i] = g.value(typ, wild)
		if i < len(shared) && g.chance(0.7) {
			pool[i] = shared[i]
			continue
		}
		// Strings with many values are held without a dictionary.
		if typ == varchar && len(pool) > 12 && g.chance(0.7) {
			pool[i] += strconv.Itoa(i)
		}
	}
	sorted, skew, nulls := g.chance(0.2), pick(g, 1.0, 1, 4), pick(g, 0, 0, 0, 0, 0, 0.1, 0.1, 0.1, 0.2, 0.2, 0.5, 0.9)
	if sorted {
		slices.SortFunc(pool, func(a, b string) int { return 2*(len(a)-len(b)) + strings.Compare(a, b) })
	}
	for i := range t.rows {
		place := int(math.Pow(g.Float64(), skew) * float64(len(pool)))
		if sorted {
			place = i * len(pool) / len(t.rows)
		}
		cell := quote(pool[place])
		if g.chance(nulls) {
			cell = "null"
		}
		t.rows[i] = append(t.rows[i], cell)
	}
	c.pool = pool
	t.columns = append(t.columns, c)
}
