package output

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/screen"
)

func TestATableFitsItsTerminal(t *testing.T) {
	fields := []arrow.Field{{Name: "a_number_with_a_long_name", Type: arrow.PrimitiveTypes.Int64}}
	row := `"a_number_with_a_long_name": 123456789012`
	for i := range 7 {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: arrow.BinaryTypes.String})
		row += fmt.Sprintf(`, "c%d": "%s"`, i, strings.Repeat("東x", i*i*i*20))
	}
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader("[{"+row+"}]"))
	if err != nil {
		t.Fatal(err)
	}
	for width := 22; width < 160; width++ {
		got := written(t, Options{Format: Table, Width: width}, nil, record.Schema(), record)
		lines := strings.Split(got, "\n")
		widest := max(screen.Width(lines[0]), screen.Width(lines[1]), screen.Width(lines[2]))
		if widest > width || !strings.Contains(lines[2], "123456789012") || strings.Contains(lines[3], "8 columns") != (width < 135) {
			t.Fatalf("at width %d:\n%s", width, got)
		}
	}
}
