package functions

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexEqualsTheLibrarys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 50000 {
		// Bytes that differ by one make the word test pass at places that do not match.
		s, needle := joined(r, 60, "a", "b", "`", "\x00", "\xe1"), joined(r, 5, "a", "b", "`")
		if r.IntN(3) == 0 {
			needle = s[r.IntN(len(s)+1):]
		}
		if got, want := index(s, needle), strings.Index(s, needle); got != want {
			t.Fatalf("index(%q, %q) = %d, want %d", s, needle, got, want)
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

func BenchmarkIndex(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	words := strings.SplitAfter("the slow parcel was left beside a small shed and several people said it looks special so please send all sales slips ", " ")
	rows := make([]string, 1<<16)
	for i := range rows {
		for rows[i] = joined(r, 30, words...); len(rows[i]) < 80; {
			rows[i] += pick(r, words...)
		}
		rows[i] = strings.Clone(rows[i][:20+r.IntN(60)])
	}
	for name, find := range map[string]func(s, needle string) int{"words": index, "library": strings.Index} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				find(rows[i%len(rows)], "special")
			}
		})
	}
}
