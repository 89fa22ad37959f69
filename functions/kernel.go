package functions

import "github.com/gqe/gqe/internal/wide"

// Class is how a value is held while it is computed on. There is no NULL: validity is a Bool of its own.
type Class uint8

// The classes, with their types in Go and in CUDA.
const (
	Bool  Class = iota // bool
	Int                // int64, i64: any type held as an integer, when its range fits
	Wide               // wide.Int, i128: the same when it may not
	Float              // float64, double
	Str                // string, Str
)

// Kernel is a scalar computation on classes, with its code for both back ends. It never sees a NULL: a row with a NULL
// argument is NULL, and is not passed to it.
type Kernel struct {
	Name string
	// Args are the classes that the arguments are converted to. An argument whose type may not fit an Int must be Wide.
	Args   []Class
	Result Class
	// Range, if set, bounds an Int or Wide result more tightly than its type does, given the arguments' ranges.
	// The ranges of Float and Str arguments are zero.
	Range func(args []wide.Range) wide.Range
	// Fault is the message for a row that fails. It is empty if none can.
	Fault string
	// Allocates is set if a Str result may be new bytes rather than part of an argument.
	Allocates bool
	// CPU computes every row of a call. Its error, for a row that fails, starts with Fault and may add the value.
	CPU func(c *Call) error
	// CUDA names the device function, such as "gqe::year". Its first parameter is a gqe::Call& if the kernel has a Fault
	// or Allocates.
	CUDA string
	// Headers are the files of cuda/ that define it, each after those it needs. base.cuh is always there.
	Headers []string
}

// Vector is one argument or result, in the slice that its class names.
type Vector struct {
	Bools  []bool
	Ints   []int64
	Wides  []wide.Int
	Floats []float64
	Strs   []string
	// Const is a hint that every row has the same value. All rows are still there.
	Const bool
}

// Call is a kernel's work on a few rows. The slices of Args and Out all have one length.
type Call struct {
	Args []Vector
	Out  Vector
	// Alloc gives room for a result string, valid for as long as the back end needs the result.
	Alloc func(size int) ([]byte, error)

	failed []bool // if set, a loop may mark a row that fails and go on
}
