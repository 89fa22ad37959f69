package snappy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
)

// FuzzDecode holds the decoder to the library's, both for a block and for the same bytes compressed.
func FuzzDecode(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 2))
	for period := 1; period < 80; period++ {
		var plain []byte
		for range 20 {
			word := make([]byte, period)
			for i := range word {
				word[i] = byte(rng.Uint32())
			}
			plain = binary.LittleEndian.AppendUint64(append(plain, bytes.Repeat(word, 1+rng.IntN(200)/period)...), rng.Uint64N(1<<20))
		}
		block := s2.EncodeSnappy(nil, plain)
		f.Add(bytes.Clone(block))
		block[rng.IntN(len(block))] = byte(rng.Uint32())
		f.Add(block)
	}
	f.Fuzz(func(t *testing.T, block []byte) {
		again := make([]byte, len(block))
		compressed := s2.EncodeSnappy(nil, block)
		if _, start := binary.Uvarint(compressed); !decode(again, compressed, start) || !bytes.Equal(again, block) {
			t.Error("the bytes do not come back")
		}
		size, err := s2.DecodedLen(block)
		if err != nil || size > 1<<16 {
			return
		}
		want, wantErr := s2.Decode(nil, block)
		room := make([]byte, size+128)
		if err := Decode(room[:size:size], block); (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(room[:size], want) {
			t.Errorf("got %v, and the library %v", err, wantErr)
		}
		if bytes.Count(room[size:], []byte{0}) != 128 {
			t.Error("it wrote past the end")
		}
	})
}

// Only blocks of over 64 KiB have copies with four bytes of distance.
func TestFarCopiesNeedNoSecondDecoder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	plain := make([]byte, 70_000)
	for i := range plain {
		plain[i] = byte(rng.Uint32())
	}
	block := append([]byte{62 << 2, 0x6f, 0x11, 0x01}, plain...)
	for range 1000 {
		back, length := 1+rng.IntN(len(plain)), 1+rng.IntN(64)
		block = binary.LittleEndian.AppendUint32(append(block, byte(length-1)<<2|3), uint32(back))
		for range length {
			plain = append(plain, plain[len(plain)-back])
		}
	}
	got := make([]byte, len(plain))
	if !decode(got, block, 0) || !bytes.Equal(got, plain) {
		t.Error("the bytes do not come back")
	}
	binary.LittleEndian.PutUint32(block[70_005:], 1<<31+1)
	if decode(got, block, 0) {
		t.Error("a copy from before the start was taken")
	}
}
