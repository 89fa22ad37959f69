package output

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe/internal/fault"
)

// Format is a way to write a result, by its name on the command line.
type Format string

// The formats.
const (
	Table   Format = "table"
	Lines   Format = "line"
	CSV     Format = "csv"
	JSON    Format = "json"
	Arrow   Format = "arrow"
	Parquet Format = "parquet"
)

// FormatOf is the format that a file's name asks for, or else Table.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".arrow", ".arrows":
		return Arrow
	case ".parquet":
		return Parquet
	default:
		return Table
	}
}

// Options says how a result is written.
type Options struct {
	Format Format
	// MaxRows, if above zero, leaves out the middle rows of a Table that has more.
	MaxRows int
	// Width, if above zero, is that of a terminal. To fit it, a Table cuts long text and then leaves out middle columns.
	Width int
	// Advice says how to see what a Table left out, if not with a file or a pipe.
	Advice string
}

// encoder is one format. Nothing is written until the first call.
type encoder interface {
	write(arrow.RecordBatch) error
	finish() error
}

// Write writes all of records to w. A query that fails before its first record writes nothing, and one that fails later
// gets no footer or end marker.
func Write(ctx context.Context, w io.Writer, records array.RecordReader, o Options) error {
	// The text formats ignore the errors of small writes, since buffer keeps the first for Flush.
	buffer, schema := bufio.NewWriterSize(w, 64<<10), records.Schema()
	var format encoder
	switch o.Format {
	case Table:
		if format = newTable(buffer, schema, o); isPlan(schema) {
			format = planText{buffer}
		}
	case Lines:
		format = newLines(buffer, schema)
	case CSV:
		format = newCSV(buffer, schema)
	case JSON:
		format = newJSON(buffer, schema)
	case Arrow:
		format = arrowStream{ipc.NewWriter(buffer, ipc.WithSchema(schema))}
	case Parquet:
		file, err := newParquet(ctx, buffer, schema)
		if err != nil {
			return err
		}
		defer file.release()
		format = file
	default:
		return fault.New(fault.Query, "there is no output format %q", o.Format)
	}
	for records.Next() {
		if err := format.write(records.RecordBatch()); err != nil {
			return err
		}
		if err := buffer.Flush(); err != nil {
			return err
		}
	}
	if err := records.Err(); err != nil {
		return err
	}
	if err := format.finish(); err != nil {
		return err
	}
	return buffer.Flush()
}

type arrowStream struct{ w *ipc.Writer }

func (a arrowStream) write(record arrow.RecordBatch) error { return a.w.Write(record) }
func (a arrowStream) finish() error                        { return a.w.Close() }

// distinctNames lists the columns' names with repeats made a_1, a_2 and so on, for formats that find columns by name.
func distinctNames(schema *arrow.Schema) []string {
	names, repeats := make([]string, schema.NumFields()), map[string]int{}
	for i, field := range schema.Fields() {
		name, key := field.Name, strings.ToLower(field.Name)
		for repeats[strings.ToLower(name)] > 0 {
			name = field.Name + "_" + strconv.Itoa(repeats[key])
			repeats[key]++
		}
		names[i], repeats[strings.ToLower(name)] = name, 1
	}
	return names
}
