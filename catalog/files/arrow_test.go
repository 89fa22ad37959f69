package files_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/fault"
)

// arrowForms writes rows twice over, as a file and as a stream.
func (f *fixture) arrowForms(rows string, fields []arrow.Field, options ...ipc.Option) (file, stream string) {
	schema := arrow.NewSchema(fields, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
	f.must(err)
	var a, b bytes.Buffer
	options = append(options, ipc.WithSchema(schema))
	fileWriter, err := ipc.NewFileWriter(&a, options...)
	f.must(err)
	streamWriter := ipc.NewWriter(&b, options...)
	for range 2 {
		f.must(fileWriter.Write(batch))
		f.must(streamWriter.Write(batch))
	}
	f.must(fileWriter.Close())
	f.must(streamWriter.Close())
	return a.String(), b.String()
}

var arrowFields = []arrow.Field{
	{Name: "n", Type: arrow.PrimitiveTypes.Int8, Nullable: true},
	{Name: "s", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, Nullable: true},
	{Name: "l", Type: arrow.ListOf(arrow.BinaryTypes.String), Nullable: true},
}

const arrowRows = `[{"n":1,"s":"é","l":["a",null]},{}]`

func TestArrowFilesAndStreams(t *testing.T) {
	const want = "n TINYINT 1|NULL|1|NULL; s VARCHAR é|NULL|é|NULL; l VARCHAR[] [a, NULL]|NULL|[a, NULL]|NULL"
	f := start(t)
	for _, options := range [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}} {
		file, stream := f.arrowForms(arrowRows, arrowFields, options...)
		for name, text := range map[string]string{"a.feather": file, "a.ARROWS": stream, "data": file, "a.arrow.gz": gzipped(stream)} {
			f.expect(want, plain, f.put(name, text))
		}
	}
	wider, _ := f.arrowForms(`[{"N":300}]`, []arrow.Field{{Name: "N", Type: arrow.PrimitiveTypes.Int64}})
	f.expect("N BIGINT 300|300|1|NULL|1|NULL; s VARCHAR NULL|NULL|é|NULL|é|NULL; l VARCHAR[] NULL|NULL|[a, NULL]|NULL|[a, NULL]|NULL",
		plain, f.put("b.arrow", wider), "a.feather")
	other, _ := f.arrowForms(`[]`, []arrow.Field{{Name: "n", Type: arrow.BinaryTypes.String}})
	f.expect(`!column "n" is VARCHAR in c.arrow`, plain, "a.feather", f.put("c.arrow", other))
}

func TestArrowColumnsOfTheNullType(t *testing.T) {
	f := start(t)
	file, _ := f.arrowForms(`[{"l":[null]}]`, []arrow.Field{{Name: "n", Type: arrow.Null, Nullable: true}, {Name: "l", Type: arrow.ListOf(arrow.Null)}})
	f.expect(`n NULL NULL|NULL; l "NULL"[] [NULL]|[NULL]`, plain, f.put("n.arrow", file))
}

func FuzzArrow(f *testing.F) {
	x := &fixture{TB: f}
	file, stream := x.arrowForms(arrowRows, arrowFields)
	fuzz(f, "t.arrow", file, stream)
}

func TestDamagedArrowIsAnError(t *testing.T) {
	f := start(t)
	file, stream := f.arrowForms(arrowRows, arrowFields)
	for _, text := range []string{file, stream} {
		for at := 0; at < len(text); at += 8 {
			f.expect("!d.arrow", plain, f.put("d.arrow", text[:at]))
		}
		for at := 3; at < len(text); at += 4 { // the high bytes of sizes and offsets
			if _, err := f.read(plain, f.put("d.arrow", text[:at]+"\x7f"+text[at+1:])); fault.KindOf(err) == fault.Internal {
				t.Errorf("at %d: %v", at, err)
			}
		}
	}
}
