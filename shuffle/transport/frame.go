package transport

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"sync"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gqe/gqe/internal/fault"
)

// A frame is a FlightData of which only data_body is set: a CRC-32C of the rest, a kind, and that kind's fields.
const (
	frameBytes = 2 << 20 // the most, well under the 4 MiB that gRPC accepts by default
	bodyField  = 1000
	sumAt      = 2 + 4 // after the field's tag, and its length as a varint of fixed width
	kindAt     = sumAt + 4
)

type kind byte

const (
	greeting  kind = iota // a step of the handshake
	heartbeat             // nothing
	farewell              // the sender is closing, and has sent all that it had
	more                  // further bytes of the last letter
	mapped                // a slab's number, and 1 if it could be mapped
	offered               // a slab's number, size and handle
	recalled              // a slab's number; its owner wants to free it
	unmapped              // a slab's number
	returned              // the numbers of loans that have been read

	// The rest start a letter.
	carried  // a message whose buffers follow
	lent     // a message whose buffers stay on the sender's card
	joined   // the sender has opened an attempt
	left     // the sender has finished with an attempt
	aborted  // the attempt failed; the header says why
	asked    // a call, numbered by the channel
	answered // its reply
	declined // its error
	dropped  // its caller has given up
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	frames     = new(framePool)
)

// framePool has a shelf for each power of two. Unlike gRPC's pools it does not zero bytes that are about to be overwritten.
type framePool [bits.UintSize]sync.Pool

func shelfFor(size int) int { return bits.Len(uint(max(size, 4<<10) - 1)) }

func (p *framePool) Get(size int) *[]byte {
	b, found := p[shelfFor(size)].Get().(*[]byte)
	if !found {
		b = new(make([]byte, 1<<shelfFor(size)))
	}
	*b = (*b)[:size]
	return b
}

func (p *framePool) Put(b *[]byte) { p[shelfFor(cap(*b))].Put(b) }

// outFrame is a frame that is being filled. It is sent once.
type outFrame struct{ bytes *[]byte }

// newFrame has room for so many bytes of fields, or for as many as a frame may have.
func newFrame(k kind, room int64) outFrame {
	b := frames.Get(int(min(kindAt+1+room, frameBytes)))
	*b = append((*b)[:kindAt], byte(k))
	return outFrame{b}
}

func (f outFrame) words(words ...uint64) outFrame {
	for _, w := range words {
		*f.bytes = binary.LittleEndian.AppendUint64(*f.bytes, w)
	}
	return f
}

func (f outFrame) text(text []byte) outFrame {
	*f.bytes = append(*f.bytes, text...)
	return f
}

// extend adds at most so many bytes, for the caller to fill.
func (f outFrame) extend(most int64) []byte {
	at := len(*f.bytes)
	*f.bytes = (*f.bytes)[:min(int64(at)+most, int64(cap(*f.bytes)), frameBytes)]
	return (*f.bytes)[at:]
}

func wordFrame(k kind, words ...uint64) outFrame {
	return newFrame(k, 8*int64(len(words))).words(words...)
}

func (f outFrame) seal() {
	b := *f.bytes
	protowire.AppendTag(b[:0], bodyField, protowire.BytesType)
	n := len(b) - sumAt
	b[2], b[3], b[4], b[5] = byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)|0x80, byte(n>>21)
	binary.LittleEndian.PutUint32(b[sumAt:], crc32.Checksum(b[kindAt:], castagnoli))
}

// inFrame is a FlightData as it arrived. Its receiver frees it.
type inFrame struct{ mem.Buffer }

func damaged(why string) error {
	return fault.New(fault.Corrupt, "a frame arrived damaged (%s); check the network between the ranks", why)
}

// unseal checks a frame, and gives its kind and fields.
func unseal(b []byte) (kind, *fields, error) {
	field, wire, n := protowire.ConsumeTag(b)
	if n < 0 || field != bodyField || wire != protowire.BytesType {
		return 0, nil, damaged("it has no body")
	}
	body, m := protowire.ConsumeBytes(b[n:])
	if m < 0 || n+m != len(b) || len(body) < 5 {
		return 0, nil, damaged("wrong length")
	}
	if binary.LittleEndian.Uint32(body) != crc32.Checksum(body[4:], castagnoli) {
		return 0, nil, damaged("wrong checksum")
	}
	return kind(body[4]), &fields{rest: body[5:]}, nil
}

// fields reads a frame. Past its end it gives zeros, and remembers that.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) word() uint64 {
	if len(f.rest) < 8 {
		f.rest, f.short = nil, true
		return 0
	}
	w := binary.LittleEndian.Uint64(f.rest)
	f.rest = f.rest[8:]
	return w
}

// take gives at most so many bytes.
func (f *fields) take(most int64) []byte {
	taken := f.rest[:min(most, int64(len(f.rest)))]
	f.rest = f.rest[len(taken):]
	return taken
}

// codec passes frames to and from gRPC without the copies and garbage of the generated FlightData. A server finds it by
// the content type that the dialler names.
type codec struct{ encoding.CodecV2 }

func init() { encoding.RegisterCodecV2(codec{encoding.GetCodecV2(proto.Name)}) }

func (codec) Name() string { return "gqe-frames" }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	f, ours := v.(outFrame)
	if !ours {
		return c.CodecV2.Marshal(v)
	}
	f.seal()
	return mem.BufferSlice{mem.NewBuffer(f.bytes, frames)}, nil
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	f, ours := v.(*inFrame)
	if !ours {
		return c.CodecV2.Unmarshal(data, v)
	}
	f.Buffer = data.MaterializeToBuffer(frames)
	return nil
}
