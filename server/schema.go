package server

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/gqe/gqe/internal/fault"
)

const mostSchemaDepth = 64

var errBadSchema = fault.New(fault.Query, "the Arrow schema is damaged, or nests more than %d deep; send it again", mostSchemaDepth)

// checkSchema refuses an IPC message whose schema claims more than its bytes can hold. Arrow's reader believes the counts and
// follows any cycle, and a process cannot recover from running out of memory or stack.
func checkSchema(message []byte) (err error) {
	if len(message) == 0 {
		return nil
	}
	defer func() {
		if recover() != nil { // an offset is out of range
			err = errBadSchema
		}
	}()
	const headerKind, header, schemaKind, fields, metadata = 1, 2, 1, 1, 2
	b := &flatbuffer{data: message, room: len(message) / 4}
	root := b.follow(0)
	if kind := b.slot(root, headerKind); kind == 0 || message[kind] != schemaKind {
		return nil
	}
	schema := b.follow(b.slot(root, header))
	b.vector(schema, metadata)
	if !b.fieldsFit(schema, fields, 0) {
		return errBadSchema
	}
	return nil
}

// checkStreamSchema is checkSchema for the first message of an IPC stream.
func checkStreamSchema(stream []byte) error {
	if len(stream) >= 4 && binary.LittleEndian.Uint32(stream) == 1<<32-1 { // the continuation marker
		stream = stream[4:]
	}
	if len(stream) < 4 || int(binary.LittleEndian.Uint32(stream)) > len(stream)-4 {
		return errBadSchema
	}
	return checkSchema(stream[4:][:binary.LittleEndian.Uint32(stream)])
}

// flatbuffer reads tables by the slot numbers of Arrow's Schema.fbs. Offsets wrap at 32 bits, as they do in Arrow's reader.
type flatbuffer struct {
	data []byte
	room int // for the elements of vectors
}

func (b *flatbuffer) word(at uint32) uint32 { return binary.LittleEndian.Uint32(b.data[at:]) }

func (b *flatbuffer) follow(at uint32) uint32 { return at + b.word(at) }

// slot is where a table's field lies, or 0 if it is absent.
func (b *flatbuffer) slot(table, index uint32) uint32 {
	half := func(at uint32) uint32 { return uint32(binary.LittleEndian.Uint16(b.data[at:])) }
	offsets, entry := table-b.word(table), 4+2*index
	if entry >= half(offsets) || half(offsets+entry) == 0 {
		return 0
	}
	return table + half(offsets+entry)
}

func (b *flatbuffer) vector(table, index uint32) (first, count uint32) {
	at := b.slot(table, index)
	if at == 0 {
		return 0, 0
	}
	at = b.follow(at)
	b.room -= int(b.word(at))
	return at + 4, b.word(at)
}

func (b *flatbuffer) fieldsFit(table, index uint32, depth int) bool {
	const typeKind, typeTable, children, metadata, unionKind, typeIDs = 2, 3, 5, 6, 14, 1
	first, count := b.vector(table, index)
	if b.room < 0 || depth > mostSchemaDepth {
		return false
	}
	for i := range count {
		field := b.follow(first + 4*i)
		b.vector(field, metadata)
		if kind := b.slot(field, typeKind); kind != 0 && b.data[kind] == unionKind {
			b.vector(b.follow(b.slot(field, typeTable)), typeIDs)
		}
		if !b.fieldsFit(field, children, depth+1) {
			return false
		}
	}
	return true
}

func (s *service) DoPut(stream flight.FlightService_DoPutServer) error {
	checked := &checkedPut{FlightService_DoPutServer: stream}
	err := s.FlightServer.DoPut(checked)
	if checked.refused != nil { // Arrow's dispatcher keeps only the text
		return checked.refused
	}
	return err
}

type checkedPut struct {
	flight.FlightService_DoPutServer
	refused error
}

func (p *checkedPut) Recv() (*flight.FlightData, error) {
	data, err := p.FlightService_DoPutServer.Recv()
	if err == nil && p.refused == nil {
		p.refused = checkSchema(data.DataHeader)
	}
	if p.refused != nil {
		return nil, p.refused
	}
	return data, err
}
