package ipc

import (
	"encoding/binary"
	"errors"

	"github.com/gqe/gqe/catalog/internal/input"
)

// Arrow's library allocates by the counts in a file's metadata before it checks them, and to run out of memory ends the
// process. So they are checked here first. A read outside the metadata panics, which eachBatch takes for damage too.

// The places of the members of Arrow's tables.
const (
	footerSchema, footerDictionaries, footerBatches, footerPairs = 1, 2, 3, 4
	messageKind, messageHeader, messageBody, messagePairs        = 1, 2, 3, 4
	schemaFields, schemaPairs                                    = 1, 2
	fieldKind, fieldType, fieldChildren, fieldPairs              = 2, 3, 5, 6
	unionIDs, dictionaryBatch, batchBufferCounts                 = 1, 1, 4

	kindSchema, kindDictionary, kindUnion = 1, 2, 14
	deepest                               = 64
)

var errCounts = errors.New("it ends early, or its metadata claims more than it holds")

// table is one of a FlatBuffer's.
type table struct {
	bytes []byte
	at    int
}

func (t table) word(at int) int   { return int(binary.LittleEndian.Uint32(t.bytes[at:])) }
func (t table) long(at int) int64 { return int64(binary.LittleEndian.Uint64(t.bytes[at:])) }

// follow is the table, or vector, that the offset at a place points to.
func (t table) follow(at int) table { return table{t.bytes, int(uint32(at + t.word(at)))} }

// member is where one lies, or 0 if it is absent.
func (t table) member(place int) int {
	offsets := t.bytes[t.at-int(int32(t.word(t.at))):]
	if at := 4 + 2*place; at < int(binary.LittleEndian.Uint16(offsets)) && binary.LittleEndian.Uint16(offsets[at:]) != 0 {
		return t.at + int(binary.LittleEndian.Uint16(offsets[at:]))
	}
	return 0
}

func (t table) child(place int) table {
	if t.member(place) == 0 {
		panic("a part of its metadata is missing")
	}
	return t.follow(t.member(place))
}

func (t table) is(place int, kind byte) bool {
	return t.member(place) != 0 && t.bytes[t.member(place)] == kind
}

// vector gives where each element of a member lies.
func (t table) vector(place, size int) (elements []int) {
	if t.member(place) == 0 {
		return nil
	}
	start := t.child(place).at + 4
	end := start + size*t.word(start-4)
	if end > len(t.bytes) {
		panic(errCounts)
	}
	for at := start; at < end; at += size {
		elements = append(elements, at)
	}
	return elements
}

func (t table) verifySchema() {
	room := len(t.bytes) / 4 // fields that point to each other would never end
	var verify func(fields []int, depth int)
	verify = func(fields []int, depth int) {
		if room -= len(fields); room < 0 || depth > deepest {
			panic(errCounts)
		}
		for _, at := range fields {
			field := t.follow(at)
			if room -= len(field.vector(fieldPairs, 4)); field.is(fieldKind, kindUnion) {
				field.child(fieldType).vector(unionIDs, 4)
			}
			verify(field.vector(fieldChildren, 4), depth+1)
		}
	}
	t.vector(schemaPairs, 4)
	verify(t.vector(schemaFields, 4), 0)
}

func bytesAt(f *input.File, offset, size int64) table {
	if offset < 0 || size < 0 || size > min(f.Size-offset, 64<<20) {
		panic(errCounts)
	}
	t := table{bytes: make([]byte, size)}
	if _, err := f.ReadAt(t.bytes, offset); err != nil {
		panic(err)
	}
	return t
}

// verifyMessage gives the offset of the next, or 0 at the mark that ends a stream.
func verifyMessage(f *input.File, offset int64) int64 {
	prefix := bytesAt(f, offset, 8)
	size := int64(prefix.word(4))
	if string(prefix.bytes[:4]) != StreamMagic {
		panic("a message lacks its mark, or is from before Arrow 0.15")
	} else if size == 0 {
		return 0
	}
	message := bytesAt(f, offset+8, size).follow(0)
	message.vector(messagePairs, 4)
	header := message.child(messageHeader)
	if message.is(messageKind, kindSchema) {
		header.verifySchema()
	} else {
		if message.is(messageKind, kindDictionary) {
			header = header.child(dictionaryBatch)
		}
		for _, at := range header.vector(batchBufferCounts, 8) {
			if uint64(header.long(at)) > uint64(size) {
				panic(errCounts)
			}
		}
	}
	if offset += 8 + size; message.member(messageBody) == 0 {
		return offset
	}
	body := message.long(message.member(messageBody))
	if body < 0 || body > f.Size-offset {
		panic(errCounts)
	}
	return offset + body
}

func verifyStream(f *input.File) {
	offset := int64(0)
	for next := verifyMessage(f, 0); next != 0; next = verifyMessage(f, next) {
		offset = next
	}
	if offset+8 != f.Size {
		panic("more follows the end of its stream")
	}
}

func verifyFile(f *input.File) {
	end := f.Size - int64(4+len(FileMagic))
	size := int64(bytesAt(f, end, 4).word(0))
	footer := bytesAt(f, end-size, size).follow(0)
	footer.child(footerSchema).verifySchema()
	footer.vector(footerPairs, 4)
	for _, at := range append(footer.vector(footerDictionaries, 24), footer.vector(footerBatches, 24)...) {
		verifyMessage(f, footer.long(at))
	}
}
