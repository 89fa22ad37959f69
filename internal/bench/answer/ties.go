package answer

import (
	"errors"
	"fmt"
	"slices"
)

// Columns counts the columns.
func (t *Table) Columns() int { return len(t.kinds) }

// CompareAmongTies says how got differs from t, for a query whose sort keys are unknown and whose LIMIT may cut through rows
// that tie on them. Only if the rows differ does it call orders, which gives the query's rows twice, well past its LIMIT:
// with ties broken by all the columns rising, and by all falling. A set of ties ends where both have given the same rows.
func (t *Table) CompareAmongTies(got *Table, orders func() (rising, falling *Table, _ error)) error {
	if err := errors.Join(got.conformKinds(t.kinds), got.checkRows(len(t.rows))); err != nil {
		return err
	}
	difference := t.compareRows(got)
	if difference == nil {
		return nil
	}
	rising, falling, err := orders()
	if err != nil {
		return errors.Join(difference, err)
	}
	if len(rising.rows) != len(falling.rows) || len(rising.rows) < len(got.rows) {
		return difference
	}
	for start := 0; start < len(got.rows); {
		end := start + tiedRun(rising.rows[start:], falling.rows[start:])
		ties := slices.Clone(rising.rows[start:end])
		for i := start; i < min(end, len(got.rows)); i++ {
			if !take(&ties, got.rows[i]) {
				return errors.Join(difference, fmt.Errorf("row %d is none of the %d that may stand there", i+1, end-start))
			}
		}
		start = end
	}
	return nil
}

// tiedRun is the least length at which a and b begin with the same rows, or else their whole length.
func tiedRun(a, b [][]cell) int {
	var onlyA, onlyB [][]cell
	for i := range a {
		if !take(&onlyB, a[i]) {
			onlyA = append(onlyA, a[i])
		}
		if !take(&onlyA, b[i]) {
			onlyB = append(onlyB, b[i])
		}
		if len(onlyA) == 0 {
			return i + 1
		}
	}
	return len(a)
}

// take removes a row that matches row, and reports whether there was one.
func take(rows *[][]cell, row []cell) bool {
	i := slices.IndexFunc(*rows, func(other []cell) bool { return slices.EqualFunc(row, other, cell.matches) })
	if i >= 0 {
		*rows = slices.Delete(*rows, i, i+1)
	}
	return i >= 0
}
