package table

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gqe/gqe/cpu"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newRank is on the CPU if driver is nil.
func newRank(t *testing.T, driver cuda.Driver, eager bool) (r Rank) {
	disk, err := memory.NewSpillFile(t.TempDir(), 0)
	must(t, err)
	host := memory.NewHostPool(4 << 20)
	if r.Device = cpu.New(host, cpu.Options{Threads: 1}); driver != nil {
		r.Device, err = gpu.Open(gpu.Options{Driver: driver, Limit: 4 << 20})
		must(t, err)
	}
	r.Tiers = memory.NewTiers(host, r.Device, disk)
	r.Tiers.Eager = eager
	t.Cleanup(func() {
		r.Tiers.Settle()
		if err := errors.Join(r.Device.Pool().Close(), host.Close()); err != nil || disk.InUse() > 0 {
			t.Errorf("%d bytes are left on the disk; closing the pools: %v", disk.InUse(), err)
		}
	})
	return r
}

var words = []string{"", "ant", "bee", strings.Repeat("cat", 30), "dog", "eel", "fox"}

// wordOf is the key of a row, which is NULL past the last word. Half of the rows have one key.
func wordOf(id int64) int64 { return max(pipeline.BucketOf(pipeline.HashInt(0, id), 16)-8, 0) }

// newBatch is rows with ascending ids and their words, in an encoding that differs from batch to batch.
func newBatch(t *testing.T, r Rank, first, rows int64, coded bool) *memory.Batch {
	upload := func(data []byte) *memory.Buffer {
		b, err := memory.Upload(r.Device, "test", data)
		must(t, err)
		return b
	}
	text := func(values []string) *memory.Column {
		offsets := []uint32{0}
		for i, v := range values {
			offsets = append(offsets, offsets[i]+uint32(len(v)))
		}
		data, bytes := upload(memory.AsBytes(offsets)), upload([]byte(strings.Join(values, "")))
		return &memory.Column{Storage: memory.Text32, Len: int64(len(values)), Data: data, Text: bytes, Tight: true}
	}
	ids := &memory.Column{Len: rows, Range: wide.Between(first, first+rows-1)}
	ids.Storage = memory.Narrowest(ids.Range)
	var data, codes, valid []byte
	var values []string
	for id := first; id < first+rows; id++ {
		code := wordOf(id) % int64(len(words))
		data = append(data, memory.AsBytes([]int64{id})[:ids.Storage.Width()]...)
		codes, values, valid = append(codes, byte(code)), append(values, words[code]), append(valid, byte(1-wordOf(id)/int64(len(words))))
	}
	var keys *memory.Column
	if ids.Data = upload(data); coded {
		keys = &memory.Column{Storage: memory.U8, Len: rows, Data: upload(codes), Range: wide.Between(0, int64(len(words)-1)), Dict: text(words)}
	} else {
		keys = text(values)
	}
	if slices.Contains(valid, 0) {
		keys.Valid = upload(valid)
	}
	return &memory.Batch{Rows: rows, Columns: []*memory.Column{ids, keys}}
}

// idsIn makes a partition whole, and checks each row's word.
func idsIn(t *testing.T, r Rank, s *Shuffle, partition int) (ids []int64) {
	rows, err := s.Extract(t.Context(), partition)
	must(t, err)
	whole, err := rows.Whole(t.Context(), "test")
	if must(t, err); whole == nil {
		return nil
	}
	defer whole.Release()
	must(t, r.Seal(t.Context(), "test", whole, 1<<30, func(*memory.Column) bool { return false }, func(b *memory.Batch) error {
		defer b.Release()
		var fetched []*memory.Buffer
		defer func() { memory.ReleaseAll(fetched) }()
		fetch := func(from *memory.Buffer) *memory.Buffer {
			if from == nil {
				return nil
			}
			to, err := r.Tiers.Host().Reserve("test").Alloc(from.Size())
			must(t, err)
			must(t, r.Device.Read(to.Bytes(), from, 0))
			fetched = append(fetched, to)
			return to
		}
		var host [2]memory.Column
		for i, c := range b.Columns {
			host[i] = memory.Column{Storage: c.Storage, Data: fetch(c.Data), Text: fetch(c.Text), Valid: fetch(c.Valid)}
		}
		for row := range b.Rows {
			id := host[0].Int(row).Int64()
			null := wordOf(id) == int64(len(words))
			if ids = append(ids, id); host[1].IsNull(row) != null || !null && host[1].Str(row) != words[wordOf(id)] {
				return fmt.Errorf("row %d has the word %q", id, host[1].Str(row))
			}
		}
		return nil
	}))
	return ids
}

func testRows(t *testing.T, driver cuda.Driver, seed uint64, batches int) {
	random, hashing := rand.New(rand.NewPCG(seed, 0)), Hashing{Partitions: 1 + int(seed*3%7), Seed: int64(seed)}
	var ranks []Rank
	var shuffles []*Shuffle
	var total int64
	for _, c := range shuffle.InProcess(1 + int(seed%4)) {
		r := newRank(t, driver, seed%3 != 0)
		s, err := r.NewShuffle(shuffle.Options{Partitions: hashing.Partitions, Communicator: c}, r.ByHash(hashing, []int{1}))
		must(t, err)
		defer s.Close()
		ranks, shuffles = append(ranks, r), append(shuffles, s)
	}
	var inserting sync.WaitGroup
	for i, s := range shuffles {
		var input []*memory.Batch
		for range batches {
			rows := 1 + random.Int64N([]int64{3, 300, 6000}[random.IntN(3)])
			input, total = append(input, newBatch(t, ranks[i], total, rows, seed%5 == 0 || random.IntN(2) == 0)), total+rows
		}
		inserting.Go(func() {
			var err error
			for _, b := range input {
				err = cmp.Or(err, s.Insert(t.Context(), b))
			}
			if err := cmp.Or(err, s.Finish(t.Context()), s.Wait(t.Context())); err != nil {
				t.Error(err)
			}
		})
	}
	inserting.Wait()
	if err := shuffles[0].Insert(t.Context(), newBatch(t, ranks[0], total, 1, false)); !errors.Is(err, shuffle.ErrClosed) {
		t.Errorf("a row inserted after Finish gave %v", err)
	}
	want := make([][]int64, hashing.Partitions)
	for id := range total {
		seed := hashing.Seed + 1
		if wordOf(id) == int64(len(words)) { // NULL hashes as "" does, under another seed
			seed += int64(pipeline.HashInt(1, 0) >> 24)
		}
		h := pipeline.HashStr(pipeline.HashInt(0, seed), words[wordOf(id)%int64(len(words))])
		p := pipeline.BucketOf(h, int64(hashing.Partitions))
		want[p] = append(want[p], id)
	}
	for p := range want {
		if got := idsIn(t, ranks[p%len(ranks)], shuffles[p%len(ranks)], p); !slices.Equal(got, want[p]) {
			t.Errorf("partition %d has %d rows, which are not the %d right ones in order", p, len(got), len(want[p]))
		}
	}
}

func TestRowsOfAnyEncodingOnTheCPU(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { testRows(t, nil, seed, 6) })
	}
}

func TestRowsOfAnyEncodingOnTheGPU(t *testing.T) { testRows(t, emulator.ForTest(t), 1, 3) }
