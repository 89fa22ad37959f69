package output

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/screen"
)

const (
	measuredRows  = 1000    // the rows held back to find the columns' widths
	measuredBytes = 4 << 20 // unless fewer take this much
	paddedWidth   = 200     // a wider value does not widen its column, or one huge string would pad every row
	cellBytes     = 32      // the most that is read of a value for each terminal cell that it may take
	separator     = " | "
)

// table aligns values in columns for people to read.
type table struct {
	w       *bufio.Writer
	o       Options
	header  []string // until it is written
	right   []bool
	widths  []int
	shown   []int // the columns, with gap for those that do not fit
	held    [][]string
	rows    int64
	bytes   int // of the rows held back
	skipped bool
}

func newTable(w *bufio.Writer, schema *arrow.Schema, o Options) *table {
	t := &table{w: w, o: o, widths: make([]int, schema.NumFields())}
	for i, field := range schema.Fields() {
		t.header, t.right, t.shown = append(t.header, t.cell([]byte(field.Name))), append(t.right, isNumber(field.Type)), append(t.shown, i)
	}
	return t
}

// ends is how many rows are kept from the start and from the end, if there is a limit.
func (t *table) ends() (first, last int) { return t.o.MaxRows - t.o.MaxRows/2, t.o.MaxRows / 2 }

func (t *table) write(record arrow.RecordBatch) error {
	columns, n := Spellers(record), int(record.NumRows())
	first, last := t.ends()
	var value []byte
	for row := range n {
		if t.rows++; first > 0 && t.rows > int64(first) && row < n-last {
			continue
		}
		cells := make([]string, len(columns))
		for i, column := range columns {
			if cells[i] = "NULL"; !column.IsNull(row) {
				value = column.Append(value[:0], row)
				cells[i] = t.cell(value)
				t.bytes += len(cells[i])
			}
		}
		if t.held = append(t.held, cells); first == 0 && (len(t.held) == measuredRows || t.bytes > measuredBytes) {
			t.flush()
		}
	}
	if first > 0 && len(t.held) > first+last {
		t.held = slices.Delete(t.held, first, len(t.held)-last)
	}
	return nil
}

func (t *table) finish() error {
	notes := []string{fmt.Sprintf("%d rows", t.rows)}
	if t.rows == 1 {
		notes[0] = "1 row"
	}
	first, _ := t.ends()
	if first > 0 && t.rows > int64(t.o.MaxRows) {
		t.held = slices.Insert(t.held, first, slices.Repeat([]string{screen.Ellipsis}, len(t.widths)))
		notes[0] += fmt.Sprintf(", %d shown", t.o.MaxRows)
		t.skipped = true
	}
	t.flush()
	if slices.Contains(t.shown, gap) {
		notes = append(notes, fmt.Sprintf("%d columns, %d shown", len(t.widths), len(t.shown)-1))
	}
	if t.skipped || len(notes) > 1 {
		notes = append(notes, cmp.Or(t.o.Advice, "for all of them use -o FILE or a pipe"))
	}
	_, err := t.w.WriteString("(" + strings.Join(notes, "; ") + ")\n")
	return err
}

// flush writes the rows held back. Columns never narrow, and widen later only if there is no Width to keep to.
func (t *table) flush() {
	if t.header != nil || t.o.Width == 0 {
		for _, cells := range t.held {
			t.measure(cells)
		}
	}
	if t.header != nil {
		values := slices.Clone(t.widths)
		if t.measure(t.header); t.o.Width > 0 {
			t.fit(values)
		}
		var rules []string
		for _, i := range t.shown {
			rules = append(rules, strings.Repeat("-", t.widthOf(i)))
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

func (t *table) measure(cells []string) {
	for i, cell := range cells {
		if w := screen.Width(cell); w <= paddedWidth || t.o.Width > 0 {
			t.widths[i] = max(t.widths[i], w)
		}
	}
}

func (t *table) line(cells []string) {
	line := t.w.AvailableBuffer()
	for k, i := range t.shown {
		if k > 0 {
			line = append(line, separator...)
		}
		if i == gap {
			line = append(line, screen.Ellipsis...)
			continue
		}
		cell := cells[i]
		if t.o.Width > 0 && (!t.right[i] || t.header != nil) { // a number that is cut would mislead
			cell = screen.Cut(cell, t.widths[i])
		}
		switch padding := strings.Repeat(" ", max(0, t.widths[i]-screen.Width(cell))); {
		case t.right[i]:
			line = append(append(line, padding...), cell...)
		case k == len(t.shown)-1:
			line = append(line, cell...)
		default:
			line = append(append(line, cell...), padding...)
		}
	}
	_, _ = t.w.Write(append(line, '\n'))
}

// cell keeps a value on one line, and its escape codes away from the terminal.
func (t *table) cell(value []byte) string {
	if t.o.Width == 0 {
		return screen.Line(string(value))
	}
	room, rest := max(t.o.Width, longestNumber), ""
	if len(value) > cellBytes*room {
		value, rest = value[:cellBytes*room], screen.Ellipsis
	}
	return screen.Cut(screen.Line(string(value))+rest, room)
}
