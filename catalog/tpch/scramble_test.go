package tpch

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/memory"
)

func tblLines(t *testing.T, g *Generator, name string) []string {
	t.Helper()
	var text strings.Builder
	if err := g.WriteTbl(t.Context(), &text, name, nil); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

func TestScrambledTablesHoldTheSameRows(t *testing.T) {
	const scale = 0.03 // lineitem has two parts
	plain, scrambled := open(t, Options{Scale: scale}), open(t, Options{Scale: scale, Scramble: true})
	for _, name := range TableNames() {
		want, got := tblLines(t, plain, name), tblLines(t, scrambled, name)
		fields := scrambled.Source(name).Fields()
		for row, line := range got {
			cells := strings.Split(line, "|")
			for i, f := range fields {
				if strings.HasSuffix(f.Name, "key") {
					v, err := strconv.ParseInt(cells[i], 10, 64)
					key, ok := UnscrambleKey(v)
					if err != nil || !ok || f.Type.String() != "BIGINT" || !IsKey(f.Name) {
						t.Fatalf("%s %s holds %s", f.Name, f.Type, cells[i])
					}
					cells[i] = strconv.FormatInt(key, 10)
				}
			}
			got[row] = strings.Join(cells, "|")
		}
		if slices.Equal(got, want) {
			t.Errorf("%s is in its plain order", name)
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%s has other rows when scrambled", name)
		}
	}
}

func TestUnscrambleRefusesOtherNumbers(t *testing.T) {
	for _, v := range []int64{0, 7, -1, 7 << 32, ScrambleKey(7) + 1} {
		if _, ok := UnscrambleKey(v); ok {
			t.Errorf("%d passes for a scrambled key", v)
		}
	}
}

func shuffled(size int64) []int64 {
	all := make([]int64, size)
	for i := range all {
		all[i] = int64(i)
	}
	newPermutation(size, 1).apply(all)
	return all
}

func TestPermutationIsOneToOne(t *testing.T) {
	for size := int64(1); size < 70000; size += 1 + size/8 {
		for i, v := range slices.Sorted(slices.Values(shuffled(size))) {
			if v != int64(i) {
				t.Fatalf("the permutation of %d lacks %d", size, i)
			}
		}
	}
}

// Where a number lies, or what lies before it, must say nothing of its high or low digits.
func TestPermutationIsWellMixed(t *testing.T) {
	const size, bins = 1_000_000, 32
	all := shuffled(size)
	high, low := func(v int64) int64 { return v * bins / size }, func(v int64) int64 { return v % bins }
	for name, pair := range map[string]func(i int64) (int64, int64){
		"position and value":      func(i int64) (int64, int64) { return high(i), high(all[i]) },
		"their low digits":        func(i int64) (int64, int64) { return low(i), low(all[i]) },
		"neighbours":              func(i int64) (int64, int64) { return high(all[i]), high(all[(i+1)%size]) },
		"low digits of neighbour": func(i int64) (int64, int64) { return low(all[i]), low(all[(i+1)%size]) },
	} {
		var counts [bins * bins]float64
		for i := range int64(size) {
			a, b := pair(i)
			counts[a*bins+b]++
		}
		chiSquare, even := 0.0, float64(size)/float64(len(counts))
		for _, n := range counts {
			chiSquare += (n - even) * (n - even) / even
		}
		if chiSquare > 1200 { // the mean is 961, and the standard deviation 44
			t.Errorf("%s: chi-square is %.0f", name, chiSquare)
		}
	}
}

func TestScrambledLinesAreTheSameWithNoRoomToRememberThem(t *testing.T) {
	if slots := sizesAt(357).orders * maxLines; slots > math.MaxUint32 {
		t.Fatalf("%d slots do not fit 32 bits", slots)
	}
	var columns [][]int64
	for budget, remembers := range map[int64]bool{8 << 20: false, 256 << 20: true} {
		host := memory.NewHostPool(budget)
		g, err := New(t.Context(), host, Options{Scale: 0.01, Scramble: true})
		if err != nil {
			t.Fatal(err)
		}
		c, err := g.Source("lineitem").Read(t.Context(), 0, 0, host.Reserve("a test"))
		if err != nil {
			t.Fatal(err)
		}
		columns = append(columns, slices.Clone(memory.View[int64](c.Data)))
		if c.Release(); host.InUse() > 0 != remembers {
			t.Errorf("%d bytes are kept of %d", host.InUse(), budget)
		}
		g.Close()
		if err := host.Close(); err != nil {
			t.Error(err)
		}
	}
	if !slices.Equal(columns[0], columns[1]) {
		t.Error("the keys differ")
	}
}
