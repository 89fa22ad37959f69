package memory

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
)

// metered is an allocator that sees the budget from outside.
type metered struct {
	*mappings
	held, peak int64
	trimmed    map[uintptr]int64
}

func (m *metered) Allocate(size int64) (uintptr, error) {
	m.held += size
	m.peak = max(m.peak, m.held)
	return m.mappings.Allocate(size)
}

func (m *metered) Free(addr uintptr, size int64) {
	m.held -= size - m.trimmed[addr]
	delete(m.trimmed, addr)
	m.mappings.Free(addr, size)
}

func (m *metered) trim(slab uintptr, pages span) bool {
	m.held, m.trimmed[slab] = m.held-pages.size, m.trimmed[slab]+pages.size
	return m.mappings.trim(slab, pages)
}

func TestBuffersNeverOverlapOrPassTheBudget(t *testing.T) {
	const limit = 1 << 20
	for _, slab := range []int64{0, 64 << 10} {
		source, r := &metered{trimmed: map[uintptr]int64{}, mappings: &mappings{live: map[uintptr]mapping{}}}, rand.New(rand.NewPCG(3, 4))
		pool := NewPool(Host, limit, slab, source)
		var live []*Buffer
		marks, refused := map[*Buffer]byte{}, 0
		for step := range 5000 {
			if r.IntN(5) < 2 && len(live) > 0 {
				i := r.IntN(len(live))
				b := live[i]
				if bytes.Count(b.Bytes(), []byte{marks[b]}) != int(b.Size()) {
					t.Fatalf("step %d: a buffer was overwritten", step)
				}
				b.Release()
				live = slices.Delete(live, i, i+1)
				continue
			}
			b, err := pool.Reserve("test").Alloc(r.Int64N(1 << r.IntN(18)))
			if errors.Is(err, ErrNoRoom) {
				refused++
				continue
			} else if err != nil || b.Addr()%Alignment != 0 {
				t.Fatalf("step %d: %v", step, err)
			}
			if r.IntN(3) == 0 {
				b.Shrink(r.Int64N(b.Size() + 1))
			}
			marks[b], live = byte(step), append(live, b)
			if err := HostSpace(pool).Fill(b, marks[b]); err != nil {
				t.Fatal(err)
			}
		}
		for _, b := range live {
			b.Release()
		}
		if err := pool.Close(); err != nil || source.held != 0 || source.peak > limit || refused == 0 {
			t.Errorf("slab %d: %v; %d bytes left, peak %d, %d refusals", slab, err, source.held, source.peak, refused)
		}
	}
}

func TestPressureReclaimsBeforeRefusing(t *testing.T) {
	pool := NewHostPool(1 << 20)
	watch := pool.Watch()
	cached, err := pool.Reserve("cache").Alloc(700 << 10)
	if err != nil {
		t.Fatal(err)
	}
	pool.OnPressure(&cache{&cached})
	b, err := pool.Reserve("join build").Alloc(600 << 10)
	if err != nil || cached != nil {
		t.Fatalf("the cache was not dropped: %v", err)
	}
	_, err = pool.Reserve("sort").Alloc(600 << 10)
	want := "sort needs 600KiB, and 600KiB of --host-memory 1MiB is in use; raise --host-memory"
	if fault.KindOf(err) != fault.Resource || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
	if peak := watch.Stop(); peak != 700<<10+Alignment {
		t.Errorf("peak = %d", peak)
	}
	if err := pool.Close(); err == nil || !strings.Contains(err.Error(), "join build") {
		t.Errorf("Close did not name the leak: %v", err)
	}
	b.Release()
}

func TestSliceKeepsItsColumnAlive(t *testing.T) {
	pool := NewHostPool(1 << 20)
	c, err := NewColumn(pool.Reserve("test"), I16, 4)
	if err != nil {
		t.Fatal(err)
	}
	copy(View[int16](c.Data), []int16{1, -2, 3, 4})
	s := c.Slice(1, 2)
	c.Release()
	if s.Int(0) != wide.From(-2) || s.Int(1) != wide.From(3) || pool.InUse() == 0 {
		t.Errorf("got %v, %v with %d bytes in use", s.Int(0), s.Int(1), pool.InUse())
	}
	s.Release()
	if err := pool.Close(); err != nil {
		t.Error(err)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"512MiB": 512 << 20, "1.5 gib": 3 << 29, "2GB": 2e9, "4096": 4096, "8g": 8 << 30} {
		if got, err := ParseBytes(text); err != nil || got != want {
			t.Errorf("ParseBytes(%q) = %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "lots", "-1GiB", "1XB", "1e30", "nan"} {
		if got, err := ParseBytes(text); err == nil {
			t.Errorf("ParseBytes(%q) = %d", text, got)
		}
	}
	for n, want := range map[int64]string{0: "0B", 1000: "1000B", 1536: "1.5KiB", 8 << 30: "8GiB"} {
		if got := FormatBytes(n); got != want {
			t.Errorf("FormatBytes(%d) = %q", n, got)
		}
	}
}

// cache gives up its one buffer when asked.
type cache struct{ held **Buffer }

func (c *cache) Spare() int64 {
	if *c.held == nil {
		return 0
	}
	return (*c.held).Size()
}

func (c *cache) Reclaim(int64) (bool, error) {
	had := *c.held != nil
	(*c.held).Release()
	*c.held = nil
	return had, nil
}

func TestALastResortIsAskedLast(t *testing.T) {
	pool := NewHostPool(1 << 20)
	cheap, _ := pool.Reserve("cheap").Alloc(300 << 10)
	dear, _ := pool.Reserve("dear").Alloc(300 << 10)
	pool.OnPressure(&cache{&cheap})
	pool.AsLastResort(&cache{&dear})
	b, err := pool.Reserve("test").Alloc(500 << 10)
	if err != nil || cheap != nil || dear == nil {
		t.Fatalf("got %v, with the cheap buffer %v and the dear one %v", err, cheap, dear)
	}
	b.Release()
	dear.Release()
}

// pinnedLike hides an allocator's trim, as pinned and device memory lack it.
type pinnedLike struct{ Allocator }

func TestASmallBufferTakesAHugeSlabOnlyIfNothingElseIsLeft(t *testing.T) {
	pool := NewPool(Host, 1<<20, 64<<10, pinnedLike{&mappings{live: map[uintptr]mapping{}}})
	alloc := func(size int64) *Buffer {
		b, err := pool.Reserve("test").Alloc(size)
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	alloc(900 << 10).Release()
	large := alloc(600 << 10) // in that slab, whose rest is free
	defer large.Release()
	for i := range 12 {
		small := alloc(30 << 10)
		defer small.Release()
		if shares := small.slab == large.slab; shares != (i >= 3) { // three fit beside it
			t.Errorf("small buffer %d: sharing the huge slab is %v", i, shares)
		}
	}
}
