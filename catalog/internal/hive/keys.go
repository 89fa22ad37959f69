package hive

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/catalog/wanted"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Null is how Hive, Spark and pyarrow name the folder of the rows whose key is NULL.
const Null = "__HIVE_DEFAULT_PARTITION__"

// Key is a column whose values are written in folder names, as in sales/year=2024/part-0.parquet.
type Key struct {
	plan.Field
	values []plan.Value // for each file
}

// Add gives a table's fields with one more for its files' names, if the options ask, and for each key of its files, unless that
// takes the place of a stored column of its name. It also gives those keys by field.
func Add(stored []plan.Field, paths []string, o reading.Options) (fields []plan.Field, keys map[int]*Key, _ error) {
	fields, keys = slices.Clone(stored), map[int]*Key{}
	find := func(name string) int {
		return slices.IndexFunc(fields, func(f plan.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if o.Filename != "" {
		if find(o.Filename) >= 0 {
			return nil, nil, fault.New(fault.Query, "%s has a column %q already; write filename = 'another name'", paths[0], o.Filename)
		}
		key := names(o.Filename, paths)
		keys[len(fields)] = key
		fields = append(fields, key.Field)
	}
	if other := odd(paths); o.Hive != nil && *o.Hive && other != "" {
		return nil, nil, fault.New(fault.Query, "%s and %s have different partition keys; leave out hive_partitioning", paths[0], other)
	} else if other != "" || o.Hive != nil && !*o.Hive { // as in DuckDB, there are none unless every path has the same ones
		return fields, keys, nil
	}
	for _, key := range keysOf(paths) {
		field := find(key.Name)
		if field < 0 {
			field, fields = len(fields), append(fields, key.Field)
		}
		keys[field], fields[field] = &key, plan.Field{Name: fields[field].Name, Type: key.Type}
	}
	return fields, keys, nil
}

// names is a key of that name whose values are the paths themselves.
func names(name string, paths []string) *Key {
	k := &Key{Field: plan.Field{Name: name, Type: plan.Of(plan.String)}}
	for _, path := range paths {
		k.values = append(k.values, plan.Value{Str: strings.ToValidUTF8(path, "\uFFFD")})
	}
	return k
}

// odd is a path whose keys are not those of the first, or is empty.
func odd(paths []string) string {
	first := folderPairs(paths[0])
	for _, path := range paths[1:] {
		if !maps.EqualFunc(first, folderPairs(path), func(_, _ string) bool { return true }) {
			return path
		}
	}
	return ""
}

// keysOf finds the keys, in order of name.
func keysOf(paths []string) []Key {
	pairs := make([]map[string]string, len(paths))
	for i, path := range paths {
		pairs[i] = folderPairs(path)
	}
	var keys []Key
	for _, name := range slices.Sorted(maps.Keys(pairs[0])) {
		texts := make([]string, len(paths))
		for i := range texts {
			texts[i] = pairs[i][name]
		}
		keys = append(keys, newKey(name, texts))
	}
	return keys
}

func folderPairs(path string) map[string]string {
	pairs := map[string]string{}
	for _, folder := range slices.Backward(strings.Split(filepath.Dir(path), "/")) { // the outermost wins
		if key, value, ok := strings.Cut(folder, "="); ok && key != "" && !strings.Contains(value, "=") {
			pairs[unescape(key)] = value
		}
	}
	return pairs
}

func unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// newKey gives the key the type that all its values have, or else VARCHAR.
func newKey(name string, texts []string) Key {
	k := Key{plan.Field{Name: name}, make([]plan.Value, len(texts))}
	var kind plan.Kind
	for i, text := range texts {
		if k.values[i].Null = text == Null || strings.EqualFold(text, "null"); k.values[i].Null {
			continue
		}
		own, v := parseValue(text)
		if k.values[i], kind = plan.IntValue(v), cmp.Or(kind, own); own != kind {
			kind = plan.String
		}
	}
	if k.Type = plan.Of(cmp.Or(kind, plan.String)); k.Type.Kind == plan.String {
		for i, text := range texts {
			k.values[i] = plan.Value{Null: text == Null, Str: unescape(text)}
		}
	}
	return k
}

func parseValue(text string) (plan.Kind, int64) {
	// A number with leading zeros, such as a postcode, would lose them.
	if v, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(v, 10) == text {
		return plan.Int64, v
	}
	if t, err := time.Parse("2006-1-2", text); err == nil {
		return plan.Date, t.Unix() / (24 * 60 * 60)
	}
	if t, err := time.Parse(time.DateTime, text); err == nil {
		return plan.Timestamp, t.UnixMicro()
	}
	return plan.String, 0
}

// Declared describes so many rows of a file.
func (k *Key) Declared(file int, rows int64) catalog.Declared {
	v := k.values[file]
	d := catalog.Declared{
		Range: wide.Point(v.Int), HasRange: !v.Null && k.Type.HeldAsInteger(), NoNulls: !v.Null, AllNull: v.Null,
		Bytes: rows * int64(len(v.Str)),
	}
	if k.Type.Kind == plan.String {
		d.Values = new(wanted.String(v.Str))
	}
	return d
}

// Column repeats a file's value.
func (k *Key) Column(r memory.Reservation, file int, rows int64) (*memory.Column, error) {
	v, storage := k.values[file], memory.I64
	if k.Type.Kind == plan.String {
		storage = memory.U8
	}
	c, err := memory.NewColumn(r, storage, rows)
	if err != nil {
		return nil, err
	}
	if k.Type.Kind == plan.String {
		clear(c.Data.Bytes())
		c.Dict, err = recode.TextOf(r, 1, func(int64) string { return v.Str })
	} else {
		values := memory.View[int64](c.Data)
		for i := range values {
			values[i] = v.Int.Int64()
		}
	}
	if err == nil && v.Null {
		c.Valid, err = r.Alloc(rows)
		clear(c.Valid.Bytes())
	}
	if err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}
