package sql

import (
	"maps"
	"slices"

	"github.com/gqe/gqe/catalog/reading"
)

type optionSetters = map[string]func(*reading.Options, option)

// readerOptions is filled at start-up, as tableFunctions is.
var readerOptions map[reading.Format]optionSetters

func init() {
	// Every value is checked, and files are matched by name, whatever these say.
	needless := func(_ *reading.Options, v option) { v.flag() }
	size := func(_ *reading.Options, v option) { v.integer() }
	text := optionSetters{
		"columns":         setColumns,
		"dateformat":      func(o *reading.Options, v option) { o.DateFormat = v.text() },
		"timestampformat": func(o *reading.Options, v option) { o.TimestampFormat = v.text() },
		"encoding":        func(o *reading.Options, v option) { o.Encoding = v.text() },
		"ignore_errors":   func(o *reading.Options, v option) { o.IgnoreErrors = v.flag() },
		"compression": func(_ *reading.Options, v option) {
			v.oneOf("auto", "auto_detect", "none", "uncompressed", "gzip", "zstd")
		},
		"union_by_name": needless,
		"auto_detect":   needless,
		"sample_size":   size,
	}
	csv := optionSetters{
		"delim":               setDelimiter,
		"quote":               func(o *reading.Options, v option) { o.Quote = v.character() },
		"escape":              func(o *reading.Options, v option) { o.Escape = v.character() },
		"header":              func(o *reading.Options, v option) { o.Header = new(v.flag()) },
		"units_row":           func(o *reading.Options, v option) { o.UnitsRow = new(v.flag()) },
		"percent_as_fraction": func(o *reading.Options, v option) { o.PercentAsFraction = new(v.flag()) },
		"footer":              func(o *reading.Options, v option) { o.Footer = new(v.flag()) },
		"skip":                func(o *reading.Options, v option) { o.Skip = new(v.integer()) },
		"names":               func(o *reading.Options, v option) { o.Names = v.texts() },
		"types":               func(o *reading.Options, v option) { o.Types, o.OnlyTyped = v.types(), false },
		"nullstr":             func(o *reading.Options, v option) { o.Nulls = v.texts() },
		"decimal_separator":   func(o *reading.Options, v option) { o.DecimalMark = v.oneOf(".", ",")[0] },
		"all_varchar":         func(o *reading.Options, v option) { o.AllText = v.flag() },
		"null_padding":        func(o *reading.Options, v option) { o.PadRows = v.flag() },
		"skip_empty_rows":     func(o *reading.Options, v option) { o.KeepEmptyRows = !v.flag() },
		"allow_quoted_nulls":  func(o *reading.Options, v option) { o.KeepQuotedNulls = !v.flag() },
		"max_line_size":       size,
	}
	json := optionSetters{
		"format": func(o *reading.Options, v option) {
			if o.Layout = v.oneOf("auto", "newline_delimited", "array", "unstructured"); o.Layout == "auto" {
				o.Layout = ""
			}
		},
		"maximum_object_size": size,
	}
	parquet := optionSetters{
		"union_by_name":   func(o *reading.Options, v option) { o.Union = new(v.flag()) },
		"file_row_number": func(o *reading.Options, v option) { o.RowNumber = v.flag() },
	}
	for alias, name := range map[string]string{"sep": "delim", "delimiter": "delim", "column_names": "names", "dtypes": "types", "column_types": "types"} {
		csv[alias] = csv[name]
	}
	maps.Copy(csv, text)
	maps.Copy(json, text)
	readerOptions = map[reading.Format]optionSetters{
		reading.Parquet: parquet, reading.CSV: csv, reading.JSON: json, reading.Arrow: {"union_by_name": needless},
	}
	for _, setters := range readerOptions {
		setters["filename"] = setFilename
		setters["hive_partitioning"] = func(o *reading.Options, v option) { o.Hive = new(v.flag()) }
	}
}

func setDelimiter(o *reading.Options, v option) {
	if o.Delimiter = v.character(); *o.Delimiter == '"' {
		fail(v.value.Pos(), "%s cannot be the quote", v.name)
	}
}

func setColumns(o *reading.Options, v option) {
	o.Types, o.OnlyTyped = v.types(), true
	if len(o.Types) == 0 || slices.ContainsFunc(o.Types, func(t reading.Typed) bool { return t.Name == "" }) {
		fail(v.value.Pos(), "write columns as {'name': 'TYPE'}")
	}
}
