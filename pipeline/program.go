package pipeline

import (
	"math"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Program takes source rows Begin to End-1 through Steps into a sink: Group if that is set, otherwise Collect.
// Every step is needed, and comes after the steps that it uses.
type Program struct {
	Name       string // the reservation for its output and working memory
	Begin, End int64
	Steps      []Step
	Collect    *Collect
	Group      *Group
	// Rows estimates the output, or is 0.
	Rows int64
	// HashMask is applied to Hash steps and to the hashes of group keys. Tests clear most bits to force collisions.
	HashMask uint64
}

// Collect outputs Values, which may be none, for each row that reaches it. It emits any number of batches, none empty.
// If the program is OneToOne it emits exactly one, in source order, given any rows and unless it Allocates.
type Collect struct {
	Values []Value
	// Ordered asks for rows in source order, within each batch and from one to the next.
	Ordered bool
}

// Group outputs a row for each distinct Keys, in any order: the keys, then the accumulators. Floats are equal as for Eq.
// It emits one batch, or none if no row arrives; with no keys it always emits one row. A program that Allocates may emit
// several batches instead, each grouping some of the rows.
type Group struct {
	Keys         []Value
	Accumulators []Accumulator
	// Sorted promises that the one key ascends with the source row.
	Sorted bool
}

// Reduce is how an accumulator combines rows.
type Reduce uint8

// The reductions. Over no rows, Count and Sum are zero, and Min and Max are any value that their column allows.
const (
	Count Reduce = iota
	Sum          // of an Int, Wide or Float
	Min          // of an Int, Wide, Float or Str, ordered as by Lt
	Max

	// These are for Running only.
	First  // of any class
	BitAnd // of an Int or Wide
	BitOr
	BitXor
	Product // of an Int, which wraps at 64 bits, or a Float
	Decayed // of a Float with no NULLs: as Decay.Then, with Running.Factors
)

// Accumulator reduces Value over the rows for which Guard is true. Count has no Value.
type Accumulator struct {
	Reduce Reduce
	Value  Value
	Guard  Value
	// Class and Range describe the result. A Sum is an Int only if no partial sum can leave that class.
	Class functions.Class
	Range wide.Range
	// Overflow is the error if an integer Sum ends outside Range. It is nil if none can.
	Overflow error
}

// StorageOf is how a sink stores a value, in a column that also gets the value's Range. A Str is stored as Refs, with
// the Pins that Origins gives; but a fresh one is packed as text.
func StorageOf(class functions.Class, r wide.Range) memory.Storage {
	switch class {
	case functions.Float:
		return memory.F64
	case functions.Str:
		return memory.Refs
	default:
		return memory.Narrowest(r)
	}
}

// OneToOne reports whether exactly one row reaches the sink for each source row.
func (p *Program) OneToOne() bool {
	return !slices.ContainsFunc(p.Steps, func(s Step) bool {
		return s.Op == Keep || s.Expands() || s.Op == Join && s.Mode == EachMatch
	})
}

// Allocates reports whether a step makes new strings.
func (p *Program) Allocates() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Op == Call && s.Kernel.Allocates })
}

// NeedsHost reports whether a step does. Package mixed runs such a program for a GPU, and then emits as if it Allocates,
// and stores strings as either Refs or text.
func (p *Program) NeedsHost() bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return s.NeedsHost() })
}

// MostRows bounds the rows that reach the sink. It saturates at the largest int64.
func (p *Program) MostRows() int64 {
	rows := p.End - p.Begin
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Expands() {
			if rows > math.MaxInt64/max(s.Index.Rows, 1) {
				return math.MaxInt64
			}
			rows *= max(s.Index.Rows, 1)
		}
	}
	return rows
}

// Origins lists, without retaining them, the buffers that the Str v may point into. It is fresh if it may also point at
// a constant or at a kernel's new bytes, which do not outlive the run.
func (p *Program) Origins(v Value) (pins []*memory.Buffer, fresh bool) {
	seen := map[Value]bool{}
	var visit func(Value)
	visit = func(v Value) {
		s := &p.Steps[v]
		if s.Class != functions.Str || seen[v] {
			return
		}
		seen[v] = true
		switch {
		case s.Op == Const:
			fresh = fresh || s.Str != ""
		case s.Op == Call && s.Kernel.Allocates:
			fresh = true
		case s.Column != nil && s.Column.Storage == memory.Refs:
			pins = append(pins, s.Column.Pins...)
		case s.Column != nil:
			pins = append(pins, s.Column.Text)
		}
		for _, a := range s.Args {
			visit(a)
		}
	}
	visit(v)
	return pins, fresh
}

// DirectGroups is the size of the key's range if the groups should be an array indexed by the one Int key, or else 0.
func (p *Program) DirectGroups() int64 {
	if len(p.Group.Keys) != 1 {
		return 0
	}
	key := &p.Steps[p.Group.Keys[0]]
	size := key.Range.Size()
	if key.Class == functions.Int && (size <= 1<<14 || size/6 <= min(p.Rows, p.MostRows())) {
		return size
	}
	return 0
}
