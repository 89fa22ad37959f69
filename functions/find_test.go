package functions

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// findAll runs findEnd on rows, for one needle.
func findAll(rows []string, needle string, starts []int64, hint bool) *Call {
	return &Call{
		Args: []Vector{{Strs: rows}, {Strs: slices.Repeat([]string{needle}, len(rows)), Const: hint}, {Ints: starts}},
		Out:  Vector{Ints: make([]int64, len(rows))},
	}
}

func TestFindEqualsTheLibrarysAndStaysOnItsPages(t *testing.T) {
	page := os.Getpagesize()
	memory := must(unix.Mmap(-1, 0, 3*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE))
	defer func() { succeed(t, unix.Munmap(memory)) }()
	succeed(t, unix.Mprotect(memory[:page], unix.PROT_NONE))
	succeed(t, unix.Mprotect(memory[2*page:], unix.PROT_NONE))
	text := unsafe.String(&memory[page], page)

	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		for i := range page {
			// Bytes that differ by one make the word test pass at places that do not match.
			memory[page+i] = pick[byte](r, 'a', 'b', '`', 0, 0xe1)
		}
		needle := text[pick(r, 0, r.IntN(page-100), page-100):][:pick(r, r.IntN(5), r.IntN(12), r.IntN(101))]
		rows, starts := []string{"", text}, []int64{0, 0}
		for range 100 {
			size := r.IntN(200)
			rows = append(rows, text[pick(r, 0, r.IntN(page-size), page-size):][:size])
			starts = append(starts, pick(r, 0, r.Int64N(100)-1))
		}
		c := findAll(rows, needle, starts, r.IntN(4) > 0)
		succeed(t, findEnd.CPU(c))
		for i, s := range rows {
			want := -1
			if from := int(starts[i]); from >= 0 && from <= len(s) && strings.Contains(s[from:], needle) {
				want = from + strings.Index(s[from:], needle) + len(needle)
			}
			if got := c.Out.Ints[i]; got != int64(want) {
				t.Fatalf("%q in %q from %d ends at %d, want %d", needle, s, starts[i], got, want)
			}
		}
	}
}

// joined is up to most pieces, picked at random.
func joined(r *rand.Rand, most int, pieces ...string) string {
	var s strings.Builder
	for range r.IntN(most + 1) {
		s.WriteString(pick(r, pieces...))
	}
	return s.String()
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// BenchmarkFind searches rows of 20 to 80 bytes that adjoin, as a column's do.
func BenchmarkFind(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	words := strings.SplitAfter("the parcel was left beside a red barn and when people came to collect it they thought that "+
		"nothing about our delivery looked special so please send any other items directly to the front office ", " ")
	var rows []string
	for text := joined(r, 1<<20, words...); len(text) > 80; text = text[len(rows[len(rows)-1]):] {
		rows = append(rows, text[:20+r.IntN(60)])
	}
	for name, hint := range map[string]bool{"constant": true, "varying": false} {
		b.Run(name, func(b *testing.B) {
			for c := findAll(rows, "special", make([]int64, len(rows)), hint); b.Loop(); {
				_ = findEnd.CPU(c)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(rows)), "ns/row")
		})
	}
}
