package packed

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

func TestFormsAscendAsTheirValuesDo(t *testing.T) {
	ascending := map[plan.Type][]plan.Value{}
	var integers []wide.Int
	for power := wide.From(1); power.Hi >= 0; power = power.Add(power) {
		integers = append(integers, power, power.Sub(wide.From(1)), power.Neg(), power.Neg().Sub(wide.From(1)))
	}
	integers = append(integers, wide.Range128.Lo, wide.Range128.Hi)
	slices.SortFunc(integers, wide.Int.Cmp)
	add := func(kind plan.Kind, v plan.Value) { ascending[plan.Of(kind)] = append(ascending[plan.Of(kind)], v) }
	for _, v := range slices.Compact(integers) {
		add(plan.Int128, plan.Value{Int: v})
	}
	for _, v := range []float64{math.Inf(-1), -1, -5e-324, 0, 5e-324, 1, math.MaxFloat64, math.Inf(1)} {
		add(plan.Float64, plan.Value{Float: v})
	}
	for _, s := range []string{"", "\x00", "\x00\x00", "\x00\x02", "\x01", "\x01\x00", "\x02", "a", "a\x00", "a\x01", "ab", "\xff"} {
		add(plan.Blob, plan.Value{Str: s})
	}
	for _, v := range [][3]int32{{0, -31, 0}, {-1, 0, 0}, {0, 0, -1}, {0, 29, 5}, {1, 0, 0}, {0, 30, 1}} {
		add(plan.Interval, plan.IntervalValue(v[0], v[1], int64(v[2])))
	}
	for typ, values := range ascending {
		var list, last string
		for _, v := range append(values, plan.Value{Null: true}) {
			element := string(Append(nil, typ, v))
			if element <= last || Value(typ, element) != v {
				t.Errorf("%s %+v is packed as %q, after %q, and read as %+v", typ, v, element, last, Value(typ, element))
			}
			list, last = list+element, element
		}
		if Count(list) != int64(len(values))+1 || Count(string(AppendNested(nil, list))) != 1 {
			t.Errorf("%s: the elements of %q are miscounted", typ, list)
		}
	}
}

func TestThereIsOneZeroAndOneNaN(t *testing.T) {
	form := func(v float64) string { return string(AppendFloat(nil, v)) }
	if form(0) != form(math.Copysign(0, -1)) || form(math.NaN()) != form(math.Float64frombits(1<<64-1)) {
		t.Error("equal floats have different forms")
	}
	if nan := form(math.NaN()); nan <= form(math.Inf(1)) || !math.IsNaN(Float(nan)) {
		t.Errorf("NaN is packed as %q", nan)
	}
}

func TestListsOfListsCompareByTheirElements(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func() (lists [][]string, form string) {
		for range r.IntN(3) {
			var texts []string
			var inner []byte
			for range r.IntN(3) {
				texts = append(texts, strings.Repeat(string(rune(r.IntN(3))), r.IntN(3)))
				inner = AppendText(inner, texts[len(texts)-1])
			}
			lists, form = append(lists, texts), form+string(AppendNested(nil, string(inner)))
		}
		return lists, form
	}
	for range 5000 {
		a, formA := draw()
		b, formB := draw()
		if got, want := cmp.Compare(formA, formB), slices.CompareFunc(a, b, slices.Compare); got != want {
			t.Fatalf("%q against %q gives %d, want %d", a, b, got, want)
		}
	}
}

func TestPutIntAgreesWithAppendInt(t *testing.T) {
	for bit := range 64 {
		for _, v := range []int64{1 << bit, 1<<bit - 1, -1 << bit, -1<<bit - 1} {
			room := make([]byte, 9)
			if got, want := room[:PutInt(room, v)], AppendInt(nil, v); string(got) != string(want) {
				t.Errorf("%d is % x, want % x", v, got, want)
			}
		}
	}
}
