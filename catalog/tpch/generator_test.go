package tpch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

func TestMain(m *testing.M) {
	defer ShareText()()
	m.Run()
}

// open makes a Generator whose pool must be empty when the test ends.
func open(t testing.TB, o Options) *Generator {
	t.Helper()
	host := memory.NewHostPool(2 << 30)
	g, err := New(t.Context(), host, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		g.Close()
		if err := host.Close(); err != nil {
			t.Error(err)
		}
	})
	return g
}

func tblDigest(t *testing.T, g *Generator, name string) string {
	t.Helper()
	h := sha256.New()
	if err := g.WriteTbl(t.Context(), h, name, nil); err != nil {
		t.Fatal(err)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// conformance reads a file of outside answers for a scale factor.
func conformance(t *testing.T, scale float64, name string) string {
	t.Helper()
	dir := os.Getenv("GQE_CONFORMANCE")
	if dir == "" {
		t.Skip("set GQE_CONFORMANCE to the folder of outside test data")
	}
	text, err := os.ReadFile(filepath.Join(dir, "tpch", "answers", fmt.Sprintf("sf%v", scale), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSmallTablesEqualDbgen(t *testing.T) {
	// The start of the SHA-256 of each file that dbgen 2.17.2 writes.
	want := map[string]string{
		"region": "6022658d67392438", "nation": "66f96949939fa8fd", "supplier": "9dc1002ee774699a", "customer": "6b690cce995cb715",
		"part": "896e14465325110d", "partsupp": "5947b5ebab042b49", "orders": "07cc8b362fda6d0b", "lineitem": "ee411d23efcd2943",
	}
	g := open(t, Options{Scale: 0.01})
	for _, name := range TableNames() {
		if got := tblDigest(t, g, name)[:16]; got != want[name] {
			t.Errorf("%s has digest %s, want %s", name, got, want[name])
		}
	}
}

func TestScaleOneEqualsDbgen(t *testing.T) {
	digests := conformance(t, 1, "tbl.sha256")
	g := open(t, Options{Scale: 1})
	for _, name := range TableNames() {
		t.Run(name, func(t *testing.T) {
			if name == "lineitem" && os.Getenv("GQE_FULL") != "1" {
				t.Skip("set GQE_FULL=1 to format 760 MB")
			}
			if got := tblDigest(t, g, name); !strings.Contains(digests, got+"  "+name+".tbl") {
				t.Errorf("digest %s is not dbgen's", got)
			}
		})
	}
}

func countRows(s catalog.Source) (rows int64) {
	for _, n := range s.Parts() {
		rows += n
	}
	return rows
}

func TestRowCountsEqualDbgen(t *testing.T) {
	for _, scale := range []float64{0.01, 0.1, 1, 10, 100} {
		lines := strings.Fields(conformance(t, scale, "rows.csv"))[1:]
		if len(lines) != len(tables) {
			t.Fatalf("rows.csv names %d tables", len(lines))
		}
		g := open(t, Options{Scale: scale})
		for _, line := range lines {
			name, want, _ := strings.Cut(line, ",")
			if got := strconv.FormatInt(countRows(g.Source(name)), 10); got != want {
				t.Errorf("%s has %s rows at scale %v, want %s", name, got, scale, want)
			}
		}
	}
}

func TestSmallestScale(t *testing.T) {
	for _, scramble := range []bool{false, true} {
		g := open(t, Options{Scale: minScale, Scramble: scramble})
		for name, want := range map[string]int{"supplier": 1, "customer": 15, "partsupp": 80, "orders": 150, "lineitem": 586} {
			if got := len(tblLines(t, g, name)); got != want {
				t.Errorf("%s has %d rows, want %d", name, got, want)
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, o := range []Options{
		{}, {Scale: -1}, {Scale: math.NaN()}, {Scale: math.Inf(1)}, {Scale: 1e-5}, {Scale: 30000}, {Scale: 358, Scramble: true},
	} {
		if _, err := New(t.Context(), nil, o); fault.KindOf(err) != fault.Query {
			t.Errorf("New(%+v) gave %v", o, err)
		}
	}
	if err := CheckScale(357, true); err != nil {
		t.Error(err)
	}
}

type failingWriter struct{ after int }

var errDiskFull = errors.New("disk full")

func (w *failingWriter) Write(p []byte) (int, error) {
	if w.after--; w.after < 0 {
		return 0, errDiskFull
	}
	return len(p), nil
}

func TestWriteTblStopsAtAFailure(t *testing.T) {
	g := open(t, Options{Scale: 1, Threads: 3})
	if err := g.WriteTbl(t.Context(), &failingWriter{after: 1}, "partsupp", nil); !errors.Is(err, errDiskFull) {
		t.Errorf("got %v", err)
	}
}

func TestTextIsChargedAndGivenBack(t *testing.T) {
	g := open(t, Options{Scale: 0.01})
	g.prose, g.ownsProse = newProseCache(g.host), true
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.prose.get(cancelled); !errors.Is(err, context.Canceled) || g.host.InUse() != 0 {
		t.Fatalf("a cancelled start gave %v and left %d bytes", err, g.host.InUse())
	}
	g.StartText()
	if got := tblDigest(t, g, "region")[:8]; got != "6022658d" || g.host.InUse() < proseBytes {
		t.Fatalf("digest %s, with %d bytes charged", got, g.host.InUse())
	}
	g.background.Wait()
	if g.Trim(); g.host.InUse() != 0 {
		t.Errorf("%d bytes are left", g.host.InUse())
	}
	if _, err := newProseCache(memory.NewHostPool(64 << 20)).get(t.Context()); !errors.Is(err, memory.ErrNoRoom) {
		t.Errorf("a small budget gave %v", err)
	}
}

// BenchmarkColumns reports the time for each value of every column, at scale factor 10.
func BenchmarkColumns(b *testing.B) {
	for _, scramble := range []bool{false, true} {
		g := open(b, Options{Scale: 10, Scramble: scramble})
		text, err := g.prose.get(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		text.Release()
		for _, name := range TableNames()[3:] {
			s := g.Source(name)
			for field, f := range s.Fields() {
				b.Run(fmt.Sprintf("scramble=%t/%s", scramble, f.Name), func(b *testing.B) {
					rows := int64(0)
					for part := 0; b.Loop(); part = (part + 1) % len(s.Parts()) {
						c, err := s.Read(b.Context(), part, field, g.host.Reserve("benchmark"))
						if err != nil {
							b.Fatal(err)
						}
						rows += c.Len
						c.Release()
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(rows), "ns/value")
				})
			}
		}
	}
}

func BenchmarkProse(b *testing.B) {
	text := make([]byte, proseBytes+proseSlack)
	for b.Loop() {
		if err := writeProse(b.Context(), text); err != nil {
			b.Fatal(err)
		}
	}
}
