package devicetest

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// mostJoinedRows bounds the reference's work.
const mostJoinedRows = 40000

// buildKeys is a build side's key column, with at least one row and at most so many, in a range that overlaps r.
func (w *world) buildKeys(r wide.Range, most int64) *memory.Column {
	rows := 1 + w.Int64N(most)
	if w.oneIn(3) {
		r = wide.Point(w.integerIn(r)).Union(wide.Point(w.integerIn(r)))
	}
	if !w.oneIn(5) {
		return w.withNulls(w.integersIn(r, rows))
	}
	values := make([]value, min(rows, r.Size()))
	for i := range values {
		values[i].i = r.Lo.Add(wide.From(int64(i)))
	}
	r.Hi = values[len(values)-1].i
	c := w.integers(r, w.storageFor(r), values)
	c.Sorted, c.Unique = w.oneIn(2), true
	return c
}

func (w *world) withNulls(c *memory.Column) *memory.Column {
	if w.oneIn(3) {
		c.Valid = w.column(functions.Bool, c.Len).Data
	}
	return c
}

// sampleKeys is build keys that are mostly those of a probe column.
func (w *world) sampleKeys(probe *memory.Column, most int64) *memory.Column {
	values := w.values(1+w.Int64N(most), func() value {
		if w.oneIn(5) {
			return value{i: w.integerIn(probe.Range)}
		}
		return anyOf(w, w.contents[probe.Data]...)
	})
	distinct := w.oneIn(2)
	if distinct {
		slices.SortFunc(values, compare)
		values = slices.Compact(values)
		w.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	}
	c := w.withNulls(w.integers(probe.Range, w.storageFor(probe.Range), values))
	c.Unique = distinct && c.Valid == nil && w.oneIn(2)
	return c
}

// byKey lists the rows that have each key, and gives the length of the longest list.
func (w *world) byKey(keys *memory.Column) (rows map[int64][]int64, longest int64) {
	rows = map[int64][]int64{}
	for row, v := range w.contents[keys.Data] {
		if key := v.i.Int64(); keys.Valid == nil || w.contents[keys.Valid][row].isTrue() {
			rows[key] = append(rows[key], int64(row))
			longest = max(longest, int64(len(rows[key])))
		}
	}
	return rows, longest
}

func (w *world) keySet(keys *memory.Column) *pipeline.KeySet {
	s := pipeline.PlanKeySet(keys)
	w.check(w.device.KeySet(w.t.Context(), s, keys))
	w.t.Cleanup(s.Release)
	w.rowsByKey[s], _ = w.byKey(keys)
	return s
}

// index is of keys, or of so many rows with none. It also gives the most rows that one key has.
func (w *world) index(keys *memory.Column, rows int64) (x *pipeline.Index, longest int64) {
	x, err := pipeline.PlanIndex(keys, rows)
	w.check(err)
	if keys == nil {
		w.rowsByKey[x] = map[int64][]int64{}
		for row := range rows {
			w.rowsByKey[x][0] = append(w.rowsByKey[x][0], row)
		}
		return x, rows
	}
	w.rowsByKey[x], longest = w.byKey(keys)
	if x.Layout != pipeline.Identity {
		w.check(w.device.Index(w.t.Context(), x, keys))
		w.t.Cleanup(x.Release)
	}
	if x.Unique != (longest <= 1) {
		w.t.Fatalf("a %s index has Unique %t, and a key with %d rows", x.Layout, x.Unique, longest)
	}
	return x, longest
}

// probeSide is a key, and a build side for it. keys is nil for a cross join.
func (g *generator) probeSide() (key pipeline.Value, keys *memory.Column, rows int64) {
	most := anyOf[int64](g.world, 4, 60, 700)
	switch g.IntN(7) {
	case 3: // too sparse for an array, yet dense enough for a bitmap
		probe := g.integersIn(wide.Between(-500, 70000), g.sourceRows)
		key, keys = g.Read(probe, g.Row()), g.sampleKeys(probe, 1500)
		key = g.Select(g.leaf(functions.Bool), key, g.leaf(functions.Int))
	case 0:
		return g.Int(0), nil, anyOf[int64](g.world, 0, 1, 3, 20)
	case 1, 2:
		key = g.expression(functions.Int, g.IntN(2))
		keys = g.buildKeys(g.Range(key), most)
	default:
		probe := g.column(functions.Int, g.sourceRows)
		key, keys = g.Read(probe, g.Row()), g.sampleKeys(probe, most)
	}
	return key, keys, keys.Len
}

func (g *generator) join() {
	key, keys, rows := g.probeSide()
	x, longest := g.index(keys, rows)
	if x.Spans = keys == nil && g.oneIn(2); x.Spans {
		end := func() pipeline.Value { return g.Read(g.integersIn(wide.Between(0, rows), g.sourceRows), g.Row()) }
		key = g.Span(end(), end())
	}
	mode := anyOf(g.world, pipeline.EachMatch, pipeline.EachMatchOrNone, pipeline.AnyMatch)
	if g.fanOut*longest*g.sourceRows > mostJoinedRows {
		if mode = pipeline.AnyMatch; g.fanOut*longest*g.sourceRows > 5*mostJoinedRows {
			return
		}
	}
	if mode == pipeline.EachMatch && keys != nil && g.oneIn(2) {
		// Whatever a Bloom filter lets through wrongly, the join drops.
		g.Keep(g.Contains(g.keySet(keys), key))
	}
	guard := pipeline.True
	if g.oneIn(3) {
		guard = g.leaf(functions.Bool)
	}
	var matches func(pipeline.Value) pipeline.Value
	if g.oneIn(2) {
		matches = func(row pipeline.Value) pipeline.Value {
			outer := *g
			defer func() { g.sides, g.made, g.mayFail = outer.sides, outer.made, outer.mayFail }()
			// Which candidates are tested after one has matched is up to the device.
			g.sides, g.mayFail = append(slices.Clip(g.sides), side{rows, row}), false
			own := g.Read(g.integersIn(wide.Between(0, 9), max(rows, 1)), row)
			return g.Or(g.Compare(pipeline.Lt, own, g.Int(2)), g.And(g.Compare(pipeline.Lt, own, g.Int(7)), g.expression(functions.Bool, 2)))
		}
	}
	row := g.Probe(x, key, guard, mode, matches)
	if mode == pipeline.AnyMatch { // only whether there is a match is certain
		found := g.note(functions.Bool, g.Compare(pipeline.Le, g.Int(0), row))
		if g.shown = append(g.shown, found); g.oneIn(2) {
			g.Keep(anyOf(g.world, found, g.Not(found)))
		}
		return
	}
	g.fanOut *= max(longest, 1)
	g.sides, g.shown = append(g.sides, side{rows, row}), append(g.shown, row)
	if rows > 0 && g.oneIn(3) {
		flags := g.upload(make([]byte, rows), 1)
		g.Mark(flags, row)
		g.marks = append(g.marks, flags)
	}
}
