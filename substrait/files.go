package substrait

import (
	"strings"
	"unicode/utf8"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// fileOptions reads the enhancement gqe.Files. It gives nil if there is none.
func (r *reader) fileOptions(files *pb.ReadRel_LocalFiles, schema *pb.NamedStruct) *reading.Options {
	var given extension.Files
	mark := r.push("localFiles")
	found := r.enhancement(files.GetAdvancedExtension(), &given)
	if r.pop(mark); !found {
		return nil
	}
	o := &reading.Options{Strict: true, Hive: new(false)}
	switch given.Format {
	case extension.Files_PARQUET:
		o.Format, o.Union, o.Filename, o.Ticks = reading.Parquet, &given.MissingColumns, given.PathColumn, given.Ticks
	case extension.Files_JSON_LINES:
		o.Format, o.Layout, o.Encoding = reading.JSON, "newline_delimited", "utf-8"
	case extension.Files_CSV:
		o.Format, o.Encoding, o.DecimalMark, o.Types = reading.CSV, "utf-8", '.', r.textTypes(schema)
		o.Delimiter, o.Quote = r.character("delimiter", given.Delimiter), r.character("quote", given.Quote)
		o.Header, o.Skip, o.Names, o.Width, o.Nulls = &given.Header, &given.SkipLines, given.Names, int(given.Width), given.Nulls
		if *o.Delimiter == 0 || *o.Delimiter == *o.Quote || given.SkipLines < 0 {
			r.fail("CSV needs a delimiter that is not the quote, and cannot skip fewer than 0 lines")
		}
	}
	return o
}

func (r *reader) character(what, text string) *byte {
	if len(text) > 1 || strings.ContainsAny(text, "\r\n") || text != "" && text[0] >= utf8.RuneSelf {
		r.fail("the %s must be one ASCII character, and no line end", what)
	}
	return new((text + "\x00")[0])
}

// textTypes gives the columns of a schema that are not text, which is what any other column is read as.
func (r *reader) textTypes(schema *pb.NamedStruct) (types []reading.Typed) {
	defer r.pop(r.push("baseSchema"))
	for _, field := range r.schema(schema) {
		switch t := r.typeOf("struct", field.typ); {
		case t == varchar:
		case field.name != "" && (t.IsNumber() || t == boolean || t == date || t.Kind == plan.Timestamp):
			types = append(types, reading.Typed{Name: field.name, Type: t})
		default:
			r.refuse("the column %q of a CSV file cannot be read as %s", field.name, t)
		}
	}
	return types
}
