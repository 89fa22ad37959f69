package functions

import (
	"unsafe"

	"github.com/gqe/gqe/functions/draft"
)

// This file makes kernels from functions that write a row's string piece by piece. Such a function may be run twice for
// a row, and fails it by giving false.

// drafting declares a kernel whose rows are written by what start gives for each call.
func drafting(name, header, fault string, args []Class, start func(c *Call) func(w *draft.Writer, row int) bool) *Kernel {
	if fault == "" {
		fault = tooLong
	}
	return kernel(name, header, Str, args, func(c *Call) (err error) {
		write, room, w := start(c), make([]byte, 2048), new(draft.Writer)
		for i := range c.Out.Strs {
			if *w = (draft.Writer{Room: room}); !write(w, i) || w.Size > longestResult {
				if c.survives(i, errRow) {
					continue
				}
				var first any
				if args[0] == Str {
					first = c.Args[0].Strs[i]
				}
				return rowError(errRow, fault, first)
			}
			if w.Size <= len(room) {
				c.Out.Strs[i], err = c.keep(room[:w.Size])
			} else if w.Room, err = c.Alloc(w.Size); err == nil {
				w.Size = 0
				write(w, i)
				c.Out.Strs[i] = unsafe.String(&w.Room[0], w.Size)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}).tries(fault)
}

func draft1[A scalar](name, header, fault string, f func(*draft.Writer, A) bool) *Kernel {
	classA, getA := access[A]()
	return drafting(name, header, fault, []Class{classA}, func(c *Call) func(*draft.Writer, int) bool {
		a := getA(&c.Args[0])
		return func(w *draft.Writer, i int) bool { return f(w, a[i]) }
	})
}

func draft2[A, B scalar](name, header, fault string, f func(*draft.Writer, A, B) bool) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	return drafting(name, header, fault, []Class{classA, classB}, func(c *Call) func(*draft.Writer, int) bool {
		a, b := getA(&c.Args[0]), getB(&c.Args[1])
		return func(w *draft.Writer, i int) bool { return f(w, a[i], b[i]) }
	})
}

func draft3[A, B, C scalar](name, header, fault string, f func(*draft.Writer, A, B, C) bool) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	classC, getC := access[C]()
	return drafting(name, header, fault, []Class{classA, classB, classC}, func(c *Call) func(*draft.Writer, int) bool {
		a, b, third := getA(&c.Args[0]), getB(&c.Args[1]), getC(&c.Args[2])
		return func(w *draft.Writer, i int) bool { return f(w, a[i], b[i], third[i]) }
	})
}

// withScratch marks a kernel whose device function may take room to work in from the arena.
func (k *Kernel) withScratch() *Kernel {
	k.Allocates = true
	return k
}
