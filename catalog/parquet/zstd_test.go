package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/memory"
)

// zstdBodies are of about so many bytes, in whole words. Between them they get each kind of block, literals and table.
func zstdBodies(size int) (bodies [][]byte) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, add := range []func(to []byte) []byte{
		func(to []byte) []byte { return append(to, 7) },
		func(to []byte) []byte { return le.AppendUint64(to, rng.Uint64()) },
		func(to []byte) []byte { return le.AppendUint64(to, rng.Uint64N(1<<20)) },
		func(to []byte) []byte { return le.AppendUint64(to, uint64(len(to)/32)) },
		func(to []byte) []byte { return append(to, byte(rng.ExpFloat64())) },
		func(to []byte) []byte { return append(to, byte(128+20*rng.NormFloat64())) },
		func(to []byte) []byte { return fmt.Appendf(to, "%x of %d; ", rng.IntN(40)*1234567, rng.IntN(9)) },
		func(to []byte) []byte {
			from := rng.IntN(len(to) + 1)
			return append(append(to, to[from:min(from+rng.IntN(1<<rng.IntN(13)), len(to))]...), bytes.Repeat([]byte{'z'}, 1+rng.IntN(2))...)
		},
	} {
		var body []byte
		for len(body) < size {
			body = add(body)
		}
		bodies = append(bodies, body[:size&^7])
	}
	return bodies
}

func inZstd(body []byte, options ...zstd.EOption) []byte {
	e, err := zstd.NewWriter(nil, append([]zstd.EOption{zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1)}, options...)...)
	if err != nil {
		panic(err)
	}
	return e.EncodeAll(body, nil)
}

func zstdPage(body, stored []byte) onePage {
	return onePage{leaf: longLeaf, codec: format.Zstd, values: len(body) / 8, expanded: len(body), stored: stored}
}

func TestADeviceUndoesZstd(t *testing.T) {
	c, folder, sizes := openCard(t), t.TempDir(), []int{8, 200, 9000}
	if os.Getenv("GQE_FULL") != "" {
		sizes = append(sizes, 400_000)
	}
	for _, size := range sizes {
		for _, body := range zstdBodies(size) {
			for _, options := range [][]zstd.EOption{
				{zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(true), zstd.WithSingleSegment(true)},
				{zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithWindowSize(1024)}, // and so many blocks
				{zstd.WithAllLitEntropyCompression(true)},
			} {
				c.check(zstdPage(body, inZstd(body, options...)).write(t, folder), maxPartRows)
			}
		}
	}
	c.mostly(100)
}

func TestADeviceLeavesOddZstdToTheHost(t *testing.T) {
	c, folder, body := openCard(t), t.TempDir(), zstdBodies(2000)[2]
	checked := inZstd(body, zstd.WithEncoderCRC(true))
	checked[len(checked)-1]++
	for _, stored := range [][]byte{checked, append(inZstd(body[:800]), inZstd(body[800:])...), inZstd(body[8:]), inZstd(body)[:100]} {
		c.check(zstdPage(body, stored).write(t, folder), maxPartRows)
	}
	if c.all != 4 || c.paged != 0 {
		t.Errorf("the device decoded %d of %d pages", c.paged, c.all)
	}
}

func TestTheHostCanUndoZstdForADevice(t *testing.T) {
	body := zstdBodies(2000)[3]
	source, err := open(t.Context(), []string{zstdPage(body, inZstd(body)).write(t, t.TempDir())}, maxPartRows)
	if err != nil {
		t.Fatal(err)
	}
	for expand, slowest := range map[bool]int64{false: 2000, true: 0} {
		pages, err := source.(catalog.Pager).Pages(t.Context(), 0, 0, 0, 250, expand, memory.NewHostPool(64<<20).Reserve("test"))
		if err != nil {
			t.Fatal(err)
		}
		var got collected
		if err := pages.Read(&got); err != nil || pages.Slowest != slowest || bytes.Equal(got, body) != expand {
			t.Errorf("expand %v: %d bytes, of which %d are slow, and %v", expand, len(got), pages.Slowest, err)
		}
	}
}

type collected []byte

func (c *collected) Take(n int64, fill func([]byte) error) error {
	*c = append(*c, make([]byte, n)...)
	return fill((*c)[int64(len(*c))-n:])
}
