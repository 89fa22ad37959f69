package csv

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
)

var totalLabels = []string{"total", "totals", "grand total", "sum", "summe", "gesamt"}

// end gives where the table ends. A row of totals below it would double every sum, but may be meant as data, so the options
// must say which.
func (l *Layout) end(t *blocks.Text, start int64, g *guess) (int64, error) {
	const longest = 64 << 10
	at := max(start, t.Size-longest)
	tail, err := t.Text(at, longest)
	tail = strings.TrimRight(tail, " \r\n"+string(g.Delimiter))
	last := 1 + strings.LastIndexAny(tail, "\r\n")
	switch footer := l.Options.Footer; {
	case err != nil || footer != nil && !*footer:
		return t.Size, err
	case footer != nil:
		return at + int64(last), nil
	}
	rows := l.try(g.dialect, tail[last:], true).rows
	if last == 0 || len(rows) == 0 || len(g.rows) < g.title+2 {
		return t.Size, nil
	}
	row, above := rows[0], g.rows[g.title+1]
	if slices.Contains(totalLabels, strings.ToLower(strings.TrimSuffix(row.values[0], ":"))) && (above.typed[0] || row.filled < above.filled) {
		return 0, blocks.Place(t.File, at, blocks.Flawed(last,
			"looks like a row of totals; give read_csv the option footer = true to leave it out, or footer = false to keep it"))
	}
	return t.Size, nil
}
