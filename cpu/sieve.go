package cpu

import (
	"slices"

	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// This file tests consecutive source rows in their narrow columns, many to an instruction. That is so much cheaper than
// following a selection vector that the leading filters all test every row.

// sweep sets out to a Bool of the source rows from base on.
type sweep func(out []bool, base int64)

// sweeper makes sweeps over one column. Its methods return nil for a test that they cannot make.
type sweeper interface {
	within(r interval) sweep
	less(than sweeper) sweep
	in(s *pipeline.KeySet) sweep
}

type narrowSweeper[T simd.Narrow] struct {
	values []T
	bounds wide.Range
}

func newSweeper[T simd.Narrow](c *memory.Column) sweeper {
	return narrowSweeper[T]{memory.View[T](c.Data), c.Range}
}

var sweepers = map[memory.Storage]func(*memory.Column) sweeper{
	memory.U8: newSweeper[uint8], memory.I8: newSweeper[int8], memory.U16: newSweeper[uint16],
	memory.I16: newSweeper[int16], memory.U32: newSweeper[uint32], memory.I32: newSweeper[int32],
}

// sweeperOf is nil unless v is loaded from a narrow column.
func (l *level) sweeperOf(v pipeline.Value) sweeper {
	if s := l.step(v); s.Op == pipeline.Load && sweepers[s.Column.Storage] != nil {
		return sweepers[s.Column.Storage](s.Column)
	}
	return nil
}

func (c narrowSweeper[T]) within(r interval) sweep {
	least, most, lo, hi := c.bounds.Lo.Int64(), c.bounds.Hi.Int64(), r.lo, r.hi()
	if wraps := hi < lo; !wraps {
		if lo, hi = max(lo, least), min(hi, most); hi < lo {
			return nil
		}
	} else if hi+1 < least || lo-1 > most {
		return nil
	}
	return func(out []bool, base int64) { simd.Within(out, c.values[base:], T(lo), T(hi)) }
}

func (c narrowSweeper[T]) less(than sweeper) sweep {
	other, ok := than.(narrowSweeper[T])
	if !ok {
		return nil
	}
	return func(out []bool, base int64) { simd.Less(out, c.values[base:], other.values[base:]) }
}

func (c narrowSweeper[T]) in(s *pipeline.KeySet) sweep {
	if !s.Exact || c.bounds.Union(s.Keys).Size() > 1<<32 {
		return nil
	}
	bits := memory.View[uint32](s.Bits)
	return func(out []bool, base int64) { simd.InBitmap(out, c.values[base:], uint32(s.Keys.Lo.Lo), bits) }
}

// sweepFor computes the step s, or is nil. Only the root has consecutive rows for certain.
func (l *level) sweepFor(s *pipeline.Step) sweep {
	if l != l.root || s.Class != functions.Bool {
		return nil
	}
	if x, r, ok := l.intervalTest(s); ok {
		if c := l.sweeperOf(x); c != nil {
			return c.within(r)
		}
		return nil
	}
	if len(s.Args) == 0 {
		return nil
	}
	switch c := l.sweeperOf(s.Args[0]); {
	case c == nil:
	case s.Op == pipeline.Contains:
		return c.in(s.Set)
	case s.Op == pipeline.Gather:
		return lookUpBytes(s.Column, l.step(s.Args[0]).Column)
	case s.Op == pipeline.Lt:
		return c.less(l.sweeperOf(s.Args[1]))
	case s.Op == pipeline.Le && l.sweeperOf(s.Args[1]) != nil:
		if greater := l.sweeperOf(s.Args[1]).less(c); greater != nil {
			return func(out []bool, base int64) {
				greater(out, base)
				negate(out, out, len(out))
			}
		}
	}
	return nil
}

// lookUpBytes reads a table of flags at one-byte codes, which is how a dictionary column is filtered.
func lookUpBytes(flags, codes *memory.Column) sweep {
	if codes.Storage != memory.U8 {
		return nil
	}
	set, bytes := new(simd.ByteSet), codes.Data.Bytes()
	for code, flag := range first(memory.View[bool](flags.Data), 256) {
		if flag {
			set.Add(uint8(code))
		}
	}
	return func(out []bool, base int64) { set.Test(out, bytes[base:]) }
}

// sweepable reports whether v takes only sweeps that read no bitmap, and logic, in at most so many steps.
func (l *level) sweepable(v pipeline.Value, steps *int) bool {
	*steps--
	switch s := l.step(v); {
	case *steps < 0 || s.Op == pipeline.Contains:
		return false
	case s.Op == pipeline.And || s.Op == pipeline.Or || s.Op == pipeline.Not:
		return !slices.ContainsFunc(s.Args, func(a pipeline.Value) bool { return !l.sweepable(a, steps) })
	default:
		return s.Op == pipeline.Load || l.sweepFor(s) != nil
	}
}

// keyTest is a key filter in both its forms: for every row, and for selected ones.
type keyTest struct {
	sweep  sweep
	values testable
	set    bitmap
}

// sieve is the selector for those of the root's conditions that can be swept, or nil. It returns the others.
func (l *level) sieve(conditions []pipeline.Value) (selector, []pipeline.Value) {
	var masks [][]bool
	var tests []keyTest
	conditions = slices.DeleteFunc(conditions, func(v pipeline.Value) bool {
		s, steps := l.step(v), 48
		if l.sweepable(v, &steps) {
			masks = append(masks, l.value(v).Bools)
			return true
		}
		if sweep := l.sweepFor(s); sweep != nil {
			values, _ := l.operand(s.Args[0])
			tests = append(tests, keyTest{sweep, values, bitmapOf(s.Set)})
			return true
		}
		return false
	})
	if len(masks)+len(tests) == 0 {
		return nil, conditions
	}
	all, some, positions := make([]bool, l.size), make([]bool, l.size), make([]int32, l.size)
	everyRow := l.value(pipeline.True).Bools
	return func(out []int32) int {
		n, tests := len(out), tests
		passing, left := all[:n], n
		copy(passing, everyRow)
		for _, mask := range masks {
			left = simd.And(passing, mask)
		}
		// Reading a bitmap is dear enough that a few rows are better followed one by one.
		for ; len(tests) > 0 && 3*left > n; tests = tests[1:] {
			tests[0].sweep(some[:n], l.base)
			left = simd.And(passing, some)
		}
		if left > 0 {
			simd.Select(out, passing)
		}
		for _, t := range tests {
			left = t.values.selectMembers(positions[:left], l.base, out[:left], t.set)
			pick(out, out, positions[:left])
		}
		return left
	}, conditions
}
