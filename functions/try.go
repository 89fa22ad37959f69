package functions

import (
	"context"
	"errors"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

func init() {
	conditionals.declare(plan.OpTry, "The argument, or NULL where computing it would be an error.", takes(anyKind))
}

// Try is k.CPU, except that a row which fails is only marked in failed, which has a place for each row. Its result is
// then anything. What remains an error is no fault of the row's, such as running out of memory.
func (k *Kernel) Try(c *Call, failed []bool) error {
	clear(failed)
	all := *c
	all.failed = failed
	err := k.CPU(&all)
	if !blamesRow(err) {
		return err
	}
	// The kernel has a loop of its own, which stops at the first such row.
	one := Call{Args: make([]Vector, len(c.Args)), Alloc: c.Alloc}
	for i := range failed {
		for j := range c.Args {
			one.Args[j] = c.Args[j].row(i)
		}
		one.Out, one.failed, failed[i] = c.Out.row(i), failed[i:i+1], false
		if err := k.CPU(&one); blamesRow(err) {
			failed[i] = true
		} else if err != nil {
			return err
		}
	}
	return nil
}

// blamesRow tells a row's failure from the errors of Call.Alloc, and from what is not supported.
func blamesRow(err error) bool {
	if err == nil || errors.Is(err, errRow) {
		return err != nil
	}
	kind := fault.KindOf(err)
	return kind == fault.Query || kind == 0 && !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

// survives reports whether a loop may go on after err in a row, which it then marks.
func (c *Call) survives(row int, err error) bool {
	if c.failed == nil || !blamesRow(err) {
		return false
	}
	c.failed[row] = true
	return true
}

func (v *Vector) row(i int) Vector {
	return Vector{
		Bools: only(v.Bools, i), Ints: only(v.Ints, i), Wides: only(v.Wides, i), Floats: only(v.Floats, i), Strs: only(v.Strs, i),
		Const: v.Const,
	}
}

func only[T any](values []T, i int) []T {
	if values == nil {
		return nil
	}
	return values[i : i+1]
}
