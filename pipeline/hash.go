package pipeline

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/gqe/gqe/internal/wide"
)

// This is the hash of both back ends; gpu/device/values.cuh is its twin. It depends on the logical value alone, so an Int
// and a Wide that are equal hash alike. The hash of several values starts from zero and takes each in turn.

// HashInt mixes v into h. For a given h, distinct values give distinct hashes.
func HashInt(h uint64, v int64) uint64 {
	x := (h ^ uint64(v)) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// HashWide mixes v into h.
func HashWide(h uint64, v wide.Int) uint64 {
	if !v.IsInt64() {
		h = HashInt(h, v.Hi)
	}
	return HashInt(h, v.Int64())
}

// HashFloat mixes v into h. All NaNs hash alike, as do both zeros.
func HashFloat(h uint64, v float64) uint64 {
	switch {
	case v == 0:
		return HashInt(h, 0)
	case math.IsNaN(v):
		return HashInt(h, 0x7ff8000000000000)
	}
	return HashInt(h, int64(math.Float64bits(v)))
}

// HashStr mixes s into h: its length, then each 8 bytes, the last padded with zeros.
func HashStr(h uint64, s string) uint64 {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	h = HashInt(h, int64(len(b)))
	for ; len(b) >= 8; b = b[8:] {
		h = HashInt(h, int64(binary.LittleEndian.Uint64(b)))
	}
	if len(b) == 0 {
		return h
	}
	if len(s) >= 8 { // the last word, less the bytes that have been mixed
		whole := unsafe.Slice(unsafe.StringData(s), len(s))
		return HashInt(h, int64(binary.LittleEndian.Uint64(whole[len(s)-8:])>>(64-8*len(b))))
	}
	var last uint64
	for i, c := range b {
		last |= uint64(c) << (8 * i)
	}
	return HashInt(h, int64(last))
}

// BucketOf picks one of so many partitions by a hash's upper half.
func BucketOf(h uint64, partitions int64) int64 { return int64(h >> 32 * uint64(partitions) >> 32) }
