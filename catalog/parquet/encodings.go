package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/bitpack"
)

// These decode Parquet's integer encodings into room that the caller sized, so that a damaged count allocates nothing.
// Their input must have memory.Slack of spare capacity.

var errShortPage = errors.New("a page has fewer values than its header says")

// decodeHybrid fills out from runs that are each either one value repeated, or values packed in so many bits.
func decodeHybrid(out []uint32, in []byte, bits int) error {
	if bits > 32 {
		return errors.New("a page packs its values in more than 32 bits")
	}
	for len(out) > 0 {
		header, n := binary.Uvarint(in)
		if n <= 0 || header>>33 != 0 {
			return errShortPage
		}
		in = in[n:]
		count, size := int(header>>1), (bits+7)/8
		if header&1 == 1 {
			// The last run may stop at its last real value, without the padding that its header counts.
			count = min(8*count, len(out))
			size = (count*bits + 7) / 8
		}
		if count = min(count, len(out)); size > len(in) {
			return errShortPage
		}
		if header&1 == 1 && bits > 0 {
			bitpack.Unpack(out[:count], in, uint(bits))
		} else {
			var v [4]byte
			copy(v[:], in[:size])
			fill(out[:count], le.Uint32(v[:]))
		}
		out, in = out[count:], in[size:]
	}
	return nil
}

func fill[T any](out []T, v T) {
	done := min(len(out), 16)
	for i := range out[:done] {
		out[i] = v
	}
	for ; done < len(out); done *= 2 {
		copy(out[done:], out[:done])
	}
}

// isRunOfOnes reports whether in starts with a run of at least n ones, as the levels of a page without NULLs do.
func isRunOfOnes(in []byte, n int) bool {
	header, size := binary.Uvarint(in)
	return size > 0 && size < len(in) && header&1 == 0 && header>>1 >= uint64(n) && in[size] == 1
}

// cutPrefixed splits in after the bytes that its first four count.
func cutPrefixed(in []byte) (counted, rest []byte, err error) {
	if len(in) < 4 || int(le.Uint32(in)) > len(in)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(le.Uint32(in))
	return in[4:end], in[end:], nil
}

// varints reads integers until one is damaged, after which it gives zeros.
type varints struct {
	rest    []byte
	damaged bool
}

func (r *varints) unsigned() uint64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *varints) signed() int64 {
	v := r.unsigned()
	return int64(v>>1) ^ -int64(v&1)
}

// decodeDeltas fills out from DELTA_BINARY_PACKED, and gives the bytes that follow.
func decodeDeltas(out []int64, in []byte) ([]byte, error) {
	r := varints{rest: in}
	blockSize, miniBlocks, count, last := r.unsigned(), r.unsigned(), r.unsigned(), r.signed()
	if r.damaged || count != uint64(len(out)) || miniBlocks == 0 || blockSize < miniBlocks || blockSize > 1<<30 {
		return nil, errors.New("a page of deltas has a damaged header")
	}
	if count == 0 {
		return r.rest, nil
	}
	out[0], out = last, out[1:]
	for perMini := int(blockSize / miniBlocks); len(out) > 0; {
		least := r.signed()
		if r.damaged || miniBlocks > uint64(len(r.rest)) {
			return nil, errShortPage
		}
		widths := r.rest[:miniBlocks]
		for r.rest = r.rest[miniBlocks:]; len(widths) > 0 && len(out) > 0; widths = widths[1:] {
			bits, mini := int(widths[0]), out[:min(perMini, len(out))]
			if bits > 64 || (len(mini)*bits+7)/8 > len(r.rest) {
				return nil, errShortPage
			}
			if bits == 0 {
				clear(mini)
			} else {
				bitpack.Unpack(mini, r.rest, uint(bits))
			}
			for i, delta := range mini {
				last += least + delta
				mini[i] = last
			}
			out, r.rest = out[len(mini):], r.rest[min(perMini*bits/8, len(r.rest)):]
		}
	}
	return r.rest, nil
}

// joinStreams undoes BYTE_STREAM_SPLIT, which stores the first byte of every value, then the second, and so on.
func joinStreams(out, in []byte, width int) error {
	if len(in) != len(out) {
		return errShortPage
	}
	n := len(out) / width
	for k := range width {
		for i, b := range in[k*n:][:n] {
			out[i*width+k] = b
		}
	}
	return nil
}

// appendHybrid encodes values of so many bits as one run. out must have hybridBound of spare capacity, and so must values
// have 7 elements.
func appendHybrid(out []byte, values []uint32, bits int) []byte {
	same := true
	for i := 1; same && i < len(values); i++ {
		same = values[i] == values[0]
	}
	if len(values) == 0 {
		return out
	}
	if same {
		return appendRun(out, values[0], len(values), bits)
	}
	groups := (len(values) + 7) / 8
	clear(values[len(values) : 8*groups])
	out = binary.AppendUvarint(out, uint64(groups)<<1|1)
	bitpack.Pack(out[len(out):cap(out)], values[:8*groups], uint(bits))
	return out[:len(out)+groups*bits]
}

// appendRun encodes n copies of v.
func appendRun(out []byte, v uint32, n, bits int) []byte {
	out = binary.AppendUvarint(out, uint64(n)<<1)
	return le.AppendUint32(out, v)[:len(out)+(bits+7)/8]
}

// hybridBound is room enough for n values of up to 16 bits.
func hybridBound(n int) int { return 2*n + 64 }
