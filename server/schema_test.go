package server

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

func streamOf(t *testing.T, typ arrow.DataType) []byte {
	var stream bytes.Buffer
	notes := arrow.MetadataFrom(map[string]string{"k": "v"})
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: typ, Metadata: notes}}, &notes)
	if err := ipc.NewWriter(&stream, ipc.WithSchema(schema)).Close(); err != nil {
		t.Fatal(err)
	}
	return stream.Bytes()
}

// Without the check, one of these counts ends the process.
func TestDamagedSchemas(t *testing.T) {
	var typ arrow.DataType = arrow.ListOf(arrow.PrimitiveTypes.Int64)
	sound := streamOf(t, typ)
	if err := checkStreamSchema(sound); err != nil {
		t.Fatal(err)
	}
	refused := 0
	for at := 8; at+4 <= len(sound); at += 4 {
		damaged := slices.Clone(sound)
		binary.LittleEndian.PutUint32(damaged[at:], 1<<31-1)
		for _, err := range (handle{arguments: damaged}).requests {
			if errors.Is(err, errBadSchema) {
				refused++
			}
		}
	}
	if refused < 5 {
		t.Errorf("%d damaged schemas were refused, want one for each of the five vectors at least", refused)
	}
	for range mostSchemaDepth {
		typ = arrow.ListOf(typ)
	}
	if err := checkStreamSchema(streamOf(t, typ)); !errors.Is(err, errBadSchema) {
		t.Errorf("a schema that nests too deeply gave %v", err)
	}
}
