package recode_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// keep gives a function that fails t on an error, and otherwise releases the column when t ends.
func keep(t *testing.T) func(*memory.Column, error) *memory.Column {
	return func(c *memory.Column, err error) *memory.Column {
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(c.Release)
		return c
	}
}

func TestEveryPairOfStoragesConverts(t *testing.T) {
	r, must := sourcetest.Pool(t, 16<<20).Reserve("test"), keep(t)
	for from := memory.U8; from <= memory.I128; from++ {
		for to := memory.U8; to <= memory.I128; to++ {
			both := wide.Range{Lo: to.Range().Clamp(from.Range().Lo), Hi: to.Range().Clamp(from.Range().Hi)}
			want := []wide.Int{both.Lo, wide.From(1), wide.From(1), wide.From(2), both.Hi}
			c := must(memory.NewColumn(r, memory.I128, 5))
			copy(memory.View[wide.Int](c.Data), want)
			c = must(recode.Convert(r, must(recode.Convert(r, c, from)), to))
			got := memory.View[wide.Int](must(recode.Convert(r, c, memory.I128)).Data)
			if distinct, ok := recode.Ascends(c); !slices.Equal(got, want) || recode.Bounds(c) != both || !ok || distinct != 4 {
				t.Errorf("%s to %s: got %v within %v, and %d distinct", from, to, got, recode.Bounds(c), distinct)
			}
		}
	}
}

func TestStringsThatDifferOnlyInPaddingStayApart(t *testing.T) {
	r, must := sourcetest.Pool(t, 16<<20).Reserve("test"), keep(t)
	var words []string
	for n := range 70 {
		words = append(words, strings.Repeat("\x00", n), strings.Repeat("a", n)+"b")
	}
	c := must(recode.TextOf(r, int64(2*len(words)), func(i int64) string { return words[int(i)%len(words)] }))
	var set recode.StringSet
	codes := must(set.Encode(r, c))
	for i := range c.Len {
		if got := codes.Int(i).Int64(); got != i%int64(len(words)) || set.Strings()[got] != c.Str(i) {
			t.Fatalf("row %d has code %d", i, got)
		}
	}
}

func TestMergedSketchesCountTheUnion(t *testing.T) {
	for _, n := range []int{0, 1, 10, 5000, 50_000, 500_000} {
		var a, b recode.Sketch
		for i := range n {
			s := fmt.Sprint(i)
			if i%3 != 0 {
				a.AddString(s)
			}
			if i%3 != 1 {
				b.AddString(s)
			}
		}
		if a.Merge(&b); math.Abs(float64(a.Estimate()-int64(n))) > 0.025*float64(n) {
			t.Errorf("estimated %d for %d", a.Estimate(), n)
		}
	}
}

func TestBytesUnderANullNeedNotBeText(t *testing.T) {
	r := sourcetest.Pool(t, 16<<20).Reserve("test")
	c, err := recode.TextOf(r, 2, func(i int64) string { return []string{"é", "\xff"}[i] })
	if err != nil {
		t.Fatal(err)
	}
	defer c.Release()
	if recode.IsUTF8(c) {
		t.Error("the byte 0xff passed")
	}
	if c.Valid, err = r.Alloc(2); err != nil {
		t.Fatal(err)
	}
	if copy(c.Valid.Bytes(), []byte{1, 0}); !recode.IsUTF8(c) {
		t.Error("it failed under a NULL")
	}
}

func TestHalfFloatsWiden(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 1: 0x1p-24, 0xfc00: math.Inf(-1)} {
		if got := recode.HalfToFloat(bits); float64(got) != want {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}

func TestExtremesAreFoundAtEveryPlace(t *testing.T) {
	findsExtremes[uint8](t, 0, math.MaxUint8)
	findsExtremes[int8](t, math.MinInt8, math.MaxInt8)
	findsExtremes[uint16](t, 0, math.MaxUint16)
	findsExtremes[int16](t, math.MinInt16, math.MaxInt16)
	findsExtremes[uint32](t, 0, math.MaxUint32)
	findsExtremes[int32](t, math.MinInt32, math.MaxInt32)
	findsExtremes[int64](t, math.MinInt64, math.MaxInt64)
}

func findsExtremes[T uint8 | int8 | uint16 | int16 | uint32 | int32 | int64](t *testing.T, least, most T) {
	for _, n := range []int{2, 17, 128, 173} {
		for at := range n {
			in := slices.Repeat([]T{7}, n)
			in[at], in[(at+1)%n] = least, most
			if lo, hi := recode.Extremes(in); lo != int64(least) || hi != int64(most) {
				t.Fatalf("%T at %d of %d: %d to %d", least, at, n, lo, hi)
			}
		}
	}
}
