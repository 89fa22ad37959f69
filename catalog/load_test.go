package catalog_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

func options(t *testing.T) catalog.Options {
	return catalog.Options{Host: sourcetest.Pool(t, 256<<20), Threads: 4}
}

func open(t *testing.T, source catalog.Source, o catalog.Options) *catalog.Table {
	table := catalog.NewTable("t", source, o)
	t.Cleanup(table.Close)
	return table
}

// scanAll reads every field, from d unless it is nil, and holds each batch to what its columns promise.
func scanAll(t *testing.T, table *catalog.Table, d *device, batchRows int64) ([][]plan.Value, error) {
	t.Helper()
	req, host := catalog.ScanRequest{BatchRows: batchRows}, sourcetest.Pool(t, 64<<20)
	for i := range table.Fields() {
		req.Fields = append(req.Fields, i)
	}
	values, seq := make([][]plan.Value, len(req.Fields)), int64(0)
	err := table.Scan(t.Context(), req, func(b *memory.Batch) error {
		defer b.Release()
		if b.Seq != seq || b.Rows == 0 || b.Rows > cmp.Or(batchRows, b.Rows) {
			t.Fatalf("batch %d has Seq %d and %d rows", seq, b.Seq, b.Rows)
		}
		seq++
		for i, c := range b.Columns {
			if d != nil {
				c = d.download(t, host, c)
				defer c.Release()
			}
			checkPromises(t, table.Fields()[i].Name, c)
			values[i] = append(values[i], sourcetest.Values(c, table.Fields()[i].Type)...)
		}
		return nil
	})
	return values, err
}

func checkPromises(t *testing.T, name string, c *memory.Column) {
	for i := int64(1); c.Dict != nil && i < c.Dict.Len; i++ {
		if c.Dict.Str(i-1) >= c.Dict.Str(i) {
			t.Fatalf("%s: dictionary entry %d is out of order", name, i)
		}
	}
	if (c.Sorted || c.Unique) && c.Valid != nil || c.Dict != nil && c.Range != wide.Between(0, c.Dict.Len-1) {
		t.Fatalf("%s: %+v contradicts itself", name, c)
	}
	seen := map[wide.Int]bool{}
	for i := int64(0); c.Storage.IsInteger() && i < c.Len; i++ {
		v := c.Int(i)
		if !c.Range.Has(v) || c.Sorted && i > 0 && v.Less(c.Int(i-1)) || c.Unique && seen[v] {
			t.Fatalf("%s: %v in row %d breaks a promise of %+v", name, v, i, c)
		}
		seen[v] = true
	}
}

func TestTablesKeepTheirValues(t *testing.T) {
	for _, rows := range []int{0, 1, 700} {
		columns := sourcetest.Assorted(uint64(rows), rows)
		for mode := range 8 {
			stream, onDevice, batchRows := mode&1 != 0, mode&2 != 0, int64(mode&4*25)
			t.Run(fmt.Sprintf("rows=%d,stream=%v,device=%v,batch=%d", rows, stream, onDevice, batchRows), func(t *testing.T) {
				o := options(t)
				var d *device
				if o.Stream = stream; onDevice {
					d = newDevice(t, 4<<20)
					o.Space = d
				}
				got, err := scanAll(t, open(t, sourcetest.New(90, columns...), o), d, batchRows)
				if err != nil {
					t.Fatal(err)
				}
				for i, want := range columns {
					sourcetest.Same(t, want, got[i])
				}
			})
		}
	}
}

