package csv

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
)

// placeholders stand for a missing value, or for no unit.
var placeholders = []string{"", "-", "--", "?", "na", "n/a", "#n/a", "null", "none", `\n`}

// hasUnits reports whether the row below the header gives the columns' units, which would make text of every number beneath.
func (l *Layout) hasUnits(g *guess) (bool, error) {
	o, rows := &l.Options, g.rows[g.title+1:]
	if o.UnitsRow != nil || len(rows) < 2 || g.width() < 2 || rows[0].types > 0 || o.AllText {
		return o.UnitsRow != nil && *o.UnitsRow && len(rows) > 0, nil
	}
	labels, known := 0, 0
	for i, v := range rows[0].values {
		if slices.Contains(placeholders, strings.ToLower(v)) || slices.Contains(o.Nulls, v) {
			continue
		}
		if typed, text := tally(rows[1:], i); typed == 0 || text > 0 {
			return false, nil
		}
		bare := strings.Trim(v, "[]()")
		labels, known = labels+1, known+count(cell.IsUnit(bare) || len(bare) == len(v)-2)
	}
	if known < labels && labels > 1 && !o.IgnoreErrors {
		return false, blocks.Flawed(rows[0].from,
			"looks like a row of units; give read_csv the option units_row = true to leave it out, or units_row = false to keep it")
	}
	return known > 0 && known == labels, nil
}

// tally counts the values of a column that are more than text, and the others that are not empty.
func tally(rows []sampleRow, column int) (typed, text int) {
	for _, row := range rows {
		if column < len(row.values) && row.values[column] != "" {
			typed, text = typed+count(row.typed[column]), text+count(!row.typed[column])
		}
	}
	return typed, text
}
