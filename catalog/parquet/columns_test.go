package parquet

import (
	"math"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	formats "github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// spelled has each column's name, type and values.
func spelled(t *testing.T, table *catalog.Table) string {
	t.Helper()
	var columns []string
	for field, f := range table.Fields() {
		values, err := sourcetest.Scan(t, table, field)
		if err != nil {
			t.Fatal(err)
		}
		text := f.Name + " " + f.Type.String()
		for _, v := range values {
			text += " " + v.Literal(f.Type)
		}
		columns = append(columns, text)
	}
	return strings.Join(columns, "; ")
}

func single(t plan.Type, v plan.Value) sourcetest.Column {
	return sourcetest.Make("a", t, 1, func(int) plan.Value { return v })
}

func integer(k plan.Kind, v int64) sourcetest.Column { return single(plan.Of(k), plan.IntValue(v)) }

func TestColumnsOfSeveralFilesMatchByName(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "first", sourcetest.New(1, constant("a", 1), constant("b", 2), constant("B", 3)), "")
	write(t, "second", sourcetest.New(1, constant("extra", 0), constant("b_1", 6), constant("B", 5), constant("A", 4)), "")
	if got := spelled(t, mustOpen(t, false, "first", "second")); got != "a BIGINT 1 4; b BIGINT 2 5; B_1 BIGINT 3 6; extra BIGINT NULL 0" {
		t.Error(got)
	}
	strict := formats.Options{Union: new(false)}
	if got := spelled(t, mustOpen(t, true, formats.Join(strict, []string{"first", "second"})...)); got != "a BIGINT 1 4; b BIGINT 2 5; B_1 BIGINT 3 6" {
		t.Error(got)
	}
	_, err := Open(t.Context(), formats.Join(strict, []string{"second", "first"})...)
	sourcetest.Fails(t, err, fault.Query, `"extra" is in second but not in first`)
}

func TestAColumnOfAnyTypeMayBeMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	columns := append(sourcetest.Assorted(1, 3), constant("n", 0))
	columns[len(columns)-1].Values = columns[0].Values
	write(t, "all", sourcetest.New(3, columns...), "")
	write(t, "few", sourcetest.New(1, constant("n", 0)), "")
	for _, stream := range []bool{false, true} {
		all, both := mustOpen(t, stream, "all"), mustOpen(t, stream, "all", "few")
		for field, f := range all.Fields()[:len(columns)-1] {
			want, err := sourcetest.Scan(t, all, field)
			got, failure := sourcetest.Scan(t, both, field)
			if err != nil || failure != nil {
				t.Fatal(err, failure)
			}
			sourcetest.Same(t, sourcetest.Column{Field: f, Values: append(want, sourcetest.Null)}, got)
		}
	}
}

func TestTypesWidenWithoutChangingAValue(t *testing.T) {
	t.Chdir(t.TempDir())
	decimal := func(precision, scale int, v int64) sourcetest.Column {
		return single(plan.DecimalOf(precision, scale), plan.IntValue(v))
	}
	half := single(plan.Of(plan.Float32), float(0.5))
	open := func(stream bool, pair [2]sourcetest.Column) *catalog.Table {
		return mustOpen(t, stream, write(t, "x", sourcetest.New(1, pair[0]), ""), write(t, "y", sourcetest.New(1, pair[1]), ""))
	}
	for _, c := range []struct {
		pair [2]sourcetest.Column
		to   plan.Type
		want [2]plan.Value
	}{
		{[2]sourcetest.Column{integer(plan.Int8, -1), integer(plan.Uint32, 1<<31)}, plan.Of(plan.Int64), [2]plan.Value{plan.IntValue(-1), plan.IntValue(1 << 31)}},
		{[2]sourcetest.Column{integer(plan.Uint64, 1), integer(plan.Int8, -1)}, plan.Of(plan.Int128), [2]plan.Value{plan.IntValue(1), plan.IntValue(-1)}},
		{[2]sourcetest.Column{decimal(4, 1, -15), decimal(4, 3, 1)}, plan.DecimalOf(6, 3), [2]plan.Value{plan.IntValue(-1500), plan.IntValue(1)}},
		{[2]sourcetest.Column{decimal(4, 1, 15), integer(plan.Int64, 7)}, plan.DecimalOf(20, 1), [2]plan.Value{plan.IntValue(15), plan.IntValue(70)}},
		{[2]sourcetest.Column{half, integer(plan.Int64, 1<<60)}, plan.Of(plan.Float64), [2]plan.Value{float(0.5), float(1 << 60)}},
		{[2]sourcetest.Column{integer(plan.Date, -1), integer(plan.Timestamp, 5)}, plan.Of(plan.Timestamp), [2]plan.Value{plan.IntValue(-86400e6), plan.IntValue(5)}},
		{[2]sourcetest.Column{integer(plan.Timestamp, 5), integer(plan.Date, -math.MaxInt32)}, plan.Of(plan.Timestamp), [2]plan.Value{plan.IntValue(5), plan.IntValue(-math.MaxInt64)}},
	} {
		for _, stream := range []bool{false, true} {
			table := open(stream, c.pair)
			sourcetest.Expect(t, table, sourcetest.Make("a", c.to, 2, func(i int) plan.Value { return c.want[i] }))
			for _, v := range c.want {
				if got, err := sourcetest.Scan(t, table, 0, where(table, 0, plan.OpEq, v)); err != nil || len(got) == 0 || got[0] != v && got[len(got)-1] != v {
					t.Errorf("%s: %v was pruned, or %v", c.to, v, err)
				}
			}
		}
	}
	for words, pair := range map[string][2]sourcetest.Column{
		"BIGINT in x but VARCHAR in y":              {integer(plan.Int64, 1), single(plan.Of(plan.String), str("1"))},
		"DECIMAL(38,0) in x but DECIMAL(4,1) in y":  {decimal(38, 0, 1), decimal(4, 1, 1)},
		"DECIMAL(4,1) in x but FLOAT in y":          {decimal(4, 1, 1), half},
		"TIMESTAMP in x but TIMESTAMP WITH TIME ZO": {integer(plan.Timestamp, 1), integer(plan.TimestampTZ, 1)},
	} {
		_, err := sourcetest.Scan(t, open(true, pair), 0)
		sourcetest.Fails(t, err, fault.Unsupported, words)
	}
	for words, pair := range map[string][2]sourcetest.Column{
		"9007199254740993": {half, integer(plan.Int64, 1<<53+1)},
		"TIMESTAMP":        {integer(plan.Timestamp, 1), integer(plan.Date, 1<<30)},
	} {
		_, err := sourcetest.Scan(t, open(true, pair), 0)
		sourcetest.Fails(t, err, fault.Query, "row group 0 of y", words)
	}
}

