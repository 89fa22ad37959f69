package querygen

import (
	"regexp"
	"slices"
)

// Shrink makes a query smaller, and then its tables, for as long as it fails. It gives the tables that are still read.
// Not every change leaves a valid query, so fails must tell the fault from an error of another kind.
func (q *Query) Shrink(tables []*Table, fails func([]*Table) bool) []*Table {
	for range 2 {
		for q.shrinkText(func() bool { return fails(tables) }) {
		}
		tables = q.shrinkTables(tables, fails)
	}
	return tables
}

func (q *Query) shrinkText(fails func() bool) (shrunk bool) {
	// try keeps a change if it makes the text shorter and the query still fails.
	try := func(change, undo func()) bool {
		before := len(q.SQL())
		if change(); len(q.SQL()) < before && fails() {
			shrunk = true
			return true
		}
		undo()
		return false
	}
	for _, part := range q.parts {
		whole := q.root
		try(func() { q.root = part }, func() { q.root = whole })
	}
	var visit func(n *node)
	visit = func(n *node) {
		if n.dropped != nil && try(func() { *n.dropped = true }, func() { *n.dropped = false }) {
			return
		}
		for _, other := range n.standIns() {
			if before := n.instead; try(func() { n.instead = other }, func() { n.instead = before }) {
				break
			}
		}
		for _, kid := range n.shown() {
			visit(kid)
		}
	}
	visit(q.root.node)
	return shrunk
}

// standIns lists what may take a node's place.
func (n *node) standIns() (others []*node) {
	for _, text := range n.plain {
		others = append(others, cat(text))
	}
	if n.class == "" {
		return others
	}
	for _, inner := range n.within() {
		if inner.class == n.class {
			others = append(others, inner)
		}
	}
	return others
}

func (q *Query) shrinkTables(all []*Table, fails func([]*Table) bool) (tables []*Table) {
	text := q.SQL()
	mentions := func(pattern string) bool { return regexp.MustCompile(pattern + `\b`).MatchString(text) }
	for _, t := range all {
		if mentions(`\b` + t.Name) {
			tables = append(tables, t)
		}
	}
	try := func(i int, smaller *Table) bool {
		others := slices.Clone(tables)
		if others[i] = smaller; !fails(others) {
			return false
		}
		tables = others
		return true
	}
	for i := range tables {
		try(i, tables[i].keeping(func(c storedColumn) bool { return c.name == "id" || mentions(`\.`+c.name) }))
		for step := tables[i].Rows(); step > 0; step /= 2 {
			// A fault that needs many rows is not worth a trial for each.
			for at := 0; at < tables[i].Rows() && tables[i].Rows() <= 40*step; {
				smaller := *tables[i]
				smaller.rows = slices.Delete(slices.Clone(smaller.rows), at, min(at+step, len(smaller.rows)))
				if !try(i, &smaller) {
					at += step
				}
			}
		}
	}
	return tables
}

// keeping is the table with only some of its columns.
func (t *Table) keeping(keep func(storedColumn) bool) *Table {
	kept := &Table{Name: t.Name, rows: make([][]string, len(t.rows))}
	for i, c := range t.columns {
		if keep(c) {
			kept.columns = append(kept.columns, c)
			for j, row := range t.rows {
				kept.rows[j] = append(kept.rows[j], row[i])
			}
		}
	}
	return kept
}
