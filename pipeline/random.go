package pipeline

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
)

// stir is HashInt as a kernel, which HashMask does not reach.
var stir = &functions.Kernel{
	Name: "stir", Args: []functions.Class{functions.Int, functions.Int}, Result: functions.Int, CUDA: "gqe::hash",
	CPU: func(c *functions.Call) error {
		for i, h := range c.Args[0].Ints {
			c.Out.Ints[i] = int64(HashInt(uint64(h), c.Args[1].Ints[i]))
		}
		return nil
	},
}

// Random is 64 random bits for each row that has come this far. They follow from the seed and from the row numbers that
// the row is made of, so a device that runs it again gets the same.
func (b *Builder) Random(seed int64) Value {
	parts, open := []Value{b.Row()}, True
	for i := range b.steps {
		if s := &b.steps[i]; s.Op == Candidate {
			open = Value(i)
		} else if s.Op == Join {
			if open = True; s.Expands() {
				parts = append(parts, Value(i))
			}
		}
	}
	if open != True {
		parts = append(parts, open)
	}
	// One round leaves neighbouring rows related, so the seed is stirred in again at the end.
	bits := b.Int(seed)
	for _, v := range append(parts, bits) {
		bits = b.Call(stir, []Value{bits, v}, True, wide.Range64, 0)
	}
	return bits
}
