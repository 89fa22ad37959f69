package answer

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var arrowTypes = map[string]arrow.DataType{
	"int": arrow.PrimitiveTypes.Int32, "bigint": arrow.PrimitiveTypes.Int64, "double": arrow.PrimitiveTypes.Float64,
	"text": arrow.BinaryTypes.String, "date": arrow.FixedWidthTypes.Date32, "huge": &arrow.Decimal128Type{Precision: 38},
	"cents": &arrow.Decimal128Type{Precision: 38, Scale: 2}, "mills": &arrow.Decimal128Type{Precision: 38, Scale: 3},
}

// table makes columns called a, b and so on, from their types and a JSON array of rows.
func table(t *testing.T, types, rows string) *Table {
	t.Helper()
	var fields []arrow.Field
	for i, name := range strings.Fields(types) {
		fields = append(fields, arrow.Field{Name: string(rune('a' + i)), Type: arrowTypes[name], Nullable: true})
	}
	var cells [][]json.RawMessage
	if err := json.Unmarshal([]byte(rows), &cells); err != nil {
		t.Fatal(err)
	}
	schema := arrow.NewSchema(fields, nil)
	b := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer b.Release()
	// A record for each row, so that rows are gathered from several parts.
	var records []arrow.RecordBatch
	for _, row := range cells {
		for i, c := range row {
			if err := b.Field(i).UnmarshalJSON([]byte("[" + string(c) + "]")); err != nil {
				t.Fatal(err)
			}
		}
		records = append(records, b.NewRecordBatch())
	}
	out, err := FromRecords(t.Context(), schema, records...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestComparisons(t *testing.T) {
	const types, rows = "int text cents double", `[[2, "x", "-0.05", 1.5], [1, "y", "7.00", 0], [1, "z", null, 3e100]]`
	change := func(from, to string) string { return strings.Replace(rows, from, to, 1) }
	const unplaced = "differ from the recorded answer"
	for name, c := range map[string]struct{ types, rows, whole, digest string }{
		"same":            {types, rows, "", ""},
		"wider integer":   {"bigint text cents double", rows, "", ""},
		"ties reordered":  {types, `[[2, "x", "-0.05", 1.5], [1, "z", null, 3e100], [1, "y", "7.00", 0]]`, "", ""},
		"float close":     {types, change("1.5", "1.500000001"), "", ""},
		"float far":       {types, change("1.5", "1.500000002"), "row 1, column d: got 1.500000002, want 1.5", "row 1, column d"},
		"float not zero":  {types, change(", 0]", ", 1e-300]"), "row 2, column d", "row 2, column d"},
		"float NaN":       {types, change("1.5", `"NaN"`), "got NaN", "got NaN"},
		"float infinite":  {types, change("3e100", `"+Inf"`), "got +Inf", "got +Inf"},
		"float NULL":      {types, change(", 0]", ", null]"), "got NULL, want 0", unplaced},
		"wrong cent":      {types, change("-0.05", "-0.06"), `row 1, column c: got "-0.06", want "-0.05"`, unplaced},
		"wrong sign":      {types, change("-0.05", "0.05"), `got "0.05"`, unplaced},
		"zero for NULL":   {types, change("null", `"0"`), `got "0.00", want NULL`, unplaced},
		"wrong text":      {types, change(`"y"`, `"y "`), "row 2, column b", unplaced},
		"wrong order":     {types, `[[1, "y", "7.00", 0], [1, "z", null, 3e100], [2, "x", "-0.05", 1.5]]`, "row 1, column a", unplaced},
		"ties apart":      {types, `[[1, "y", "7.00", 0], [2, "x", "-0.05", 1.5], [1, "z", null, 3e100]]`, "row 1, column a", unplaced},
		"row repeated":    {types, change(`"z", null, 3e100`, `"y", "7.00", 0`), "row 3, column b", unplaced},
		"values swapped":  {types, `[[2, "x", "-0.05", 1.5], [1, "y", "7.00", 3e100], [1, "z", null, 0]]`, "row 2, column d", "row 2, column d"},
		"row missing":     {types, change(`, [1, "z", null, 3e100]`, ""), "got 2 rows, want 3", "got 2 rows, want 3"},
		"row extra":       {types, change("]]", `], [0, "", null, 0]]`), "got 4 rows, want 3", "got 4 rows, want 3"},
		"no rows":         {types, "[]", "got 0 rows", "got 0 rows"},
		"column missing":  {"int", "[[2], [1], [1]]", "got 1 columns, want 4", "got 1 columns"},
		"wrong scale":     {"int text mills double", rows, "column c: got type decimal(*,3), want decimal(*,2)", "column c: got type"},
		"float for exact": {"double text cents double", rows, "column a: got type float, want integer", "column a: got type"},
		"text for number": {"text text cents double", `[["2", "x", "-0.05", 1.5]]`, "got type varchar", "got type varchar"},
	} {
		t.Run(name, func(t *testing.T) {
			want, sortedBy := table(t, types, rows), []string{"A"}
			if err := want.SettleTies(sortedBy); err != nil {
				t.Fatal(err)
			}
			expect(t, want.Compare(table(t, c.types, c.rows), sortedBy), c.whole)
			var digest Digest
			text, err := json.Marshal(want.Digest())
			if err != nil || json.Unmarshal(text, &digest) != nil {
				t.Fatalf("the digest %s does not survive JSON: %v", text, err)
			}
			expect(t, digest.Compare(table(t, c.types, c.rows), sortedBy), c.digest)
		})
	}
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestHugeIntegerStandsForDuckDBsFloat(t *testing.T) {
	want := table(t, "double", "[[null], [6202]]")
	expect(t, want.Compare(table(t, "huge", `[["6202"], [null]]`), nil), "")
	expect(t, want.Compare(table(t, "huge", `[["6203"], [null]]`), nil), "got 6203, want 6202")
	expect(t, want.Compare(table(t, "bigint", "[[6202], [null]]"), nil), "got type integer")
}

func TestValuesArePrintedInFull(t *testing.T) {
	got := table(t, "cents date", `[["-123456789012345678901234567.89", "1995-03-15"]]`).rows[0]
	if got[0].text != "-123456789012345678901234567.89" || got[1].text != "1995-03-15" {
		t.Errorf("got %v", got)
	}
}

func TestUnknownSortKey(t *testing.T) {
	expect(t, table(t, "int", "[[1]]").SettleTies([]string{"z"}), `no column "z"`)
}
