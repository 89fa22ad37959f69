package devicetest

import (
	"math"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func testRunning(w *world) {
	for reduce := pipeline.Sum; reduce <= pipeline.Decayed; reduce++ {
		rows := anyOf[int64](w, 1, 2, 33, 700, 5000)
		r := pipeline.Running{Reduce: reduce, Backward: w.oneIn(2)}
		for fits := false; !fits; _, fits = r.Bounds() {
			switch class := anyOf(w, functions.Int, functions.Wide, functions.Float, functions.Str); {
			case reduce == pipeline.Decayed: // these too combine alike in any order
				factors := w.values(rows, func() value { return value{f: anyOf(w, 0, 0.5, 1, 1, 1, 1, 2)} })
				for i := 0; i < len(factors); i += 40 { // before a total has more digits than a float
					factors[i].f = 0
				}
				r.Values, r.Factors = w.floatsAmong(rows, 1, 2, -3), w.floats(factors)
			case class == functions.Float && reduce == pipeline.Product:
				factors := w.values(rows, func() value { return value{f: anyOf(w, -1, 0.5, 1, 2)} })
				for i := range factors {
					if i%8 > 0 { // so that no product of 5,000 leaves the range of a float
						factors[i].f = math.Copysign(1, factors[i].f)
					}
				}
				r.Values = w.floats(factors)
			case class > functions.Wide && reduce > pipeline.First, class == functions.Str && reduce == pipeline.Sum, reduce == pipeline.Product:
				r.Values = w.column(functions.Int, rows)
			case class == functions.Float && reduce == pipeline.Sum: // whole numbers add up alike in any order
				r.Values = w.floats(w.values(rows, func() value { return value{f: float64(w.IntN(99))} }))
			default:
				r.Values = w.column(class, rows)
			}
		}
		if r.Factors == nil {
			r.Values = w.withNulls(r.Values)
		}
		if !w.oneIn(4) {
			r.Segments = w.sortedIntegers(wide.Between(0, anyOf(w, 2, rows/8, rows)), rows)
		}
		w.checkRunning(r)
	}
}

func (w *world) floatsAmong(rows int64, choices ...float64) *memory.Column {
	return w.floats(w.values(rows, func() value { return value{f: anyOf(w, choices...)} }))
}

func (w *world) checkRunning(r pipeline.Running) {
	out, err := w.device.Running(w.t.Context(), r)
	w.check(err)
	defer out.Release()
	got, valid, gotValid := w.download(out), w.fetch(r.Values.Valid).Bytes(), w.fetch(out.Valid).Bytes()
	var total value
	var seen bool
	for i := range len(got) {
		row, before := i, i-1
		if r.Backward {
			row, before = len(got)-1-i, len(got)-i
		}
		if i > 0 && r.Segments != nil && w.contents[r.Segments.Data][row] != w.contents[r.Segments.Data][before] {
			seen = false
		}
		if v := w.contents[r.Values.Data][row]; valid == nil || valid[row] != 0 {
			if seen && r.Factors != nil {
				v.f += total.f * w.contents[r.Factors.Data][row].f
			} else if seen {
				v = reduced(r.Reduce, total, v)
			}
			total, seen = v, true
		}
		if valid != nil && seen != (gotValid[row] != 0) || seen && compare(got[row], total) != 0 {
			w.t.Fatalf("reduction %d: row %d of %d is %v, want %v; it has a value: %t", r.Reduce, row, len(got), got[row], total, seen)
		}
	}
}

func reduced(how pipeline.Reduce, a, b value) value {
	switch {
	case how == pipeline.Sum:
		return value{i: a.i.Add(b.i), f: a.f + b.f}
	case how == pipeline.Product:
		return value{i: wide.From(a.i.Int64() * b.i.Int64()), f: a.f * b.f}
	case how == pipeline.BitAnd:
		return value{i: wide.Int{Lo: a.i.Lo & b.i.Lo, Hi: a.i.Hi & b.i.Hi}}
	case how == pipeline.BitOr:
		return value{i: wide.Int{Lo: a.i.Lo | b.i.Lo, Hi: a.i.Hi | b.i.Hi}}
	case how == pipeline.BitXor:
		return value{i: wide.Int{Lo: a.i.Lo ^ b.i.Lo, Hi: a.i.Hi ^ b.i.Hi}}
	case how == pipeline.Min && compare(b, a) < 0, how == pipeline.Max && compare(a, b) < 0:
		return b
	}
	return a
}
