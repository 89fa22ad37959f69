package sourcetest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Null is the NULL of every type.
var Null = plan.Value{Null: true}

// Integers is a BIGINT column with value(i) in row i.
func Integers(name string, rows int, value func(i int) int) Column {
	return Make(name, plan.Of(plan.Int64), rows, func(i int) plan.Value { return plan.IntValue(int64(value(i))) })
}

// Strings is a VARCHAR column with value(i) in row i.
func Strings(name string, rows int, value func(i int) string) Column {
	return Make(name, plan.Of(plan.String), rows, func(i int) plan.Value { return plan.Value{Str: value(i)} })
}

func flatTypes() []plan.Type {
	types := []plan.Type{plan.DecimalOf(4, 1), plan.DecimalOf(15, 2), plan.DecimalOf(38, 10)}
	for kind := plan.Bool; kind <= plan.Blob; kind++ {
		if kind != plan.Decimal && kind != plan.Interval {
			types = append(types, plan.Of(kind))
		}
	}
	return types
}

// Assorted makes columns of every flat type but INTERVAL, each with few values and with many, and with no NULLs, some, long
// stretches of them, and nothing else.
func Assorted(seed uint64, rows int) (columns []Column) {
	rng := rand.New(rand.NewPCG(seed, 0))
	nulls := []func(int) bool{
		func(int) bool { return false }, func(int) bool { return rng.IntN(4) == 0 },
		func(i int) bool { return i < rows/2 }, func(int) bool { return true },
	}
	for _, t := range flatTypes() {
		for shape := range 2*len(nulls) - 1 {
			choices := make([]plan.Value, []int{5, rows + 1}[shape%2])
			for i := range choices {
				choices[i] = random(rng, t)
			}
			columns = append(columns, Make(fmt.Sprintf("%s %d", t, shape), t, rows, func(i int) plan.Value {
				if nulls[shape/2](i) {
					return Null
				}
				return choices[rng.IntN(len(choices))]
			}))
		}
	}
	return columns
}

func random(rng *rand.Rand, t plan.Type) plan.Value {
	switch {
	case t.Kind == plan.JSON:
		return plan.Value{Str: fmt.Sprintf(`{"é": %d}`, rng.IntN(1e6))}
	case t.Kind == plan.Blob:
		return plan.Value{Str: "\xff\x01\x00"[rng.IntN(4):] + fmt.Sprint(rng.IntN(1e6))}
	case t.Kind == plan.String:
		pieces := []string{"", "a", "é", "\x00", "日本", "0123456789"}
		return plan.Value{Str: strings.Repeat(pieces[rng.IntN(6)], rng.IntN(9)) + fmt.Sprint(rng.IntN(1e6))[1:]}
	case t.IsFloat() && rng.IntN(20) == 0:
		return plan.Value{Float: []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0}[rng.IntN(5)]}
	case t.IsFloat():
		return plan.Value{Float: float64(float32(rng.NormFloat64()))}
	}
	allowed := t.Range()
	if t.Kind == plan.Int128 { // Arrow and Parquet have nothing wider
		allowed = plan.DecimalOf(plan.MaxPrecision, 0).Range()
	}
	v := wide.From(int64(rng.Uint64()) >> rng.IntN(64))
	if !allowed.Within(wide.Range64) {
		v = v.Mul(wide.From(rng.Int64() >> rng.IntN(64)))
	}
	return plan.Value{Int: allowed.Clamp(v)}
}

// Same fails t unless got is the column's values. It tells the two zeros apart, but not NaNs.
func Same(t testing.TB, want Column, got []plan.Value) {
	t.Helper()
	if len(got) != len(want.Values) {
		t.Fatalf("column %q has %d rows, want %d", want.Name, len(got), len(want.Values))
	}
	for i, w := range want.Values {
		if g := got[i]; (g != w || math.Signbit(g.Float) != math.Signbit(w.Float)) && (!math.IsNaN(g.Float) || !math.IsNaN(w.Float)) {
			t.Fatalf("row %d of column %q is %s, want %s", i, want.Name, g.Literal(want.Type), w.Literal(want.Type))
		}
	}
}

// Fails fails t unless err is of that kind and has all the words.
func Fails(t testing.TB, err error, kind fault.Kind, words ...string) {
	t.Helper()
	if fault.KindOf(err) != kind {
		t.Fatalf("got error %v of kind %d, want one of kind %d about %q", err, fault.KindOf(err), kind, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("error %q does not say %q", err, word)
		}
	}
}

// Pool makes a host pool that fails t if a buffer is left in it.
func Pool(t testing.TB, limit int64) *memory.Pool {
	pool := memory.NewHostPool(limit)
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}
