package arrowio

import (
	"math"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

func TestNestedValuesSurviveARoundTrip(t *testing.T) {
	columns := sourcetest.Nested(1, 200)
	schema, records, err := exported(t, 77, math.MaxInt32, columns...)
	if err != nil {
		t.Fatal(err)
	}
	sourcetest.Expect(t, imported(t, schema, records...), columns...)
	for _, record := range records[:1] {
		for i, c := range columns {
			values := ValuesOf(c.Type, record.Column(i))
			for row := range int(record.NumRows()) {
				if values(row) != c.Values[row] {
					t.Fatalf("%s, row %d: got %+v, want %+v", c.Type, row, values(row), c.Values[row])
				}
			}
		}
	}
}

func TestArrowsOtherNestedTypesAreConverted(t *testing.T) {
	small, words := arrow.PrimitiveTypes.Int8, &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}
	uuid := arrow.Field{Name: "u", Type: &arrow.FixedSizeBinaryType{ByteWidth: 16}}
	uuid.Metadata = arrow.NewMetadata([]string{"ARROW:extension:name"}, []string{"arrow.uuid"})
	for _, c := range []struct {
		typ        arrow.DataType
		json, want string
	}{
		{arrow.LargeListOf(small), `[1,null],[],null`, "TINYINT[]: [1, NULL] [] NULL"},
		{arrow.ListViewOf(words), `["b","a,"],["b"]`, "VARCHAR[]: [b, 'a,'] [b]"},
		{arrow.FixedSizeListOf(2, arrow.FixedWidthTypes.Float16), `[1,2],[3,0.5]`, "FLOAT[]: [1.0, 2.0] [3.0, 0.5]"},
		{arrow.MapOf(small, arrow.ListOf(small)), `[{"key":1,"value":[2]}],[]`, "MAP(TINYINT, TINYINT[]): {1=[2]} {}"},
		{arrow.StructOf(uuid), `{"u":"/wAAAAAAAAAAAAAAAAAAAQ=="},null`, "STRUCT(u UUID): {'u': ff000000-0000-0000-0000-000000000001} NULL"},
		{arrow.ListOf(arrow.FixedWidthTypes.Time32s), `[90000]`, `Arrow column "c" cannot be read: a value is out of range; mend the record`},
	} {
		table := fromJSON(t, c.typ, c.json)
		if got := listed(t, table, func(v plan.Value, typ plan.Type) string {
			if v.Null {
				return "NULL"
			}
			return string(spell.Append(nil, typ, v))
		}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.typ, got, c.want)
		}
	}
}
