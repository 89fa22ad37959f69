package pipeline

import (
	"math"
	"testing"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// input is a loaded column with a range.
func input(b *Builder, r wide.Range) Value {
	return b.Read(&memory.Column{Storage: memory.Narrowest(r), Data: new(memory.Buffer), Range: r}, b.Row())
}

func TestRangesHoldEveryResult(t *testing.T) {
	ops := map[Op]func(x, y int64) int64{
		Add: func(x, y int64) int64 { return x + y }, Sub: func(x, y int64) int64 { return x - y },
		Mul: func(x, y int64) int64 { return x * y }, Div: func(x, y int64) int64 { return x / y },
		Rem: func(x, y int64) int64 { return x % y },
	}
	spans := [][2]int64{{-9, -4}, {-7, 0}, {-3, 8}, {0, 5}, {2, 2}, {3, 11}, {-1, -1}}
	for op, apply := range ops {
		for _, xs := range spans {
			for _, ys := range spans {
				b := NewBuilder(0, 1)
				r := b.Range(b.Arithmetic(op, input(b, wide.Between(xs[0], xs[1])), input(b, wide.Between(ys[0], ys[1])), Blame{}))
				for x := xs[0]; x <= xs[1]; x++ {
					for y := ys[0]; y <= ys[1]; y++ {
						if (y != 0 || op < Div) && !r.Has(wide.From(apply(x, y))) {
							t.Fatalf("op %d of %d and %d is outside %v", op, x, y, r)
						}
					}
				}
			}
		}
	}
}

func TestArithmeticIsOnlyAsWideAndCheckedAsItMustBe(t *testing.T) {
	why := Blame{Fault: "overflow"}
	for _, c := range []struct {
		r     wide.Range
		class functions.Class
		fault string
	}{{wide.Range32, functions.Int, ""}, {wide.Range64, functions.Wide, ""}, {wide.Range128, functions.Wide, "overflow"}} {
		b := NewBuilder(0, 1)
		if s := b.Step(b.Arithmetic(Mul, input(b, c.r), input(b, c.r), why)); s.Class != c.class || s.Fault != c.fault {
			t.Errorf("the square of %v has class %d and fault %q", c.r, s.Class, s.Fault)
		}
	}
	b := NewBuilder(0, 1)
	if v := b.Arithmetic(Div, input(b, wide.Between(math.MinInt64, 0)), b.Int(-1), why); b.Class(v) != functions.Wide {
		t.Error("the least int64 over -1 was left in 64 bits")
	}
}

func TestProgramsHoldEachNeededStepOnce(t *testing.T) {
	b := NewBuilder(0, 10)
	x := input(b, wide.Between(0, 100))
	b.Arithmetic(Mul, x, x, Blame{})
	b.Keep(b.Compare(Lt, x, b.Int(5)))
	b.Keep(b.Compare(Lt, x, b.Int(5)))
	p := b.Collect("test", []Value{x}, false)
	want := []Op{Const, Load, Const, Lt, Keep}
	if len(p.Steps) != len(want) || p.Collect.Values[0] != 1 {
		t.Fatalf("%d steps, with output %d", len(p.Steps), p.Collect.Values[0])
	}
	for i, s := range p.Steps {
		if s.Op != want[i] {
			t.Errorf("step %d is op %d, want %d", i, s.Op, want[i])
		}
	}
}
