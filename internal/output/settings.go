package output

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/destination"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// Setting is one option of a COPY statement, with its values as text.
type Setting struct {
	Name   string // in lower case
	Values []string
	Pos    fault.Pos
}

// A rule is what one option does. Its errors finish a sentence that starts with the option's name.
type rule struct {
	formats []Format // nil for all
	set     setter
}

type setter func(c *Copy, values []string) error

var onlyCSV, onlyText, onlyParquet = []Format{CSV}, []Format{CSV, JSON}, []Format{Parquet}

var rules = map[string]rule{
	"format":                  {nil, one((*Copy).setFormat)},
	"compression":             {nil, one((*Copy).setCompression)},
	"compression_level":       {[]Format{CSV, JSON, Parquet}, number(-1<<17, 22, func(c *Copy, n int64) { c.Level = int(n) })},
	"partition_by":            {nil, done},
	"write_partition_columns": {nil, flag(func(c *Copy, on bool) { c.keepKeys = on })},
	"per_thread_output":       {nil, flag(func(c *Copy, on bool) { c.manyFiles = on })},
	"file_size_bytes":         {nil, size(func(c *Copy, n int64) { c.fileBytes = n })},
	"filename_pattern":        {nil, word(func(c *Copy, s string) { c.pattern = s })},
	"file_extension":          {nil, word(func(c *Copy, s string) { c.ending = s })},
	"overwrite":               {nil, ifExisting(destination.Replace, false)},
	"overwrite_or_ignore":     {nil, ifExisting(destination.Merge, false)},
	"append":                  {nil, ifExisting(destination.Merge, true)},
	"use_tmp_file":            {nil, flag(func(*Copy, bool) {})}, // one always is
	"preserve_order":          {nil, flag(func(*Copy, bool) {})}, // it always is
	"dateformat":              {onlyText, done},
	"timestampformat":         {onlyText, done},
	"header":                  {onlyCSV, flag(func(c *Copy, on bool) { c.NoHeader = !on })},
	"delimiter":               {onlyCSV, word(func(c *Copy, s string) { c.Delimiter = controls.Replace(s) })},
	"quote":                   {onlyCSV, character(func(c *Copy, b byte) { c.Quote = b })},
	"escape":                  {onlyCSV, character(func(c *Copy, b byte) { c.Escape = b })},
	"nullstr":                 {onlyCSV, one(func(c *Copy, s string) error { c.Null = s; return nil })},
	"new_line":                {onlyCSV, one((*Copy).setNewLine)},
	"force_quote":             {onlyCSV, (*Copy).setQuoted},
	"escape_formulas":         {onlyCSV, flag(func(c *Copy, on bool) { c.EscapeFormulas = on })},
	"bom":                     {onlyCSV, flag(func(c *Copy, on bool) { c.BOM = on })},
	"array":                   {[]Format{JSON}, flag(func(c *Copy, on bool) { c.Array = on })},
	"row_group_size":          {onlyParquet, number(1, math.MaxInt64, func(c *Copy, n int64) { c.GroupRows = n })},
	"row_group_size_bytes":    {onlyParquet, size(func(c *Copy, n int64) { c.GroupBytes = n })},
}

var otherNames = map[string]string{
	"codec": "compression", "delim": "delimiter", "sep": "delimiter", "separator": "delimiter", "null": "nullstr",
	"date_format": "dateformat", "timestamp_format": "timestampformat",
}

// unsupported are DuckDB's other options.
var unsupported = strings.Fields(`bloom_filter_false_positive_ratio dictionary_size_limit encryption_config field_ids geoparquet_version
	hive_file_pattern kv_metadata order_by parquet_version prefix return_files return_stats row_groups_per_file
	string_dictionary_page_size_limit suffix write_bloom_filter write_empty_file`)

var controls = strings.NewReplacer(`\t`, "\t", `\r`, "\r", `\n`, "\n")

func (c *Copy) apply(settings []Setting) error {
	// The format goes first, since it decides which others there may be.
	if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name == "format" }); i >= 0 {
		settings = slices.Concat(settings[i:i+1], settings[:i], settings[i+1:])
	}
	seen := map[string]bool{}
	for _, s := range settings {
		name, written := cmp.Or(otherNames[s.Name], s.Name), strings.ToUpper(s.Name)
		r, known := rules[name]
		switch {
		case slices.Contains(unsupported, name):
			return fault.At(fault.Unsupported, s.Pos, "COPY's option %s is not supported", written)
		case !known:
			return fault.At(fault.Query, s.Pos, "COPY has no option %q%s", s.Name, fault.DidYouMean(s.Name, slices.Sorted(maps.Keys(rules))))
		case seen[name]:
			return fault.At(fault.Query, s.Pos, "%s is given twice; leave one out", written)
		case r.formats != nil && !slices.Contains(r.formats, c.Format):
			return fault.At(fault.Query, s.Pos, "%s is no option of %s; leave it out, or add FORMAT %s", written, c.Format, r.formats[0])
		}
		if err := r.set(c, s.Values); err != nil {
			return fault.At(fault.Query, s.Pos, "%s %w", written, err)
		}
		seen[name] = true
	}
	if seen["compression_level"] && c.Compression != zstandard {
		return fault.New(fault.Query, "only Zstandard has a COMPRESSION_LEVEL; add COMPRESSION zstd")
	}
	return nil
}

