package devicetest

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

func testSort(w *world) {
	rows := anyOf[int64](w, 1, 2, 40, 700, 5000)
	keys := make([]pipeline.SortKey, 1+w.IntN(4))
	for i := range keys {
		class := anyOf(w, functions.Bool, functions.Int, functions.Int, functions.Wide, functions.Float, functions.Str)
		keys[i] = pipeline.SortKey{Column: w.withNulls(w.column(class, rows)), Desc: w.oneIn(2)}
	}
	want := make([]value, rows)
	for row := range rows {
		want[row] = intValue(row)
	}
	slices.SortStableFunc(want, func(a, b value) int {
		for _, k := range keys {
			values := w.contents[k.Column.Data]
			switch order := compare(values[a.i.Lo], values[b.i.Lo]); {
			case order != 0 && k.Desc:
				return -order
			case order != 0:
				return order
			}
		}
		return 0
	})
	top := anyOf(w, 0, 0, 1, 1+w.Int64N(rows), 1+rows/300)
	if top > 0 {
		want = want[:top]
	}
	order, err := w.device.Sort(w.t.Context(), keys, top)
	w.check(err)
	defer order.Release()
	w.sameValues(w.download(order), want)
}

func testPack(w *world) {
	c := w.withNulls(w.column(functions.Str, anyOf[int64](w, 0, 1, 50, 2500)))
	packed, err := w.device.Pack(w.t.Context(), c)
	w.check(err)
	defer packed.Release()
	if !packed.Storage.IsText() || packed.Valid != c.Valid || little.Uint32(w.fetch(packed.Data).Bytes()) != 0 {
		w.t.Fatalf("the column is %s, and must be text that starts at zero and keeps Valid", packed.Storage)
	}
	want := slices.Clone(w.contents[c.Data])
	for row, has := range w.fetch(c.Valid).Bytes() {
		if has == 0 {
			want[row].s = ""
		}
	}
	w.sameValues(w.download(packed), want)
}

func (w *world) sameValues(got, want []value) {
	w.t.Helper()
	if len(got) != len(want) {
		w.t.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if compare(got[i], want[i]) != 0 {
			w.t.Fatalf("row %d is %v, want %v", i, got[i], want[i])
		}
	}
}
