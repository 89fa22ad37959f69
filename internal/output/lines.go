package output

import (
	"bufio"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/screen"
)

// lines gives each value a line of its own, for rows that are too wide for a table. Nothing is cut.
type lines struct {
	w      *bufio.Writer
	labels []string
	begun  bool
}

func newLines(w *bufio.Writer, schema *arrow.Schema) *lines {
	l, widest := &lines{w: w}, 0
	for _, field := range schema.Fields() {
		name := screen.Line(field.Name)
		l.labels, widest = append(l.labels, name), max(widest, screen.Width(name))
	}
	for i, name := range l.labels {
		l.labels[i] = strings.Repeat(" ", widest-screen.Width(name)) + name + " = "
	}
	return l
}

func (l *lines) write(record arrow.RecordBatch) error {
	columns := Spellers(record)
	for row := range int(record.NumRows()) {
		if l.begun {
			_ = l.w.WriteByte('\n')
		}
		l.begun = true
		for i, column := range columns {
			value := "NULL"
			if !column.IsNull(row) {
				value = screen.Line(string(column.Append(nil, row)))
			}
			_, _ = l.w.WriteString(l.labels[i] + value + "\n")
		}
	}
	return nil
}

func (*lines) finish() error { return nil }
