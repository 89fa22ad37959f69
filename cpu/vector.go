package cpu

import (
	"unsafe"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// vector holds one value for each row of a level, in the one slice that is not nil.
type vector = functions.Vector

func newVector(class functions.Class, size int) *vector {
	v := new(vector)
	switch class {
	case functions.Bool:
		v.Bools = make([]bool, (size+7)&^7) // logic works on whole words
	case functions.Int:
		v.Ints = make([]int64, size)
	case functions.Wide:
		v.Wides = make([]int128, size)
	case functions.Float:
		v.Floats = make([]float64, size)
	default:
		v.Strs = make([]string, size)
	}
	return v
}

func constant(s *pipeline.Step, size int) *vector {
	v := newVector(s.Class, size)
	fill(v.Bools, s.Int.Lo != 0)
	fill(v.Ints, s.Int.Int64())
	fill(v.Wides, s.Int)
	fill(v.Floats, s.Float)
	fill(v.Strs, s.Str)
	v.Const = true
	return v
}

// head is the first n rows of v.
func head(v *vector, n int) vector {
	return vector{
		Bools: first(v.Bools, n), Ints: first(v.Ints, n), Wides: first(v.Wides, n), Floats: first(v.Floats, n),
		Strs: first(v.Strs, n), Const: v.Const,
	}
}

func first[T any](s []T, n int) []T { return s[:min(n, len(s))] }

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}

// pick sets out[i] to from[at[i]]. It and its kin stay out of line, since the compiler spills a loop's registers when it
// shares a function with others.
//
//go:noinline
func pick[T any](out, from []T, at []int32) {
	out = out[:len(at)]
	for i, a := range at {
		out[i] = from[a]
	}
}

func pickVector(out, from *vector, at []int32) {
	switch {
	case out.Ints != nil:
		pick(out.Ints, from.Ints, at)
	case out.Bools != nil:
		pick(out.Bools, from.Bools, at)
	case out.Wides != nil:
		pick(out.Wides, from.Wides, at)
	case out.Floats != nil:
		pick(out.Floats, from.Floats, at)
	default:
		pick(out.Strs, from.Strs, at)
	}
}

// viewAs is the memory of s as whole elements of another type, which must hold no pointers if it is written.
func viewAs[To, From any](s []From) []To {
	var to To
	var from From
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

// ref is a string as pool memory holds it. Storing a Go string there would show the garbage that it replaces to the
// collector's write barrier.
type ref struct {
	addr uintptr
	size int
}

func refOf(s string) ref { return ref{uintptr(unsafe.Pointer(unsafe.StringData(s))), len(s)} }

func (r *ref) str() string { return *(*string)(unsafe.Pointer(r)) }
