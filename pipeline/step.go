package pipeline

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Value is the result of a step: its index in Program.Steps. Step 0 is the constant true.
type Value int32

// True is the constant true, and so the Guard that excludes no row.
const True Value = 0

// Op is what a step does.
type Op uint8

// The steps. Unless noted, arguments have one class, and arithmetic has that class too.
const (
	// Const is Int (0 or 1 for a Bool), Float or Str, by the step's class.
	Const Op = iota
	// Row is the source row's number.
	Row
	// Load is Column's Data at the source row. Valid and Dict are ignored. An integer column of any width may be loaded
	// as an Int if its Range fits, and a U8 column as a Bool.
	Load
	// Gather is Load at row Args[0]. Only if that value's Range has negatives may the row be -1, which gives the filler.
	Gather
	// Convert changes class among Bool, Int and Wide. The value fits.
	Convert
	// Check is Args[0] if that lies in the step's Range. Otherwise it is the filler, and the row fails. Its class is Int
	// if its Range fits, even if Args[0] is Wide. With no Fault it only replaces values that are out of range.
	Check
	// Add, Sub and Mul work on Int, Wide and Float. They cannot overflow, except that a Wide step with a Fault may:
	// the row then fails.
	Add
	Sub
	Mul
	// Div is IEEE division of Floats, or division toward zero of integers. An integer divisor is never zero, and the
	// quotient fits.
	Div
	// Rem is the remainder of an integer Div.
	Rem
	// Round32 rounds a Float to the nearest float32.
	Round32
	// Eq, Ne, Lt and Le compare Ints, Wides, Floats or Strs. NaN equals NaN and is above all else; -0 equals 0.
	Eq
	Ne
	Lt
	Le
	And
	Or
	Not
	// Select is Args[1] where the Bool Args[0] is true, otherwise Args[2].
	Select
	// Hash is an Int that mixes Args of any classes but Bool, as HashInt and its kin do, masked by Program.HashMask.
	Hash
	// Bucket is the partition of a row with these Args: BucketOf their unmasked Hash, for as many as the Range holds.
	Bucket
	// Call is Kernel(Args). Where Guard is false the kernel does not run and the value is the filler.
	Call
	// Failed is true where the kernel ran and failed in Args[0], a Call that Tries.
	Failed
	// Contains is false if the Int Args[0], which may be any number, is not in Set. It is true if it is, and sometimes
	// otherwise unless the set is exact.
	Contains
	// Keep drops the rows for which Args[0] is false. It has no value.
	Keep
	// Fail fails every row for which Guard is true. It has no value.
	Fail
	// Candidate opens a probe. It is in turn each build row whose key in Index is the Int Args[0], which may be any
	// number; none if Guard is false. The steps up to the matching Join run for each candidate. They include no Keep, Mark
	// or probe, and no later step uses their values.
	Candidate
	// Join closes the probe opened by Args[0]. A candidate matches if the Bool Args[1] is true. The value is the build
	// row, and later steps run once for each row that Mode gives.
	Join
	// Mark sets the U8 Column to 1 at row Args[0], unless that is -1. It has no value.
	Mark
)

// JoinMode says which rows follow a probe.
type JoinMode uint8

// The modes.
const (
	EachMatch       JoinMode = iota // one for each match
	EachMatchOrNone                 // the same, or one with build row -1 if there is no match
	AnyMatch                        // exactly one, with any match or else -1
)

// Step is one instruction. Its filler, the value that stands in where there is none, is false, Range.Lo, 0.0 or "".
type Step struct {
	Op    Op
	Class functions.Class
	Mode  JoinMode
	Args  []Value
	// Guard is a Bool. A row for which it is false cannot fail in this step.
	Guard Value
	// Range bounds a Bool (as 0 and 1), Int or Wide.
	Range wide.Range
	// Fault is the message if a row fails, and Pos its place.
	Fault string
	Pos   fault.Pos

	Int    wide.Int
	Float  float64
	Str    string
	Column *memory.Column
	Kernel *functions.Kernel
	Index  *Index
	Set    *KeySet
}

// Failure is the error for a row that fails in s.
func (s *Step) Failure() error {
	if s.Fault == "" {
		return fault.New(fault.Internal, "internal error: a step that cannot fail did")
	}
	return fault.At(fault.Query, s.Pos, "%s", s.Fault)
}

// Tries reports whether s is a Call whose kernel can fail, but which has no Fault and gives such a row the filler.
func (s *Step) Tries() bool { return s.Op == Call && s.Kernel.Fault != "" && s.Fault == "" }

// NeedsHost reports whether s calls a kernel that has no device code.
func (s *Step) NeedsHost() bool { return s.Op == Call && s.Kernel.CUDA == "" }

// HasValue is false for the steps that run only for their effect.
func (s *Step) HasValue() bool { return s.Op != Keep && s.Op != Fail && s.Op != Mark }

// Shapes reports whether s drops or multiplies rows, or has an effect, and so runs even if nothing uses its value.
func (s *Step) Shapes() bool { return !s.HasValue() || s.Op == Join }

// Expands reports whether s can give several rows for one.
func (s *Step) Expands() bool { return s.Op == Join && s.Mode != AnyMatch && !s.Index.Unique }
