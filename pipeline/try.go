package pipeline

import (
	"errors"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
)

// Try runs build, whose steps fail no row, and gives the Bool that is true for the rows that they would have failed. The
// values that build makes lie in their ranges there too, but mean nothing.
func (b *Builder) Try(build func()) Value {
	outer, failed := b.failed, False
	b.failed = &failed
	build()
	b.failed = outer
	return failed
}

// Strictly runs build as if no Try were open.
func (b *Builder) Strictly(build func()) {
	outer := b.failed
	b.failed = nil
	build()
	b.failed = outer
}

// Attempt tells the open Try from any other. It is nil if there is none.
type Attempt *Value

// Trying is the innermost Try that is open.
func (b *Builder) Trying() Attempt { return b.failed }

// tolerates reports whether an open Try takes the place of a failure with this message.
func (b *Builder) tolerates(message string) bool { return b.failed != nil && message != "" }

func (b *Builder) noteFailure(cond Value) { *b.failed = b.Or(*b.failed, cond) }

// tryCall adds a Call inside a Try. Rows that have failed stay out of it, since a kernel may rely on its arguments' form.
func (b *Builder) tryCall(s Step) Value {
	s.Guard, s.Fault = b.And(s.Guard, b.Not(*b.failed)), ""
	v := b.add(s)
	if s.Tries() {
		b.noteFailure(b.logic(Failed, v))
	}
	return v
}

// checked is 128-bit arithmetic as kernels, so that devices have only one kind of step that can report a failure.
var checked = map[Op]*functions.Kernel{
	Add: checkedKernel("checked_add", wide.Int.AddChecked),
	Sub: checkedKernel("checked_sub", wide.Int.SubChecked),
	Mul: checkedKernel("checked_mul", wide.Int.MulChecked),
}

var errOverflow = errors.New("overflow")

func checkedKernel(name string, apply func(a, b wide.Int) (wide.Int, bool)) *functions.Kernel {
	return &functions.Kernel{
		Name: name, Args: []functions.Class{functions.Wide, functions.Wide}, Result: functions.Wide,
		Fault: errOverflow.Error(), CUDA: "gqe::" + name,
		CPU: func(c *functions.Call) error {
			for i, x := range c.Args[0].Wides {
				var fits bool
				if c.Out.Wides[i], fits = apply(x, c.Args[1].Wides[i]); !fits {
					return errOverflow
				}
			}
			return nil
		},
	}
}
