package answer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Clone copies t.
func (t *Table) Clone() *Table {
	out := &Table{names: slices.Clone(t.names), kinds: slices.Clone(t.kinds)}
	for _, row := range t.rows {
		out.rows = append(out.rows, slices.Clone(row))
	}
	return out
}

// CompareValues is Compare for a result whose types another system chose: it may have a decimal where t has a float, and
// then must be right to its last digit. It reorders the ties of both, and renames got's columns.
func (t *Table) CompareValues(got *Table, sortedBy []string) error {
	if len(got.names) != len(t.names) {
		return fmt.Errorf("got %d columns, want %d", len(got.names), len(t.names))
	}
	got.names = t.names
	for _, table := range []*Table{t, got} {
		if err := table.SettleTies(sortedBy); err != nil {
			return err
		}
	}
	for i, row := range t.rows[:min(len(t.rows), len(got.rows))] {
		for column, want := range row {
			if err := got.check(i, column, want); err != nil && !got.rows[i][column].rounds(want) {
				return err
			}
		}
	}
	return got.checkRows(len(t.rows))
}

// rounds reports whether c is a decimal that is the float d to its number of places.
func (c cell) rounds(d cell) bool {
	_, fraction, isDecimal := strings.Cut(c.text, ".")
	v, err := strconv.ParseFloat(c.text, 64)
	return isDecimal && d.isFloat && err == nil && math.Abs(v-d.float) <= math.Pow10(-len(fraction))/2+math.Abs(v)*tolerance
}
