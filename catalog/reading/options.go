package reading

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/plan"
)

// Format is a kind of file, as messages name it.
type Format string

// The formats.
const (
	Parquet Format = "Parquet"
	CSV     Format = "CSV"
	JSON    Format = "JSON"
	Arrow   Format = "Arrow"
)

// Options overrides what a reader would find out. The zero value leaves everything to it.
type Options struct {
	Format                      Format
	Encoding                    string
	Types                       []Typed // by name, or else by place
	OnlyTyped                   bool    // Types lists all the columns
	DateFormat, TimestampFormat string
	IgnoreErrors                bool
	// Strict guesses nothing and converts nothing: files that differ, and text that readers are known to differ on, are errors.
	Strict   bool
	Hive     *bool  // whether folders' names are columns
	Filename string // of a column that has each row's file

	// For Parquet.

	Union     *bool // whether later files may add or lack columns
	RowNumber bool  // add the column file_row_number
	// Ticks names columns of times or timestamps to read as BIGINTs, each with the digits of a second that it must be stored with.
	Ticks map[string]int32

	// For CSV.

	Delimiter, Quote, Escape *byte // 0 is none
	Header, UnitsRow, Footer *bool
	Skip                     *int64
	Names, Nulls             []string
	Width                    int // if above zero, the number of columns that a strict file must have
	DecimalMark              byte
	PercentAsFraction        *bool
	AllText, PadRows         bool
	KeepEmptyRows            bool
	KeepQuotedNulls          bool // as text

	// For JSON.

	Layout string // "array", "newline_delimited" or "unstructured"
}

// Typed is a column whose type is given, and is not nested.
type Typed struct {
	Name string
	Type plan.Type
}

const mark = "\x00"

// Join adds o to a list of paths.
func Join(o Options, paths []string) []string {
	text, _ := json.Marshal(o) // it holds nothing that JSON cannot
	return append(slices.Clone(paths), mark+string(text))
}

// Split undoes Join. It takes a plain list of paths too.
func Split(list []string) (o Options, paths []string) {
	if last := len(list) - 1; last > 0 {
		if text, ok := strings.CutPrefix(list[last], mark); ok && json.Unmarshal([]byte(text), &o) == nil {
			return o, list[:last]
		}
	}
	return Options{}, list
}

var endings = map[string]Format{
	".parquet": Parquet, ".parq": Parquet, ".pq": Parquet,
	".csv": CSV, ".tsv": CSV,
	".json": JSON, ".jsonl": JSON, ".ndjson": JSON,
	".arrow": Arrow, ".arrows": Arrow, ".feather": Arrow, ".ipc": Arrow,
}

// ByName gives the format that a file's name claims, if any, and the name without its folder and those endings.
func ByName(path string) (format Format, stem string) {
	stem = filepath.Base(objects.Shown(path))
	if ending := filepath.Ext(stem); slices.Contains([]string{".gz", ".zst", ".zstd"}, strings.ToLower(ending)) {
		stem = strings.TrimSuffix(stem, ending)
	}
	ending := filepath.Ext(stem)
	return endings[strings.ToLower(ending)], strings.TrimSuffix(stem, ending)
}

// IsStandardInput reports whether a path names it.
func IsStandardInput(path string) bool { return path == "-" || path == "/dev/stdin" }
