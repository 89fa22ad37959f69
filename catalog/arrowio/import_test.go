package arrowio

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// fromJSON makes a table of one column, which is a slice of the array from its second value on. It fails t if the array is
// never released.
func fromJSON(t *testing.T, typ arrow.DataType, json string) *catalog.Table {
	allocator := arrowmem.NewCheckedAllocator(arrowmem.DefaultAllocator)
	t.Cleanup(func() { allocator.AssertSize(t, 0) })
	a, _, err := array.FromJSON(allocator, typ, strings.NewReader("[null,"+json+"]"))
	if err != nil {
		t.Fatal(err)
	}
	defer a.Release()
	return fromArray(t, a, 1)
}

func fromArray(t *testing.T, a arrow.Array, from int64) *catalog.Table {
	whole := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "c", Type: a.DataType()}}, nil), []arrow.Array{a}, -1)
	defer whole.Release()
	record := whole.NewSlice(from, whole.NumRows())
	defer record.Release()
	return imported(t, record.Schema(), record)
}

func literals(t *testing.T, table *catalog.Table) string { return listed(t, table, plan.Value.Literal) }

func listed(t *testing.T, table *catalog.Table, format func(plan.Value, plan.Type) string) string {
	values, err := sourcetest.Scan(t, table, 0)
	if err != nil {
		return err.Error()
	}
	typ := table.Fields()[0].Type
	text := typ.String() + ":"
	for _, v := range values {
		text += " " + format(v, typ)
	}
	return text
}

func TestArrowsOtherTypesAreConverted(t *testing.T) {
	dictionary := func(values arrow.DataType) arrow.DataType {
		return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: values}
	}
	fixed := arrow.FixedWidthTypes
	for _, c := range []struct {
		typ        arrow.DataType
		json, want string
	}{
		{arrow.BinaryTypes.String, `"a",null,"bc"`, "VARCHAR: 'a' NULL 'bc'"},
		{arrow.BinaryTypes.String, `""`, "VARCHAR: ''"},
		{arrow.BinaryTypes.LargeString, `"a",null,""`, "VARCHAR: 'a' NULL ''"},
		{arrow.BinaryTypes.StringView, `"a",null,"longer than a view"`, "VARCHAR: 'a' NULL 'longer than a view'"},
		{dictionary(arrow.BinaryTypes.String), `"b",null,"a","b"`, "VARCHAR: 'b' NULL 'a' 'b'"},
		{dictionary(arrow.BinaryTypes.String), `null`, "VARCHAR: NULL"},
		{dictionary(arrow.PrimitiveTypes.Int64), `7,null,-7,7`, "BIGINT: 7 NULL -7 7"},
		{fixed.Boolean, `true,false,null`, "BOOLEAN: true false NULL"},
		{fixed.Float16, `1.5,-2`, "FLOAT: 1.5 -2"},
		{&arrow.Decimal32Type{Precision: 5, Scale: 1}, `"-1.5"`, "DECIMAL(5,1): -1.5"},
		{&arrow.Decimal64Type{Precision: 12, Scale: 1}, `"-1.5"`, "DECIMAL(12,1): -1.5"},
		{fixed.Date64, `"1969-12-30"`, "DATE: DATE '1969-12-30'"},
		{&arrow.TimestampType{Unit: arrow.Second}, `60`, "TIMESTAMP: TIMESTAMP '1970-01-01 00:01:00'"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `-1`, "TIMESTAMP: TIMESTAMP '1969-12-31 23:59:59.999999'"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `-9223372036854775807`, "TIMESTAMP: TIMESTAMP '-infinity'"},
		{fixed.Timestamp_s, `9000000000000000`, `Arrow column "c" cannot be read: a value is out of range; mend the record`},
		{fixed.Duration_ms, `-2`, "INTERVAL: INTERVAL '0 months 0 days -2000 microseconds'"},
		{fixed.MonthInterval, `{"months":3}`, "INTERVAL: INTERVAL '3 months 0 days 0 microseconds'"},
		{fixed.DayTimeInterval, `{"days":1,"milliseconds":2}`, "INTERVAL: INTERVAL '0 months 1 days 2000 microseconds'"},
		{arrow.BinaryTypes.LargeBinary, `"/wA=",null`, `BLOB: BLOB "\xff\x00" NULL`},
		{&arrow.Decimal256Type{Precision: 50}, `"1"`, `column "c" of t cannot be read: it is Arrow's decimal256(50, 0); leave it out of the query`},
	} {
		if got := literals(t, fromJSON(t, c.typ, c.json)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.typ, got, c.want)
		}
	}
}

func TestDictionariesWithNullsSpareEntriesAndBadIndexes(t *testing.T) {
	parse := func(typ arrow.DataType, json string) arrow.Array {
		a, _, err := array.FromJSON(arrowmem.DefaultAllocator, typ, strings.NewReader(json))
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	typ := &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}
	for indexes, want := range map[string]string{
		"[2,1]": "VARCHAR: 'a' NULL", "[0,1,2,null,0]": "VARCHAR: 'z' NULL 'a' NULL 'z'", "[1,1,1]": "VARCHAR: NULL NULL NULL",
		"[0,3]": "outside its dictionary", "[-1]": "outside its dictionary",
	} {
		a := array.NewDictionaryArray(typ, parse(typ.IndexType, indexes), parse(typ.ValueType, `["z",null,"a"]`))
		if got := literals(t, fromArray(t, a, 0)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", indexes, got, want)
		}
	}
}

func TestMalformedStringsAreRefused(t *testing.T) {
	for _, c := range []struct {
		offsets    []int32
		text, want string
	}{{[]int32{0, 2, 1, 3}, "abc", "do not ascend"}, {[]int32{0, 1, 2, 3}, "aé", "not valid UTF-8"}, {[]int32{0, 1}, "\xff", "not valid UTF-8"}} {
		buffers := []*arrowmem.Buffer{nil, arrowmem.NewBufferBytes(memory.AsBytes(c.offsets)), arrowmem.NewBufferBytes([]byte(c.text))}
		a := array.MakeFromData(array.NewData(arrow.BinaryTypes.String, len(c.offsets)-1, buffers, nil, 0, 0))
		_, err := sourcetest.Scan(t, fromArray(t, a, 0), 0)
		sourcetest.Fails(t, err, fault.Corrupt, `"c"`, c.want)
	}
}

func TestRecordsMustFitTheSchema(t *testing.T) {
	record := func(columns ...sourcetest.Column) arrow.RecordBatch {
		_, records, err := exported(t, 0, math.MaxInt32, columns...)
		if err != nil {
			t.Fatal(err)
		}
		return records[0]
	}
	a, b := sourcetest.Integers("a", 1, func(int) int { return 1 }), sourcetest.Integers("b", 1, func(int) int { return 1 })
	good := []arrow.RecordBatch{record(a)}
	for want, bad := range map[string]arrow.RecordBatch{
		"it is nil": nil, "2 columns, not 1": record(a, b), `"b" in place of "a"`: record(b),
		"is utf8, not int64": record(sourcetest.Strings("a", 1, func(int) string { return "" })),
	} {
		_, err := NewSource(good[0].Schema(), append(slices.Clone(good), bad)...)
		sourcetest.Fails(t, err, fault.Query, "record 1", want)
	}
}
