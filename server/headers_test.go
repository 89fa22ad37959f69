package server

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
)

// Without the check, some of these counts end the process.
func TestDamagedHeaders(t *testing.T) {
	f := start(t, engine.Options{}, Options{})
	notes := arrow.MetadataFrom(map[string]string{"k": "v"})
	record := f.record(`[{"l": [1], "v": "longer than a view holds", "d": "a"}]`,
		arrow.Field{Name: "l", Type: arrow.ListOf(arrow.PrimitiveTypes.Int64), Metadata: notes},
		arrow.Field{Name: "v", Type: arrow.BinaryTypes.StringView},
		arrow.Field{Name: "d", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}})
	var stream bytes.Buffer
	w := ipc.NewWriter(&stream, ipc.WithSchema(record.Schema()))
	check(t, errors.Join(w.Write(record), w.Close()))
	check(t, checkStream(stream.Bytes()))
	refused := 0
	for at := 0; at+4 <= stream.Len(); at += 4 {
		damaged := slices.Clone(stream.Bytes())
		binary.LittleEndian.PutUint32(damaged[at:], 1<<31-1)
		for _, err := range (handle{arguments: damaged}).requests {
			if errors.Is(err, errBadHeader) {
				refused++
			}
		}
	}
	if refused == 0 {
		t.Error("no damaged header was refused")
	}

	deep := arrow.PrimitiveTypes.Int64
	for range mostSchemaDepth + 1 {
		deep = arrow.ListOf(deep)
	}
	none, err := array.NewRecordReader(arrow.NewSchema([]arrow.Field{{Name: "x", Type: deep}}, nil), nil)
	check(t, err)
	f.fails(codes.InvalidArgument, "nests more than")(f.client.ExecuteIngest(f.Context(), none, &flightsql.ExecuteIngestOpts{
		Table: "t", TableDefinitionOptions: &flightsql.TableDefinitionOptions{},
	}))
}

func TestAHandleOfAnotherVersionIsRefused(t *testing.T) {
	encoded, err := handle{sql: []byte("select 1")}.encode()
	check(t, err)
	if h, err := decodeHandle(encoded); err != nil || string(h.sql) != "select 1" {
		t.Fatalf("got %+v and %v", h, err)
	}
	encoded[0]++
	if _, err := decodeHandle(encoded); err != errBadHandle {
		t.Errorf("got %v", err)
	}
}