// done is for the options that shape the query, and so have had their effect.
func done(*Copy, []string) error { return nil }

func one(set func(*Copy, string) error) setter {
	return func(c *Copy, values []string) error {
		if len(values) != 1 {
			return errors.New("takes one value")
		}
		return set(c, values[0])
	}
}

// parsed is one for a value that parse must accept, or else is not what was wanted.
func parsed[T any](wanted string, parse func(string) (T, bool), set func(*Copy, T)) setter {
	return one(func(c *Copy, text string) error {
		v, ok := parse(text)
		if !ok {
			return fmt.Errorf("takes %s, not %.40q", wanted, text)
		}
		set(c, v)
		return nil
	})
}

func word(set func(*Copy, string)) setter {
	return parsed("some text", func(s string) (string, bool) { return s, s != "" }, set)
}

func character(set func(*Copy, byte)) setter {
	return parsed("one visible ASCII character", func(s string) (byte, bool) {
		r, _ := utf8.DecodeRuneInString(s)
		return byte(r), len(s) == 1 && ' ' < r && r <= '~'
	}, set)
}

func number(least, most int64, set func(*Copy, int64)) setter {
	return parsed(fmt.Sprintf("a whole number from %d to %d", least, most), func(s string) (int64, bool) {
		n, err := strconv.ParseInt(s, 10, 64)
		return n, err == nil && least <= n && n <= most
	}, set)
}

func size(set func(*Copy, int64)) setter {
	return parsed("a size such as '100MB'", func(s string) (int64, bool) {
		n, err := memory.ParseBytes(s)
		return n, err == nil && n > 0
	}, set)
}

var truths = map[string]bool{"true": true, "t": true, "on": true, "1": true, "false": false, "f": false, "off": false, "0": false}

// flag is true if it has no value.
func flag(set func(*Copy, bool)) setter {
	return func(c *Copy, values []string) error {
		if len(values) == 0 {
			values = []string{"true"}
		}
		return parsed("true or false", func(s string) (on, ok bool) {
			on, ok = truths[strings.ToLower(s)]
			return on, ok
		}, set)(c, values)
	}
}

func ifExisting(how destination.Existing, appends bool) setter {
	return func(c *Copy, values []string) error {
		var on bool
		if err := flag(func(_ *Copy, v bool) { on = v })(c, values); err != nil || !on {
			return err
		}
		if c.existing != destination.Refuse {
			return errors.New("contradicts another option; give only one of OVERWRITE, OVERWRITE_OR_IGNORE and APPEND")
		}
		c.existing, c.appends = how, appends
		return nil
	}
}

func (c *Copy) setFormat(name string) error {
	named := OptionsFor("."+name, "")
	if c.Format = named.Format; c.Format == "" || named.Compression != "" {
		return fmt.Errorf("takes parquet, csv, json, arrow or feather, not %.40q", name)
	}
	c.Delimiter = cmp.Or(named.Delimiter, c.Delimiter)
	return nil
}

// setCompression leaves it to the format to refuse a name.
func (c *Copy) setCompression(name string) error {
	if name = strings.ToLower(name); name != "auto" {
		c.Compression = cmp.Or(map[string]string{"none": uncompressed, "lz4_raw": "lz4"}[name], name)
	}
	return nil
}

func (c *Copy) setNewLine(text string) error {
	if c.NewLine = controls.Replace(text); !slices.Contains([]string{"\n", "\r\n", "\r"}, c.NewLine) {
		return errors.New(`takes '\n', '\r\n' or '\r'`)
	}
	return nil
}

func (c *Copy) setQuoted(names []string) error {
	if slices.Equal(names, []string{"*"}) {
		names = c.names
	} else if len(names) == 0 {
		return errors.New("takes a list of columns, or *")
	}
	for _, name := range names {
		i := slices.IndexFunc(c.names, func(own string) bool { return strings.EqualFold(own, name) })
		if i < 0 {
			return fmt.Errorf("names %q, which is no column of the result%s", name, fault.DidYouMean(name, c.names))
		}
		c.Quoted = append(c.Quoted, c.names[i])
	}
	return nil
}
