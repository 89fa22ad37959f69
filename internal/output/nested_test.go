package output

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
)

func TestNestedValuesInTextFormats(t *testing.T) {
	text, number := arrow.BinaryTypes.String, arrow.PrimitiveTypes.Float64
	document := arrow.Field{Name: "j", Type: text, Nullable: true, Metadata: arrow.NewMetadata([]string{"gqe.type"}, []string{"JSON"})}
	record := parse(t, `[{"l": ["a b", "c,", null], "s": {"j": "{\"k\":\n [1]}"}, "m": [{"key": 1, "value": ["Inf"]}], "b": "/yI="}, {"l": []}]`,
		arrow.Field{Name: "l", Type: arrow.ListOf(text), Nullable: true},
		arrow.Field{Name: "s", Type: arrow.StructOf(document), Nullable: true},
		arrow.Field{Name: "m", Type: arrow.MapOf(arrow.PrimitiveTypes.Int8, arrow.ListOf(number)), Nullable: true},
		arrow.Field{Name: "b", Type: arrow.BinaryTypes.Binary, Nullable: true})
	for format, want := range map[Format]string{
		CSV: "l,s,m,b\n\"[a b, 'c,', NULL]\",\"{'j': '{\"\"k\"\":\n [1]}'}\",{1=[inf]},\\xFF\\x22\n[],,,\n",
		JSON: `{"l":["a b","c,",null],"s":{"j":{"k":[1]}},"m":{"1":[Infinity]},"b":"\\xFF\\x22"}
{"l":[],"s":null,"m":null,"b":null}
`,
	} {
		if got := written(t, Options{Format: format}, nil, record.Schema(), record); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
	if file := written(t, Options{Format: Parquet}, nil, record.Schema(), record, record); file[len(file)-4:] != "PAR1" {
		t.Errorf("the Parquet file ends with %q", file[len(file)-4:])
	}
}
