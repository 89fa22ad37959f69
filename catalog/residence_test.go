package catalog_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// tiered gives options for a device that has a host behind it.
func tiered(t *testing.T, deviceBytes, hostBytes int64) (*device, catalog.Options) {
	d, host := newDevice(t, deviceBytes), sourcetest.Pool(t, hostBytes)
	return d, catalog.Options{Host: host, Space: d, Tiers: memory.NewTiers(host, d, nil), Threads: 2}
}

func expectRows(t *testing.T, table *catalog.Table, d *device, columns []sourcetest.Column) {
	t.Helper()
	got, err := scanAll(t, table, d, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range columns {
		sourcetest.Same(t, want, got[i])
	}
}

func TestColumnsKeepTheirValuesWhereverTheyLie(t *testing.T) {
	columns := sourcetest.Assorted(3, 3000)
	for name, c := range map[string]struct {
		device, host int64
		rereads      bool
	}{"device and host": {1 << 20, 64 << 20, false}, "device, host and source": {1 << 20, 1 << 20, true}} {
		t.Run(name, func(t *testing.T) {
			d, o := tiered(t, c.device, c.host)
			source := sourcetest.New(100, columns...)
			table := open(t, source, o)
			expectRows(t, table, d, columns)
			reads := source.Reads.Load()
			expectRows(t, table, d, columns)
			if rereads := source.Reads.Load() > reads; rereads != c.rereads || d.pool.InUse() == 0 || o.Host.InUse() == 0 {
				t.Errorf("read again: %v, with %d bytes on the device and %d on the host", rereads, d.pool.InUse(), o.Host.InUse())
			}
		})
	}
}

func TestATableLargerThanTheDeviceStreamsFromTheHost(t *testing.T) {
	const rows = 100_000
	columns := []sourcetest.Column{
		wideColumn("key", rows),
		sourcetest.Strings("codes", rows, func(i int) string { return fmt.Sprint(i % 300) }),
		sourcetest.Strings("text", rows, func(i int) string { return fmt.Sprint(i, strings.Repeat("x", i/95_000*200)) }),
	}
	d, o := tiered(t, 1<<20, 64<<20)
	table, fields := open(t, sourcetest.New(1000, columns...), o), []int{0, 1, 2}
	watch := d.pool.Watch()
	if err := table.Preload(t.Context(), fields...); err != nil || watch.Stop() != 0 {
		t.Fatalf("got %v, or loading used the device", err)
	}
	expectRows(t, table, d, columns)

	// scan gives the bytes that it uploaded.
	scan := func(bounds ...catalog.Bound) int64 {
		before := o.Tiers.Traffic()
		var dict *memory.Buffer
		err := table.Scan(t.Context(), catalog.ScanRequest{Fields: fields, Bounds: bounds}, func(b *memory.Batch) error {
			defer b.Release()
			if dict == nil {
				dict = b.Columns[1].Dict.Data
			}
			if b.Columns[1].Dict.Data != dict || !b.Columns[2].Tight || b.Size() > d.pool.ChunkBytes()*3/2 {
				t.Errorf("batch %d has its own dictionary, loose text, or too many bytes (%d)", b.Seq, b.Size())
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return o.Tiers.Traffic().Since(before).ToDevice.Bytes
	}
	near, far, _ := table.Bytes(fields, d)
	if moved := scan(); near != 0 || moved < far || moved > far+far/100 {
		t.Errorf("moved %d bytes, after promising %d near and %d far", moved, near, far)
	}
	if moved := scan(catalog.Bound{Field: 0, Range: wide.Between(5000<<33, 5999<<33)}); moved > far/100 {
		t.Errorf("moved %d of %d bytes for one part in a hundred", moved, far)
	}
}

func TestAColumnPressedOffTheDeviceComesBackFromTheHost(t *testing.T) {
	columns := []sourcetest.Column{wideColumn("a", 1000), sourcetest.Strings("s", 1000, func(i int) string { return fmt.Sprint(i % 7) })}
	d, o := tiered(t, 1<<20, 1<<20)
	source := sourcetest.New(100, columns...)
	table := open(t, source, o)
	expectRows(t, table, d, columns)
	pressure, err := d.pool.Reserve("pressure").Alloc(d.pool.Limit() - memory.Alignment)
	if err != nil {
		t.Fatal(err)
	}
	pressure.Release()
	expectRows(t, table, d, columns)
	if usage := d.pool.Usage(); source.Reads.Load() != 20 || len(usage) != 2 {
		t.Errorf("after %d reads of 20 pieces, the device has %v", source.Reads.Load(), usage)
	}
}

func TestAFailedUploadEndsTheScanAndLeavesNothing(t *testing.T) {
	broken, columns := errors.New("the card fell off the bus"), sourcetest.Assorted(1, 40)
	for allowed, done := 0, false; !done; allowed++ {
		d, o := tiered(t, 1<<20, 8<<20)
		writes := 0
		d.beforeWrite = func() error {
			if writes++; writes > allowed {
				return broken
			}
			return nil
		}
		o.StayOnHost = true
		_, err := scanAll(t, open(t, sourcetest.New(25, columns[len(columns)-6:]...), o), d, 0)
		if done = writes <= allowed; done != (err == nil) || !done && !errors.Is(err, broken) || d.pool.InUse() > 0 {
			t.Fatalf("with %d of %d writes allowed, got %v and left %v", allowed, writes, err, d.pool.Usage())
		}
	}
}