// resident loads one column, and gives its layout, without its buffers, and its statistics.
func resident(t *testing.T, c sourcetest.Column, partRows int) (layout memory.Column, stats plan.Stats) {
	t.Helper()
	table := open(t, sourcetest.New(partRows, c), options(t))
	stats, err := table.Stats(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	err = table.Scan(t.Context(), catalog.ScanRequest{Fields: []int{0}}, func(b *memory.Batch) error {
		defer b.Release()
		layout = *b.Columns[0]
		checkPromises(t, c.Name, &layout)
		sourcetest.Same(t, c, sourcetest.Values(&layout, c.Type))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return layout, stats
}

func TestIntegersTakeTheNarrowestStorage(t *testing.T) {
	for _, c := range []struct {
		lo, hi int
		want   memory.Storage
	}{
		{0, 255, memory.U8}, {-128, 127, memory.I8}, {0, 256, memory.U16}, {-1, 128, memory.I16}, {0, 1 << 16, memory.U32},
		{-1, 1 << 15, memory.I32}, {-1, 1 << 31, memory.I64}, {math.MinInt64, math.MaxInt64, memory.I64},
	} {
		// Each end has a part to itself, and the part of NULLs must not widen the range.
		values := []plan.Value{sourcetest.Null, plan.IntValue(int64(c.hi)), plan.IntValue(int64(c.lo))}
		layout, stats := resident(t, sourcetest.Make("n", plan.DecimalOf(38, 2), 3, func(i int) plan.Value { return values[i] }), 1)
		if want := (plan.Stats{Range: wide.Between(int64(c.lo), int64(c.hi)), Distinct: 2}); layout.Storage != c.want || stats != want {
			t.Errorf("%d to %d: got %s and %+v, want %s and %+v", c.lo, c.hi, layout.Storage, stats, c.want, want)
		}
	}
}

func TestOrderIsFoundAcrossParts(t *testing.T) {
	for name, c := range map[string]struct {
		value          func(int) int
		sorted, unique bool
		distinct       int64
	}{
		"rising":                {func(i int) int { return 3*i - 50 }, true, true, 100},
		"repeats":               {func(i int) int { return i / 4 }, true, false, 25},
		"repeat between parts":  {func(i int) int { return i - i/10 }, true, false, 91},
		"falling between parts": {func(i int) int { return i % 50 }, false, false, 50},
		"falling in a part":     {func(i int) int { return i % 99 }, false, false, 99},
	} {
		for _, column := range []sourcetest.Column{
			sourcetest.Integers(name, 100, c.value),
			sourcetest.Strings(name, 100, func(i int) string { return fmt.Sprint(1000 + 50 + c.value(i)) }),
		} {
			layout, s := resident(t, column, 10)
			if s.Sorted != c.sorted || s.Unique != c.unique || s.Distinct != c.distinct || layout.Sorted != c.sorted || !s.NoNulls {
				t.Errorf("%s, %s: got %+v, want %+v", name, column.Type, s, c)
			}
		}
	}
}

func TestStringsGetADictionaryWhenItPays(t *testing.T) {
	for _, c := range []struct {
		rows, distinct, length int
		want                   memory.Storage
	}{
		{1, 1, 0, memory.U8}, {256, 256, 0, memory.U8}, {256, 256, 40_000, memory.U8}, {257, 257, 0, memory.Text32},
		{1028, 257, 30, memory.U16}, {1027, 257, 0, memory.Text32}, {140_000, 1 << 15, 0, memory.U16},
		{140_000, 1<<15 + 1, 0, memory.Text32}, {140_000, 140_000, 0, memory.Text32},
	} {
		padding := strings.Repeat("x", c.length)
		column := sourcetest.Strings("s", c.rows, func(i int) string { return padding + fmt.Sprint(i*7919%c.distinct) })
		layout, s := resident(t, column, c.rows/3+1)
		if layout.Storage != c.want || math.Abs(float64(s.Distinct)/float64(c.distinct)-1) > 0.03 {
			t.Errorf("%+v: got %s with %d distinct", c, layout.Storage, s.Distinct)
		}
	}
}

func TestDistinctNumbersAreEstimated(t *testing.T) {
	for _, distinct := range []int{1, 300, 20_000, 100_000} {
		integers := sourcetest.Integers("n", 100_000, func(i int) int { return i * 7919 % distinct * (1 + distinct/1000) })
		floats := sourcetest.Make("f", plan.Of(plan.Float64), 100_000, func(i int) plan.Value {
			return plan.Value{Float: float64(i % distinct)}
		})
		for _, column := range []sourcetest.Column{integers, floats} {
			if _, s := resident(t, column, 30_000); math.Abs(float64(s.Distinct)/float64(distinct)-1) > 0.03 {
				t.Errorf("%s: estimated %d for %d", column.Type, s.Distinct, distinct)
			}
		}
	}
}

func TestPartsWithNoRoomToWaitAreReadAgain(t *testing.T) {
	const rows, partRows = 200_000, 2000
	for _, column := range []sourcetest.Column{
		sourcetest.Integers("n", rows, func(i int) int { return i * i }),
		sourcetest.Strings("codes", rows, func(i int) string { return fmt.Sprint(i % 300) }),
		sourcetest.Strings("text", rows, func(i int) string { return fmt.Sprint(i) }),
	} {
		t.Run(column.Name, func(t *testing.T) {
			d, source := newDevice(t, 16<<20), sourcetest.New(partRows, column)
			o := catalog.Options{Host: sourcetest.Pool(t, 512<<10), Space: d, Threads: 2}
			got, err := scanAll(t, open(t, source, o), d, 0)
			if err != nil || source.Reads.Load() <= rows/partRows {
				t.Fatalf("got %v after %d reads", err, source.Reads.Load())
			}
			sourcetest.Same(t, column, got[0])

			column.Values = slices.Clone(column.Values)
			source, o.Threads = sourcetest.New(partRows, column), 1
			source.BeforeRead = func(int, int) error {
				if last := &column.Values[rows-1]; source.Reads.Load() > rows/partRows {
					*last = plan.Value{Int: wide.From(-1), Str: "new"}
				}
				return nil
			}
			_, err = scanAll(t, open(t, source, o), d, 0)
			sourcetest.Fails(t, err, fault.Transient, "part 100 of table t changed")
		})
	}
}

func TestAValueOutsideItsTypeFails(t *testing.T) {
	column := sourcetest.Integers("price", 10, func(i int) int { return 991 + i })
	column.Type = plan.DecimalOf(3, 1)
	_, err := open(t, sourcetest.New(4, column), options(t)).Stats(t.Context(), 0)
	sourcetest.Fails(t, err, fault.Corrupt, `"price"`, "100.0", "DECIMAL(3,1)")
}

func TestALoadMakesRoomForASourceThatNeedsMuchToRead(t *testing.T) {
	column := wideColumn("n", 200_000)
	d, source := newDevice(t, 16<<20), sourcetest.New(2000, column)
	o := catalog.Options{Host: sourcetest.Pool(t, 1<<20), Space: d, Threads: 4}
	need := int64(800 << 10) // more than the staged parts leave
	source.BeforeRead = func(int, int) error {
		scratch, err := o.Host.Reserve("the source").Alloc(need)
		scratch.Release()
		return err
	}
	got, err := scanAll(t, open(t, source, o), d, 0)
	if err != nil {
		t.Fatal(err)
	}
	sourcetest.Same(t, column, got[0])

	need = 2 << 20
	_, err = scanAll(t, open(t, source, o), d, 0)
	sourcetest.Fails(t, err, fault.Resource, "the source needs 2MiB")
}
