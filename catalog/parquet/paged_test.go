package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// card reads files by way of a device: the emulator, or with GQE_TEST_GPU=1 the first real one.
type card struct {
	*gpu.Device
	t     *testing.T
	tiers *memory.Tiers
	// paged and all count the columns that the device decoded, and those that were read.
	paged, all int
}

func openCard(t testing.TB) *card {
	o := gpu.Options{Limit: 1 << 30}
	if os.Getenv("GQE_TEST_GPU") != "1" {
		o.Driver = emulator.ForTest(t)
	}
	device, err := gpu.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	c := &card{Device: device, tiers: memory.NewTiers(sourcetest.Pool(t, 256<<20), device, nil)}
	c.t, _ = t.(*testing.T) // a fuzz target sets it for each trial
	return c
}

func (c *card) values(column *memory.Column, typ plan.Type) []plan.Value {
	if column.Storage == memory.Refs {
		packed, err := c.Pack(c.t.Context(), column)
		if err != nil {
			c.t.Fatal(err)
		}
		defer packed.Release()
		column = packed
	}
	var lower func(*memory.Column) *memory.Column
	lower = func(from *memory.Column) *memory.Column {
		out := *from
		for _, b := range []**memory.Buffer{&out.Data, &out.Text, &out.Valid} {
			if *b != nil {
				copies, err := c.tiers.Lower("test", []*memory.Buffer{*b})
				if err != nil {
					c.t.Fatal(err)
				}
				*b = copies[0]
			}
		}
		if out.Dict != nil {
			out.Dict = lower(out.Dict)
		}
		return &out
	}
	host := lower(column)
	defer host.Release()
	return sourcetest.Values(host, typ)
}

// check fails unless every column gives the host's values, or the host's error.
func (c *card) check(path string, partRows int64) {
	c.t.Helper()
	source, err := open(c.t.Context(), []string{path}, partRows)
	if err != nil {
		return
	}
	o := catalog.Options{Host: c.tiers.Host(), Threads: 1, Stream: true}
	host := catalog.NewTable("t", source, o)
	defer host.Close()
	o.Space, o.Tiers, o.AlwaysPaged = c.Device, c.tiers, true
	device := catalog.NewTable("t", source, o)
	defer device.Close()
	for field, f := range host.Fields() {
		if f.Type.Kind == plan.Opaque || host.Rows() == 0 || host.Rows() >= 1<<20 {
			continue
		}
		want, wantErr := sourcetest.Scan(c.t, host, field)
		var got []plan.Value
		before := device.PagedValues()
		err := device.Scan(c.t.Context(), catalog.ScanRequest{Fields: []int{field}}, func(b *memory.Batch) error {
			defer b.Release()
			got = append(got, c.values(b.Columns[0], f.Type)...)
			return nil
		})
		same := func(a, b plan.Value) bool {
			return a.Null == b.Null && a.Int == b.Int && a.Str == b.Str && math.Float64bits(a.Float) == math.Float64bits(b.Float)
		}
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !slices.EqualFunc(got, want, same) {
			c.t.Errorf("%s, column %s: the device gave %d values and %v, and the host %d and %v", path, f.Name, len(got), err, len(want), wantErr)
		}
		if c.all++; device.PagedValues() == before+host.Rows() {
			c.paged++
		}
	}
}

// mostly fails unless the device decoded at least so many in a hundred of the columns.
func (c *card) mostly(percent int) {
	c.t.Helper()
	if c.t.Logf("the device decoded %d of %d columns", c.paged, c.all); c.paged == 0 || 100*c.paged < percent*c.all {
		c.t.Errorf("want %d%%", percent)
	}
}

func TestADeviceDecodesAsTheHostDoes(t *testing.T) {
	c := openCard(t)
	samples, _ := filepath.Glob("testdata/samples/*.parquet")
	for _, path := range samples {
		c.check(path, maxPartRows)
		c.check(path, 37)
	}
	c.mostly(60)
}

