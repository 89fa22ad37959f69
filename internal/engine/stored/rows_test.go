package stored

import (
	"slices"
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// ledger is a shelf in the Go heap that counts its traffic.
type ledger struct{ moved, held int }

type entry struct {
	*ledger
	data []byte
}

func (e entry) Bytes() ([]byte, error) { e.moved += len(e.data); return e.data, nil }
func (e entry) Release()               { e.held -= len(e.data) }

func (l *ledger) put(data []byte) (Kept, error) {
	l.moved, l.held = l.moved+len(data), l.held+len(data)
	return entry{l, slices.Clone(data)}, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func rowsOf(shelf Shelf, keys ...int64) *Rows {
	c := must(memory.NewColumn(shelf.Scratch, memory.I64, int64(len(keys))))
	defer c.Release()
	copy(memory.View[int64](c.Data), keys)
	b := NewBuilder([]plan.Field{{Name: "k", Type: plan.Of(plan.Int64)}}, shelf)
	defer b.Close()
	must(0, b.Add(&memory.Batch{Columns: []*memory.Column{c}, Rows: c.Len}))
	return must(b.Finish())
}

func TestATableThatGrowsARowAtATime(t *testing.T) {
	const n, doublings = 6000, 13
	l, pool := &ledger{}, memory.NewHostPool(16<<20)
	shelf := Shelf{Put: l.put, Scratch: pool.Reserve("test"), PartBytes: 1 << 20}
	table := rowsOf(shelf)
	repeats := func(keys ...int64) bool {
		more := rowsOf(shelf, keys...)
		defer more.Close()
		return must(table.MayRepeat(more, []int{0}, shelf))
	}
	for k := range int64(n) {
		more := rowsOf(shelf, k)
		next := must(table.Plus(more, shelf))
		more.Close()
		table.Close()
		table = next
	}
	// Each key takes two bytes, and is read and written once each time that its part doubles.
	if len(table.Parts()) > doublings || l.held > 2*n || l.moved > 4*n*doublings {
		t.Errorf("%d parts hold %d bytes, after moving %d", len(table.Parts()), l.held, l.moved)
	}
	want := int64(0)
	for part := range table.Parts() {
		c := must(table.Read(t.Context(), part, 0, shelf.Scratch))
		for i := range c.Len {
			if got := c.Int(i).Int64(); got != want {
				t.Fatalf("row %d is %d", want, got)
			}
			want++
		}
		c.Release()
	}
	for k := int64(0); k < n; k += 7 {
		if !repeats(-1, k) || repeats(n+k, -1) {
			t.Fatalf("the key %d was missed, or %d was found", k, n+k)
		}
	}
	if want != n || !repeats(n, n) {
		t.Errorf("there are %d rows, or a key that is twice among the new ones was missed", want)
	}
	if table.Close(); l.held != 0 || pool.Close() != nil {
		t.Errorf("%d bytes are left on the shelf, and %d in the pool", l.held, pool.InUse())
	}
}
