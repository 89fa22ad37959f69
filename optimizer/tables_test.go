package optimizer_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// table has statistics and no rows.
type table struct {
	name   string
	rows   int64
	fields []plan.Field
	stats  []plan.Stats
	asked  []string // the columns whose statistics were read
	err    error
}

func (t *table) Name() string         { return t.name }
func (t *table) Fields() []plan.Field { return t.fields }
func (t *table) Rows() int64          { return t.rows }

func (t *table) Stats(_ context.Context, field int) (plan.Stats, error) {
	if name := t.fields[field].Name; !slices.Contains(t.asked, name) {
		t.asked = append(t.asked, name)
	}
	return t.stats[field], t.err
}

type tables map[string]*table

func (ts tables) Table(name string) (plan.Table, bool) { return ts[name], ts[name] != nil }
func (ts tables) TableNames() []string                 { return slices.Sorted(maps.Keys(ts)) }

func (tables) File(context.Context, ...string) (plan.Table, error) {
	return nil, errors.New("there are no files")
}

var typeNames = map[string]plan.Type{
	"BIGINT": plan.Of(plan.Int64), "INTEGER": plan.Of(plan.Int32), "DATE": plan.Of(plan.Date),
	"VARCHAR": plan.Of(plan.String), "DECIMAL": plan.DecimalOf(15, 2),
}

// readTables reads testdata/tables.txt. Scrambled keys are spread over 64 bits, and not known to be unique.
func readTables(t testing.TB, scrambled bool) tables {
	text, err := os.ReadFile("testdata/tables.txt")
	must(t, err)
	number := func(s string) int64 {
		n, err := strconv.ParseInt(s, 10, 64)
		must(t, err)
		return n
	}
	all := tables{}
	var last *table
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		if line[0] != ' ' {
			last = &table{name: words[0], rows: number(words[1])}
			all[last.name] = last
			continue
		}
		field := plan.Field{Name: words[0], Type: typeNames[words[1]]}
		stats := plan.Stats{Distinct: number(words[2]), NoNulls: !slices.Contains(words, "nulls"), Unique: slices.Contains(words, "unique")}
		stats.Sorted = slices.Contains(words, "sorted")
		if field.Type.HeldAsInteger() {
			lo, hi, _ := strings.Cut(words[3], "..")
			stats.Range = wide.Between(number(lo), number(hi))
		}
		if scrambled && slices.Contains(words, "key") {
			field.Type, stats.Unique, stats.Range = plan.Of(plan.Int64), false, wide.Between(0, (stats.Range.Hi.Int64()+1)<<32)
		}
		last.fields, last.stats = append(last.fields, field), append(last.stats, stats)
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
