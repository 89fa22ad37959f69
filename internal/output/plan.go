package output

import (
	"bufio"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/screen"
)

// planText prints the result of EXPLAIN as the lines that it holds, which a table would put in one cell.
type planText struct{ w *bufio.Writer }

func isPlan(schema *arrow.Schema) bool {
	return schema.NumFields() == 2 && schema.Field(0).Name == "explain_key" && schema.Field(1).Name == "explain_value"
}

func (p planText) write(record arrow.RecordBatch) error {
	for row := range int(record.NumRows()) {
		for line := range strings.Lines(record.Column(1).ValueStr(row)) {
			_, _ = p.w.WriteString(screen.Line(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	return nil
}

func (planText) finish() error { return nil }