func TestOptionsAddAndRemoveColumns(t *testing.T) {
	writeAll(t, "k=1/a", "b")
	write(t, "k=2/c", sourcetest.New(3, sourcetest.Integers("n", 4, func(i int) int { return 5 + i })), "")
	table, err := openTable(t, true, 2, formats.Join(formats.Options{Filename: "f", RowNumber: true}, []string{"k=*/*"})...)
	if err != nil {
		t.Fatal(err)
	}
	const want = "n BIGINT 0 5 6 7 8; file_row_number BIGINT 0 0 1 2 3; f VARCHAR 'k=1/a' 'k=2/c' 'k=2/c' 'k=2/c' 'k=2/c'; k BIGINT 1 2 2 2 2"
	again, err := Reopen(t.Context(), table.Source().(catalog.Portable).Origin())
	if err != nil {
		t.Fatal(err)
	}
	other := catalog.NewTable("t", again, catalog.Options{Host: sourcetest.Pool(t, 1<<24)})
	defer other.Close()
	if got, elsewhere := spelled(t, table), spelled(t, other); got != want || elsewhere != want {
		t.Errorf("got %s, and on another rank %s", got, elsewhere)
	}
	reads(t, table, 1, where(table, 1, plan.OpEq, plan.IntValue(3)))
	reads(t, table, 1, where(table, 2, plan.OpEq, str("k=1/a")))
	if got := spelled(t, mustOpen(t, true, formats.Join(formats.Options{Hive: new(false)}, []string{"k=1"})...)); got != "n BIGINT 0" {
		t.Error(got)
	}
	_, err = Open(t.Context(), formats.Join(formats.Options{Hive: new(true)}, []string{"."})...)
	sourcetest.Fails(t, err, fault.Query, "b and k=1/a have different partition keys")
	_, err = Open(t.Context(), formats.Join(formats.Options{Filename: "N"}, []string{"b"})...)
	sourcetest.Fails(t, err, fault.Query, `b has a column "N" already`)
}

func TestADeviceLeavesMissingAndWidenedColumnsToTheHost(t *testing.T) {
	c := openCard(t)
	t.Chdir(t.TempDir())
	write(t, "x", sourcetest.New(1, integer(plan.Int32, 7), constant("both", 1), constant("own", 2)), Snappy)
	write(t, "y", sourcetest.New(1, constant("both", 3), single(plan.DecimalOf(12, 2), plan.IntValue(5))), Snappy)
	if c.check(".", maxPartRows); c.all != 3 || c.paged == 0 {
		t.Errorf("the device decoded %d of %d columns", c.paged, c.all)
	}
}

func TestARankRefusesAFileThatDiffersFromThePlannedOne(t *testing.T) {
	writeAll(t, "f")
	origin := mustOpen(t, true, "f").Source().(catalog.Portable).Origin()
	origin.Files[0].Modified--
	_, err := Reopen(t.Context(), origin)
	sourcetest.Fails(t, err, fault.Transient, "/f differs")
}
