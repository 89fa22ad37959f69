package output

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/rivo/uniseg"
)

const (
	measuredRows  = 1000    // the rows held back to find the columns' widths
	measuredBytes = 4 << 20 // unless fewer take this much
	paddedWidth   = 200     // a wider value does not widen its column, or one huge string would pad every row
	// An abridged table shows this many rows at each end, and this much of each value.
	edgeRows, abridgedWidth = 20, 80
)

// table aligns values in columns for people to read.
type table struct {
	w       *bufio.Writer
	abridge bool
	header  []string // until it is written
	right   []bool
	widths  []int
	held    [][]string
	rows    int64
	bytes   int // of the rows held back
}

func newTable(w *bufio.Writer, schema *arrow.Schema, abridge bool) *table {
	t := &table{w: w, abridge: abridge, widths: make([]int, schema.NumFields())}
	for _, field := range schema.Fields() {
		t.header = append(t.header, t.cell(field.Name))
		t.right = append(t.right, isNumber(field.Type))
	}
	return t
}

func (t *table) write(record arrow.RecordBatch) error {
	columns, n := Spellers(record), int(record.NumRows())
	var value []byte
	for row := range n {
		if t.rows++; t.abridge && t.rows > edgeRows && row < n-edgeRows {
			continue
		}
		cells := make([]string, len(columns))
		for i, column := range columns {
			if cells[i] = "NULL"; !column.IsNull(row) {
				value = column.Append(value[:0], row)
				cells[i] = t.cell(string(value))
				t.bytes += len(cells[i])
			}
		}
		switch t.held = append(t.held, cells); {
		case t.abridge && len(t.held) > 2*edgeRows:
			t.held = append(t.held[:edgeRows], t.held[edgeRows+1:]...)
		case len(t.held) == measuredRows || !t.abridge && t.bytes > measuredBytes:
			t.flush()
		}
	}
	return nil
}

func (t *table) finish() error {
	footer := fmt.Sprintf("(%d rows)\n", t.rows)
	switch {
	case t.rows == 1:
		footer = "(1 row)\n"
	case t.abridge && t.rows > 2*edgeRows:
		gap := make([]string, len(t.widths))
		for i := range gap {
			gap[i] = "..."
		}
		t.held = append(t.held[:edgeRows], append([][]string{gap}, t.held[edgeRows:]...)...)
		footer = fmt.Sprintf("(%d rows, %d shown; for all of them use -o FILE or a pipe)\n", t.rows, 2*edgeRows)
	}
	t.flush()
	_, err := t.w.WriteString(footer)
	return err
}

// flush writes the rows held back. Columns widen if they must, and never narrow.
func (t *table) flush() {
	for _, cells := range append(t.held, t.header) {
		for i, cell := range cells {
			if w := width(cell); w <= paddedWidth {
				t.widths[i] = max(t.widths[i], w)
			}
		}
	}
	if t.header != nil {
		rules := make([]string, len(t.widths))
		for i, w := range t.widths {
			rules[i] = strings.Repeat("-", w)
		}
		t.line(t.header)
		_, _ = t.w.WriteString(strings.Join(rules, "-+-") + "\n")
		t.header = nil
	}
	for _, cells := range t.held {
		t.line(cells)
	}
	clear(t.held)
	t.held, t.bytes = t.held[:0], 0
}

func (t *table) line(cells []string) {
	line := t.w.AvailableBuffer()
	for i, cell := range cells {
		if i > 0 {
			line = append(line, " | "...)
		}
		switch padding := strings.Repeat(" ", max(0, t.widths[i]-width(cell))); {
		case t.right[i]:
			line = append(append(line, padding...), cell...)
		case i == len(cells)-1:
			line = append(line, cell...)
		default:
			line = append(append(line, cell...), padding...)
		}
	}
	_, _ = t.w.Write(append(line, '\n'))
}

// cell keeps a value on one line, and its escape codes away from the terminal.
func (t *table) cell(value string) string {
	if strings.ContainsFunc(value, unicode.IsControl) {
		var escaped strings.Builder
		for _, r := range value {
			if unicode.IsControl(r) {
				escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			} else {
				escaped.WriteRune(r)
			}
		}
		value = escaped.String()
	}
	if !t.abridge {
		return value
	}
	used, cut := 0, 0
	for characters := uniseg.NewGraphemes(value); characters.Next(); {
		if used += characters.Width(); used > abridgedWidth {
			return value[:cut] + "..."
		} else if used <= abridgedWidth-len("...") {
			_, cut = characters.Positions()
		}
	}
	return value
}

// width is how many terminal cells a value takes.
func width(value string) int {
	for i := range len(value) {
		if value[i] > unicode.MaxASCII {
			return uniseg.StringWidth(value)
		}
	}
	return len(value)
}
