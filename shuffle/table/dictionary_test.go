package table

import (
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// Each rank has its own copy of a dictionary. Codes stay codes only if the copies are known to be equal, and the size of the
// rows must say so beforehand.
func TestEqualDictionariesOfTwoRanksAreJoined(t *testing.T) {
	const rows = 30_000
	for _, equal := range []bool{true, false} {
		var shuffles []*Shuffle
		for rank, c := range shuffle.InProcess(2) {
			r := newRank(t, nil, false)
			s, err := r.NewShuffle(shuffle.Options{Partitions: 1, Communicator: c}, nil)
			must(t, err)
			defer s.Close()
			b := newBatch(t, r, 0, rows, true)
			if b.Columns[1].Dict.Digest = wide.From(7); !equal {
				b.Columns[1].Dict.Digest = wide.From(int64(7 + rank))
			}
			must(t, s.Insert(t.Context(), b), s.Finish(t.Context()))
			shuffles = append(shuffles, s)
		}
		all, err := shuffles[0].Extract(t.Context(), 0)
		must(t, err, shuffles[1].Wait(t.Context()))
		expected := all.Bytes()
		whole, err := all.Whole(t.Context(), "test")
		must(t, err)
		keys := whole.Columns[1]
		if (keys.Storage == memory.U8) != equal || Bytes(whole) > expected || Bytes(whole) < expected/10*9 {
			t.Errorf("equal %t: stored as %s in %d bytes, where %d were expected", equal, keys.Storage, Bytes(whole), expected)
		}
		for i := range whole.Rows {
			if want := words[wordOf(i%rows)%int64(len(words))]; keys.Str(i) != want {
				t.Fatalf("equal %t: row %d is %q, want %q", equal, i, keys.Str(i), want)
			}
		}
		whole.Release()
	}
}
