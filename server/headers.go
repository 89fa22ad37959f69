package server

import (
	"encoding/binary"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/gqe/gqe/internal/fault"
)

const mostSchemaDepth = 64

var errBadHeader = fault.New(fault.Query, "the Arrow data is damaged, or its schema nests more than %d deep; send it again", mostSchemaDepth)

// checkHeader refuses the header of an IPC message if it claims more than its bytes can hold. Arrow's reader believes the
// counts and follows any cycle, and a process cannot recover from running out of memory or stack.
func checkHeader(message []byte) (bodyBytes uint64, err error) {
	if len(message) == 0 {
		return 0, nil
	}
	defer func() {
		if recover() != nil { // an offset is out of range
			err = errBadHeader
		}
	}()
	const headerKind, header, bodyLength, metadata = 1, 2, 3, 4
	const schemaKind, dictionaryKind, recordKind = 1, 2, 3
	const schemaFields, schemaMetadata, dictionaryData = 1, 2, 1
	b := &flatbuffer{data: message, room: len(message) / 4}
	root := b.follow(0)
	b.vector(root, metadata)
	fits := false
	switch table := b.follow(b.slot(root, header)); message[b.slot(root, headerKind)] {
	case schemaKind:
		b.vector(table, schemaMetadata)
		fits = b.fieldsFit(table, schemaFields, 0)
	case dictionaryKind:
		fits = b.buffersFit(b.follow(b.slot(table, dictionaryData)))
	case recordKind:
		fits = b.buffersFit(table)
	}
	if !fits || b.slot(root, headerKind) == 0 || b.slot(root, header) == 0 {
		return 0, errBadHeader
	}
	if at := b.slot(root, bodyLength); at != 0 {
		bodyBytes = binary.LittleEndian.Uint64(message[at:])
	}
	return bodyBytes, nil
}

// checkStream is checkHeader for each message of an IPC stream.
func checkStream(stream []byte) error {
	for len(stream) >= 4 {
		size := binary.LittleEndian.Uint32(stream)
		if stream = stream[4:]; size == 1<<32-1 { // the continuation marker
			continue
		}
		if int(size) > len(stream) {
			return errBadHeader
		}
		body, err := checkHeader(stream[:size])
		if stream = stream[size:]; err != nil || body > uint64(len(stream)) {
			return errBadHeader
		}
		stream = stream[body:]
	}
	return nil
}

// flatbuffer reads tables by the slot numbers of Arrow's Message.fbs and Schema.fbs. Offsets wrap at 32 bits, as in Arrow's reader.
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

// buffersFit checks how many buffers a record claims for its string views.
func (b *flatbuffer) buffersFit(record uint32) bool {
	const variadicCounts = 4
	first, count := b.vector(record, variadicCounts)
	for i := uint32(0); i < count && b.room >= 0; i++ {
		b.room -= int(min(binary.LittleEndian.Uint64(b.data[first+8*i:]), uint64(len(b.data))))
	}
	return b.room >= 0
}

func (s *service) DoPut(stream flight.FlightService_DoPutServer) error {
	checked := &checkedPut{FlightService_DoPutServer: stream}
	err := s.FlightServer.DoPut(checked)
	if err != nil || checked.refused != nil {
		hearOut(stream)
	}
	if checked.refused != nil { // Arrow's dispatcher keeps only the text
		return checked.refused
	}
	return err
}

// hearOut discards the rest of a refused upload, for a while. A client that is still writing when the call ends reports only
// that its write failed, and never the reason.
func hearOut(stream flight.FlightService_DoPutServer) {
	ended := make(chan struct{})
	go func() { // Recv fails once the call has ended
		defer close(ended)
		for {
			if _, err := stream.Recv(); err != nil {
				return
			}
		}
	}()
	select {
	case <-ended:
	case <-time.After(2 * time.Second):
	}
}

type checkedPut struct {
	flight.FlightService_DoPutServer
	refused error
}

func (p *checkedPut) Recv() (*flight.FlightData, error) {
	data, err := p.FlightService_DoPutServer.Recv()
	if err == nil && p.refused == nil {
		_, p.refused = checkHeader(data.DataHeader)
	}
	if p.refused != nil {
		return nil, p.refused
	}
	return data, err
}
