package catalog_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// onCard gives options for an emulated card that has a host behind it.
func onCard(t *testing.T, limit int64) catalog.Options {
	card, err := gpu.Open(gpu.Options{Driver: emulator.ForTest(t), Limit: limit})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := card.Close(); err != nil {
			t.Error(err)
		}
	})
	host := sourcetest.Pool(t, 64<<20)
	return catalog.Options{Host: host, Space: card, Tiers: memory.NewTiers(host, card, nil), Threads: 2}
}

// lowered gives a column's batches on the host, one at a time.
func lowered(t *testing.T, table *catalog.Table, o catalog.Options, req catalog.ScanRequest, use func(*memory.Column)) {
	t.Helper()
	var lower func(memory.Column) *memory.Column
	lower = func(c memory.Column) *memory.Column {
		for _, b := range []**memory.Buffer{&c.Data, &c.Text, &c.Valid} {
			if *b != nil {
				copies, err := o.Tiers.Lower("test", []*memory.Buffer{*b})
				if err != nil {
					t.Fatal(err)
				}
				*b = copies[0]
			}
		}
		if c.Dict != nil {
			c.Dict = lower(*c.Dict)
		}
		return &c
	}
	err := table.Scan(t.Context(), req, func(b *memory.Batch) error {
		defer b.Release()
		c := lower(*b.Columns[0])
		defer c.Release()
		checkPromises(t, table.Fields()[req.Fields[0]].Name, c)
		use(c)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackedColumnsKeepTheirValues(t *testing.T) {
	const rows = 67*memory.PackedRows + 5
	rng := rand.New(rand.NewPCG(1, 2))
	sometimesNull := sourcetest.Integers("nulls", rows, func(int) int { return -rng.IntN(9) })
	for i := 0; i < rows; i += 7 {
		sometimesNull.Values[i] = plan.Value{Null: true}
	}
	columns := []sourcetest.Column{
		sourcetest.Integers("every width", rows, func(i int) int { return math.MinInt64 + int(rng.Uint64()>>(i/memory.PackedRows%65)) }),
		sourcetest.Integers("32 bits", rows, func(i int) int { return int(rng.Uint32() >> (i / memory.PackedRows % 33)) }),
		sourcetest.Integers("hundreds", rows, func(int) int { return 100*rng.IntN(50) - 700 }),
		sourcetest.Integers("steps too long", rows, func(int) int { return rng.IntN(4) << 40 }),
		sourcetest.Integers("constant", rows, func(int) int { return 3 }),
		sourcetest.Strings("codes", rows, func(int) string { return fmt.Sprint(rng.IntN(5)) }),
		sometimesNull,
	}
	for _, stayOnHost := range []bool{true, false} {
		o := onCard(t, 3<<20)
		o.StayOnHost = stayOnHost
		for _, want := range columns {
			table := catalog.NewTable("t", sourcetest.New(777, want), o)
			for _, space := range []memory.Space{o.Space, memory.HostSpace(o.Host)} {
				var got []plan.Value
				lowered(t, table, o, catalog.ScanRequest{Fields: []int{0}, Space: space}, func(c *memory.Column) {
					got = append(got, sourcetest.Values(c, want.Type)...)
				})
				sourcetest.Same(t, want, got)
			}
			near, far, made := table.Bytes([]int{0}, o.Space)
			if table.Close(); near+far > made*7/8 || (near == 0) != stayOnHost {
				t.Errorf("%s: %d bytes are kept as %d on the card and %d on the host", want.Name, made, near, far)
			}
		}
	}
}

func TestABatchOfAClusteredColumnHasItsOwnRange(t *testing.T) {
	const rows, gap = 40_000, 100
	o := onCard(t, 1<<20)
	table := open(t, sourcetest.New(777, sourcetest.Integers("key", rows, func(i int) int { return i * gap })), o)
	next := int64(3 * 777)
	bounds := []catalog.Bound{{Range: wide.Between(next*gap, rows*gap)}}
	lowered(t, table, o, catalog.ScanRequest{Fields: []int{0}, Bounds: bounds}, func(c *memory.Column) {
		if c.Int(0) != wide.From(next*gap) || c.Range.Size() > (c.Len+2*777)*gap {
			t.Errorf("%d rows from row %d start at %v, within %v", c.Len, next, c.Int(0), c.Range)
		}
		next += c.Len
	})
	if next != rows {
		t.Errorf("the scan ended at row %d", next)
	}
}

func TestAPackedColumnBorrowsTheCardUntilAQueryWantsIt(t *testing.T) {
	const rows = 200_000
	rng := rand.New(rand.NewPCG(3, 4))
	want := sourcetest.Integers("a", rows, func(int) int { return rng.IntN(1 << 17) })
	o := onCard(t, 1<<20)
	table, pool := open(t, sourcetest.New(777, want), o), o.Space.Pool()
	// scan gives the bytes that it uploaded. From a row on, most of the card is taken.
	scan := func(pressedFrom int) int64 {
		var got []plan.Value
		var pressure *memory.Buffer
		before := o.Tiers.Traffic()
		lowered(t, table, o, catalog.ScanRequest{Fields: []int{0}}, func(c *memory.Column) {
			if got = append(got, sourcetest.Values(c, want.Type)...); len(got) > pressedFrom && pressure == nil {
				var err error
				if pressure, err = pool.Reserve("pressure").Alloc(pool.Limit() * 2 / 3); err != nil {
					t.Fatal(err)
				}
			}
		})
		pressure.Release()
		sourcetest.Same(t, want, got)
		return o.Tiers.Traffic().Since(before).ToDevice.Bytes
	}
	whole := scan(rows)
	if whole <= table.DeviceShare(pool) {
		t.Fatalf("a column of %d bytes is within its share", whole)
	}
	if again, pressed := scan(rows), scan(rows/2); again != 0 || pressed < whole/4 || pressed > whole*3/4 {
		t.Errorf("of %d bytes, %d were sent again, and %d when the second half of the scan lost its room", whole, again, pressed)
	}
}

func TestALodgerTakesNoOtherColumnsShareAndLeavesWithItsHostsCopy(t *testing.T) {
	const rows = 200_000
	rng := rand.New(rand.NewPCG(3, 4))
	o := onCard(t, 1<<20)
	table := open(t, sourcetest.New(777,
		sourcetest.Integers("large", rows, func(int) int { return rng.IntN(1 << 20) }),
		sourcetest.Integers("small", rows, func(int) int { return rng.IntN(8) })), o)
	if err := table.Preload(t.Context(), 0, 1); err != nil {
		t.Fatal(err)
	}
	if usage := o.Space.Pool().Usage(); len(usage) != 2 {
		t.Fatalf("the card has %v", usage)
	}
	pressure, err := o.Host.Reserve("pressure").Alloc(o.Host.Limit() - 1024)
	if err != nil {
		t.Fatal(err)
	}
	pressure.Release()
	if usage := o.Space.Pool().Usage(); len(usage) != 1 || usage["column t.small"] == 0 {
		t.Errorf("with no copies on the host, the card has %v", usage)
	}
}
