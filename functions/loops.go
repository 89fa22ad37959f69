package functions

import (
	"errors"
	"fmt"
	"strconv"
	"unsafe"

	"github.com/gqe/gqe/internal/wide"
)

// This file makes kernels from Go functions of one row. Their classes follow from the Go types, and the device function
// has the kernel's name unless calls gives another.

var kernels = map[string]*Kernel{}

// LookupKernel is the kernel that an ExprKernel names, or nil.
func LookupKernel(name string) *Kernel {
	if k := kernels[name]; k != nil {
		return k
	}
	made, _ := madeKernels.Load(name)
	k, _ := made.(*Kernel)
	return k
}

type scalar interface {
	bool | int64 | wide.Int | float64 | string
}

// access gives T's class, and the way to a vector's values of that class.
func access[T scalar]() (Class, func(*Vector) []T) {
	for class, get := range []any{
		Bool:  func(v *Vector) []bool { return v.Bools },
		Int:   func(v *Vector) []int64 { return v.Ints },
		Wide:  func(v *Vector) []wide.Int { return v.Wides },
		Float: func(v *Vector) []float64 { return v.Floats },
		Str:   func(v *Vector) []string { return v.Strs },
	} {
		if get, ok := get.(func(*Vector) []T); ok {
			return Class(class), get
		}
	}
	panic("functions: a scalar type has no class")
}

// kernel declares a kernel with a loop of its own, for those where a call for each row would cost too much.
// Its device function is in header, if that is not empty.
func kernel(name, header string, result Class, args []Class, cpu func(*Call) error) *Kernel {
	if kernels[name] != nil {
		panic("functions: the kernel " + name + " is declared twice")
	}
	kernels[name] = &Kernel{Name: name, Args: args, Result: result, CPU: cpu, CUDA: "gqe::" + name, Headers: withNeeds(header)}
	return kernels[name]
}

func map1[A, R scalar](name, header string, f func(A) R) *Kernel {
	classA, getA := access[A]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA}, func(c *Call) error {
		out := getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			out[i] = f(a)
		}
		return nil
	})
}

func map2[A, B, R scalar](name, header string, f func(A, B) R) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA, classB}, func(c *Call) error {
		b, out := getB(&c.Args[1]), getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			out[i] = f(a, b[i])
		}
		return nil
	})
}

func map3[A, B, C, R scalar](name, header string, f func(A, B, C) R) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	classC, getC := access[C]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA, classB, classC}, func(c *Call) error {
		b, third, out := getB(&c.Args[1]), getC(&c.Args[2]), getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			out[i] = f(a, b[i], third[i])
		}
		return nil
	})
}

// errRow is how the function of a try kernel fails its row. The loop replaces it with the kernel's Fault.
var errRow = errors.New("the row failed")

// check is errRow unless ok.
func check[T any](v T, ok bool) (T, error) {
	if !ok {
		return v, errRow
	}
	return v, nil
}

// try1, try2 and try3 are for functions that may fail a row, if fault is not empty, or that make a string.
func try1[A, R scalar](name, header, fault string, f func(*Call, A) (R, error)) *Kernel {
	classA, getA := access[A]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA}, func(c *Call) (err error) {
		out := getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			if out[i], err = f(c, a); err != nil && !c.survives(i, err) {
				return rowError(err, fault, a)
			}
		}
		return nil
	}).tries(fault)
}

func try2[A, B, R scalar](name, header, fault string, f func(*Call, A, B) (R, error)) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA, classB}, func(c *Call) (err error) {
		b, out := getB(&c.Args[1]), getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			if out[i], err = f(c, a, b[i]); err != nil && !c.survives(i, err) {
				return rowError(err, fault, a)
			}
		}
		return nil
	}).tries(fault)
}

func try3[A, B, C, R scalar](name, header, fault string, f func(*Call, A, B, C) (R, error)) *Kernel {
	classA, getA := access[A]()
	classB, getB := access[B]()
	classC, getC := access[C]()
	classR, getR := access[R]()
	return kernel(name, header, classR, []Class{classA, classB, classC}, func(c *Call) (err error) {
		b, third, out := getB(&c.Args[1]), getC(&c.Args[2]), getR(&c.Out)
		for i, a := range getA(&c.Args[0]) {
			if out[i], err = f(c, a, b[i], third[i]); err != nil && !c.survives(i, err) {
				return rowError(err, fault, a)
			}
		}
		return nil
	}).tries(fault)
}

// rowError quotes the start of the first argument, if that is text or a float. An integer may stand for anything.
func rowError(err error, fault string, first any) error {
	if !errors.Is(err, errRow) {
		return err
	}
	if errors.Is(err, errPacked) {
		first = nil
	}
	switch v := first.(type) {
	case string:
		return fmt.Errorf("%s: %.80q", fault, v)
	case float64:
		return errors.New(fault + ": " + strconv.FormatFloat(v, 'g', -1, 64))
	}
	return errors.New(fault)
}

func (k *Kernel) tries(fault string) *Kernel {
	k.Fault, k.Allocates = fault, k.Result == Str
	return k
}

// calls names the device function, where that is not gqe:: and the kernel's name.
func (k *Kernel) calls(cuda string) *Kernel {
	k.CUDA = cuda
	return k
}

func (k *Kernel) bounded(bound func(args []wide.Range) wide.Range) *Kernel {
	k.Range = bound
	return k
}

func (k *Kernel) between(lo, hi int64) *Kernel {
	return k.bounded(func([]wide.Range) wide.Range { return wide.Between(lo, hi) })
}

// build makes a result string of size bytes, which fill appends to an empty slice.
func (c *Call) build(size int, fill func([]byte) []byte) (string, error) {
	if size == 0 {
		return "", nil
	}
	room, err := c.Alloc(size)
	if err != nil {
		return "", err
	}
	fill(room[:0:size])
	return unsafe.String(&room[0], size), nil
}

// keep copies text into a result string.
func (c *Call) keep(text []byte) (string, error) {
	return c.build(len(text), func(b []byte) []byte { return append(b, text...) })
}
