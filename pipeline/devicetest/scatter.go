package devicetest

import (
	"bytes"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func (w *world) noise(size int64) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(w.Uint32())
	}
	return b
}

func testScatter(w *world) {
	rows, partitions := anyOf[int64](w, 1, 33, 4097, 9000, 70_000), anyOf[int64](w, 1, 2, 7, 8, 33, pipeline.MaxPartitions)
	if partitions > 8 {
		rows = min(rows, 9000)
	}
	targets := w.values(rows, func() value { return intValue(w.Int64N(partitions)) })
	sources, want := make([]pipeline.Flat, w.IntN(4)), make([][3][]byte, partitions)
	for i := range sources {
		width := anyOf[int64](w, 1, 2, 4, 8, 16)
		data := w.noise(rows * width)
		sources[i] = pipeline.Flat{Data: w.upload(data, width), Width: width}
		for row, p := range targets {
			want[p.i.Lo][i] = append(want[p.i.Lo][i], data[int64(row)*width:][:width]...)
		}
	}
	places, unplaced := make([][]*memory.Buffer, partitions), make([]int64, partitions)
	for _, p := range targets {
		unplaced[p.i.Lo]++
	}
	column := w.integers(wide.Between(0, partitions-1), memory.U8, targets)
	w.check(w.device.Scatter(w.t.Context(), column, sources, func(counts []int64) ([][]*memory.Buffer, error) {
		for p, count := range counts {
			unplaced[p] -= count
			for i := 0; count > 0 && i < len(sources); i++ {
				places[p] = append(places[p], w.upload(make([]byte, count*sources[i].Width), sources[i].Width))
			}
		}
		return places, nil
	}))
	for p := range places {
		if unplaced[p] != 0 {
			w.t.Fatalf("the count of partition %d is short by %d", p, unplaced[p])
		}
		for i, place := range places[p] {
			if !bytes.Equal(w.fetch(place).Bytes(), want[p][i]) {
				w.t.Fatalf("source %d, of width %d, is wrong in partition %d of %d", i, sources[i].Width, p, partitions)
			}
		}
	}
}

// testBucket holds every device to one routing, since ranks must agree on it.
func testBucket(w *world) {
	const rows = 300
	b, hashes := pipeline.NewBuilder(0, rows), make([]uint64, rows)
	var keys []pipeline.Value
	for _, class := range []functions.Class{functions.Int, functions.Wide, functions.Float, functions.Str}[w.IntN(4):] {
		c := w.column(class, rows)
		keys = append(keys, b.Read(c, b.Row()))
		for row, v := range w.contents[c.Data] {
			switch class {
			case functions.Float:
				hashes[row] = pipeline.HashFloat(hashes[row], v.f)
			case functions.Str:
				hashes[row] = pipeline.HashStr(hashes[row], v.s)
			default:
				hashes[row] = pipeline.HashWide(hashes[row], v.i)
			}
		}
	}
	partitions := anyOf(w, 2, 7, pipeline.MaxPartitions, 1<<31-1)
	want := make([]value, rows)
	for row, h := range hashes {
		want[row] = intValue(pipeline.BucketOf(h, int64(partitions)))
	}
	w.sameValues(w.collected(b, b.Bucket(partitions, keys...)), want)
}

// collected is v for each of the builder's rows.
func (w *world) collected(b *pipeline.Builder, v pipeline.Value) (all []value) {
	w.check(w.device.Run(w.t.Context(), b.Collect(reservation, []pipeline.Value{v}, true), func(batch *memory.Batch) error {
		defer batch.Release()
		all = append(all, w.download(batch.Columns[0])...)
		return nil
	}))
	return all
}

// testMove takes pieces of any size and alignment from the host to the device, across it and back.
func testMove(w *world) {
	sizes := make([]int64, anyOf(w, 1, 2, 3, 20))
	var total int64
	for i := range sizes {
		sizes[i] = anyOf(w, 0, 1, 16, w.Int64N(100), 4096, w.Int64N(50_000))
		total += sizes[i]
	}
	want := w.noise(total)
	blank := func() *memory.Buffer { return w.upload(make([]byte, total), 1) }
	from := w.fetch(w.upload(want, 1))
	for _, to := range []*memory.Buffer{blank(), blank(), w.fetch(blank())} {
		var moves []memory.Move
		var at int64
		for _, size := range sizes {
			moves, at = append(moves, memory.Move{Dst: to, Offset: at, Src: from.Slice(at, size)}), at+size
			w.t.Cleanup(moves[len(moves)-1].Src.Release)
		}
		w.check(w.device.Move(moves))
		from = to
	}
	if !bytes.Equal(from.Bytes(), want) {
		w.t.Errorf("pieces of sizes %v came back changed", sizes)
	}
}

// testGrowingKeySet fills one set from several columns.
func testGrowingKeySet(w *world) {
	const rows = 600
	keys := w.integersIn(anyOf(w, wide.Between(-100, 3000), wide.Between(0, 1<<40)), rows)
	set := pipeline.PlanKeySet(keys)
	defer set.Release()
	for at := int64(0); at < rows; at += rows / 3 {
		piece := keys.Slice(at, rows/3)
		w.t.Cleanup(piece.Release)
		w.check(w.device.KeySet(w.t.Context(), set, piece))
	}
	b := pipeline.NewBuilder(0, rows)
	for row, found := range w.collected(b, b.Contains(set, b.Read(keys, b.Row()))) {
		if !found.isTrue() {
			w.t.Fatalf("the set has lost the key of row %d", row)
		}
	}
}