// inPieces compresses as Snappy's reference encoder does, if they have 64 KiB.
func inPieces(body []byte, size int) []byte {
	stored := binary.AppendUvarint(nil, uint64(len(body)))
	for piece := range slices.Chunk(body, size) {
		block := s2.EncodeSnappy(nil, piece)
		_, n := binary.Uvarint(block)
		stored = append(stored, block[n:]...)
	}
	return stored
}

func TestADeviceSharesOutALargePage(t *testing.T) {
	c, rng, folder := openCard(t), rand.New(rand.NewPCG(5, 6)), t.TempDir()
	p := onePage{leaf: leafOf(format.ByteArray, 0, nil), codec: format.Snappy}
	var body []byte
	for ; len(body) < 600<<10; p.values++ {
		s := []byte(strings.Repeat("ab\x00\x00\x00", rng.IntN(3)))
		if p.values%16 == 0 { // which becomes a long literal
			for range rng.IntN(2000) {
				s = le.AppendUint64(s, rng.Uint64())
			}
		}
		body = append(le.AppendUint32(body, uint32(len(s))), s...)
	}
	p.expanded = len(body)
	for _, size := range []int{1 << 16, 50_000} {
		p.stored = inPieces(body, size)
		c.check(p.write(t, folder), maxPartRows)
	}
	c.mostly(100)
	p.stored = inPieces(body, 1<<16)
	p.stored = p.stored[:len(p.stored)-1]
	c.check(p.write(t, folder), maxPartRows)
}

func TestADeviceReadsTimesInEveryUnit(t *testing.T) {
	c, folder := openCard(t), t.TempDir()
	for _, e := range leaves[len(leaves)-3:] {
		c.check(onePage{leaf: e, values: 2, expanded: 16, stored: memory.AsBytes([]int64{1001, 0})}.write(t, folder), maxPartRows)
	}
	times := memory.AsBytes([]int64{-1, -1000, -1001, math.MaxInt64, -math.MaxInt64, 1 << 50})
	for _, e := range []format.SchemaElement{leaves[len(leaves)-3], leaves[len(leaves)-2]} {
		c.check(onePage{leaf: e, values: 6, expanded: len(times), stored: times}.write(t, folder), maxPartRows)
	}
	c.check(onePage{leaf: leafOf(format.Int96, 0, nil), values: 2, expanded: 24, stored: times[:24]}.write(t, folder), maxPartRows)
	c.mostly(100)
}

func TestADeviceDecodesLargerFiles(t *testing.T) {
	if os.Getenv("GQE_FULL") == "" {
		t.Skip("GQE_FULL is not set")
	}
	c, folder := openCard(t), t.TempDir()
	oracle(t, "write", folder, "20000")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
	for _, path := range paths {
		c.check(path, maxPartRows)
	}
	c.mostly(60)
}

func TestADeviceDecodesTheFormatsOwnFiles(t *testing.T) {
	folder, c := conformance(t), openCard(t)
	for _, file := range conformanceFiles(t) {
		c.check(filepath.Join(folder, file), maxPartRows)
	}
	c.mostly(60)
}

func TestADeviceMeetsDamageAsTheHostDoes(t *testing.T) {
	samples, _ := filepath.Glob("testdata/samples/*.parquet")
	c, rng, folder, trials := openCard(t), rand.New(rand.NewPCG(3, 4)), t.TempDir(), 4
	if os.Getenv("GQE_FULL") != "" {
		trials = 60
	}
	for _, sample := range samples {
		good := readFile(t, sample)
		pages := len(good) - 8 - int(le.Uint32([]byte(good[len(good)-8:])))
		for range trials {
			bad := []byte(good)
			for range 24 {
				bad[rng.IntN(pages)] = []byte{0, 0xff, 0x7f, byte(rng.Uint32())}[rng.IntN(4)]
			}
			c.check(put(t, folder, "damaged.parquet", string(bad)), maxPartRows)
		}
	}
	c.mostly(10)
}
