package output

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/memory"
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
	Feather Format = "feather" // Arrow's file form, where Arrow is its stream
	Parquet Format = "parquet"
)

// IsBinary reports whether a format is no text.
func (f Format) IsBinary() bool { return f == Arrow || f == Feather || f == Parquet }

var endings = map[string]Format{
	".csv": CSV, ".tsv": CSV, ".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".arrow": Arrow, ".arrows": Arrow,
	".feather": Feather, ".parquet": Parquet, ".parq": Parquet, ".pq": Parquet,
}

// OptionsFor is what a file's name asks for, as x.tsv.gz does, with a format for when it asks for none.
func OptionsFor(path string, otherwise Format) (o Options) {
	path = strings.ToLower(path)
	if o.Compression = map[string]string{".gz": gzipped, ".zst": zstandard}[filepath.Ext(path)]; o.Compression != "" {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if o.Format = cmp.Or(endings[filepath.Ext(path)], otherwise); filepath.Ext(path) == ".tsv" {
		o.Delimiter = "\t"
	}
	return o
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

	// Compression is of the pages of Parquet, the buffers of Arrow, or the whole of any other format. "" is the format's default.
	Compression string
	Level       int  // Zstandard's; 0 is the fastest
	Dialect          // of CSV
	Array       bool // JSON is one array, not an object a line
	// GroupRows and GroupBytes, if above zero, are where a row group of Parquet ends.
	GroupRows, GroupBytes int64
	fileBytes             int64 // if above zero, where a COPY starts another file

	Threads int // 0 is one for each core
	// Host is where Parquet's row groups are gathered and encoded; nil makes a pool. They take about Memory bytes of it, or by
	// default an eighth.
	Host   *memory.Pool
	Memory int64
}

// Write writes all of records to w. A query that fails before its first record writes nothing, and one that fails later
// gets no footer or end marker.
func Write(ctx context.Context, w io.Writer, records array.RecordReader, o Options) error {
	f, err := newFile(ctx, w, records.Schema(), o)
	defer f.release()
	for err == nil && records.Next() {
		err = f.write(records.RecordBatch())
	}
	if err = cmp.Or(err, records.Err()); err != nil {
		return err
	}
	return f.finish()
}

// distinctNames lists the columns' names for formats that find columns by name.
func distinctNames(schema *arrow.Schema) []string {
	names := make([]string, schema.NumFields())
	for i, field := range schema.Fields() {
		names[i] = field.Name
	}
	return distinct(names)
}

// distinct makes repeated names a_1, a_2 and so on.
func distinct(given []string) []string {
	names, repeats := make([]string, len(given)), map[string]int{}
	for i, first := range given {
		name, key := first, strings.ToLower(first)
		for repeats[strings.ToLower(name)] > 0 {
			name = first + "_" + strconv.Itoa(repeats[key])
			repeats[key]++
		}
		names[i], repeats[strings.ToLower(name)] = name, 1
	}
	return names
}
