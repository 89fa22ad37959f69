package codegen

import (
	"math"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// Reduction is how an accumulator lies in a group table. device/reduce.cuh has the code.
type Reduction struct {
	// Stride is the words of each slot, which all start as Identity.
	Stride   int64
	Identity uint64
	// Versioned says that it is a Min or Max too wide for atomics, which needs a zeroed word more for each slot.
	Versioned bool
	// Spare says that it is a Wide sum followed by a third word, which is the sum's sign unless that overflowed.
	Spare bool

	code  string // the CUDA type
	words int    // of its state outside the table
}

// ReductionOf chooses the form of an accumulator of p.
func ReductionOf(p *pipeline.Program, a pipeline.Accumulator) Reduction {
	if a.Reduce == pipeline.Count || a.Reduce == pipeline.Sum {
		switch {
		case a.Class == functions.Float:
			return Reduction{Stride: 1, code: "SumReal", words: 1}
		case a.Class == functions.Int:
			return Reduction{Stride: 1, code: "Sum64", words: 1}
		case a.Overflow == nil || p.Steps[a.Value].Class == functions.Int:
			return Reduction{Stride: 2, code: "Sum128", words: 2}
		}
		return Reduction{Stride: 4, Spare: true, code: "Sum192", words: 3}
	}
	switch greatest := a.Reduce == pipeline.Max; {
	case a.Class == functions.Int && greatest:
		return Reduction{Stride: 1, Identity: 1 << 63, code: "Extreme64<true>", words: 1}
	case a.Class == functions.Int:
		return Reduction{Stride: 1, Identity: math.MaxInt64, code: "Extreme64<false>", words: 1}
	case a.Class == functions.Float && greatest:
		return Reduction{Stride: 1, Identity: math.Float64bits(math.Inf(-1)), code: "ExtremeReal<true>", words: 1}
	case a.Class == functions.Float:
		return Reduction{Stride: 1, Identity: 0x7ff8 << 48, code: "ExtremeReal<false>", words: 1}
	}
	return Reduction{Stride: 2, Versioned: true}
}
