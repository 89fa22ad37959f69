package arrowio

import (
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

func tableOf(t *testing.T, source catalog.Source) *catalog.Table {
	table := catalog.NewTable("t", source, catalog.Options{Host: sourcetest.Pool(t, 64<<20)})
	t.Cleanup(table.Close)
	return table
}

func imported(t *testing.T, schema *arrow.Schema, records ...arrow.RecordBatch) *catalog.Table {
	source, err := NewSource(schema, records...)
	if err != nil {
		t.Fatal(err)
	}
	return tableOf(t, source)
}

// exported loads columns, so that they are narrowed, and exports them in batches of batchRows.
func exported(t *testing.T, batchRows, textLimit int64, columns ...sourcetest.Column) (*arrow.Schema, []arrow.RecordBatch, error) {
	var names []string
	var types []plan.Type
	req := catalog.ScanRequest{BatchRows: batchRows}
	for i, c := range columns {
		names, types, req.Fields = append(names, c.Name), append(types, c.Type), append(req.Fields, i)
	}
	schema := Schema(names, types)
	var records []arrow.RecordBatch
	err := tableOf(t, sourcetest.New(1<<20, columns...)).Scan(t.Context(), req, func(b *memory.Batch) error {
		defer b.Release()
		more, err := export(schema, b, textLimit)
		records = append(records, more...)
		return err
	})
	return schema, records, err
}

func TestEveryTypeSurvivesARoundTrip(t *testing.T) {
	const rows = 300
	columns := append(sourcetest.Assorted(1, rows),
		sourcetest.Make("span", plan.Of(plan.Interval), rows, func(i int) plan.Value {
			return plan.IntervalValue(int32(i-9), int32(5-i), int64(i-100)*1e9)
		}),
		sourcetest.Make("nothing", plan.Of(plan.Null), rows, func(int) plan.Value { return sourcetest.Null }))
	schema, records, err := exported(t, 77, math.MaxInt32, columns...)
	if err != nil {
		t.Fatal(err)
	}
	sourcetest.Expect(t, imported(t, schema, records...), columns...)
}

func TestALargeRecordIsCutIntoParts(t *testing.T) {
	column := sourcetest.Integers("n", partRows+3, func(i int) int { return i })
	column.Values[partRows+1] = sourcetest.Null
	schema, records, err := exported(t, 0, math.MaxInt32, column)
	if err != nil || len(records) != 1 {
		t.Fatalf("got %d records and %v", len(records), err)
	}
	sourcetest.Expect(t, imported(t, schema, records...), column)
}

func TestArrowReadsWhatIsExported(t *testing.T) {
	for _, c := range []struct {
		typ   plan.Type
		value plan.Value
		want  string
	}{
		{plan.Of(plan.Bool), plan.IntValue(1), "bool true"},
		{plan.Of(plan.Int64), plan.IntValue(-3), "int64 -3"},
		{plan.Of(plan.Uint64), plan.Value{Int: plan.Of(plan.Uint64).Range().Hi}, "uint64 18446744073709551615"},
		{plan.Of(plan.Int128), plan.IntValue(-3), "decimal(38, 0) -3"},
		{plan.DecimalOf(15, 2), plan.IntValue(-105), "decimal(15, 2) -1.05"},
		{plan.Of(plan.Date), plan.IntValue(-1), "date32 1969-12-31"},
		{plan.Of(plan.Interval), plan.IntervalValue(-1, 2, 3), `month_day_nano_interval {"months":-1,"days":2,"nanoseconds":3000}`},
		{plan.Of(plan.String), plan.Value{Str: "é"}, "utf8 é"},
	} {
		values := []plan.Value{sourcetest.Null, c.value}
		_, records, err := exported(t, 0, math.MaxInt32, sourcetest.Make("c", c.typ, 2, func(i int) plan.Value { return values[i] }))
		if err != nil {
			t.Fatal(err)
		}
		a := records[0].Column(0)
		if got := a.DataType().String() + " " + a.ValueStr(1); got != c.want || !a.IsNull(0) || a.NullN() != 1 {
			t.Errorf("got %s with %d NULLs, want %s", got, a.NullN(), c.want)
		}
	}
}

func TestExportRespectsArrowsLimits(t *testing.T) {
	column := sourcetest.Strings("s", 10, func(i int) string { return strings.Repeat("x", i) })
	schema, records, err := exported(t, 0, 15, column)
	if err != nil || len(records) != 4 {
		t.Fatalf("got %d records and %v", len(records), err)
	}
	sourcetest.Expect(t, imported(t, schema, records...), column)
	_, _, err = exported(t, 0, 8, column)
	sourcetest.Fails(t, err, fault.Unsupported, `column "s" is longer`)
	long := sourcetest.Make("i", plan.Of(plan.Interval), 1, func(int) plan.Value { return plan.IntervalValue(0, 0, math.MaxInt64) })
	_, _, err = exported(t, 0, 8, long)
	sourcetest.Fails(t, err, fault.Unsupported, "too many hours")
}
