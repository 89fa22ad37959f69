package pipeline

import (
	"math"
	"slices"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// Running gives each row the reduction of its segment's values up to and with its own. NULLs are skipped, and the result is
// NULL until there has been a value. Reduce is not Count, and an integer Sum must fit 128 bits however the rows are combined.
type Running struct {
	Reduce Reduce
	Values *memory.Column
	// Segments, if set, is integers that fit an Int. A row is in its neighbour's segment if it has the same one.
	Segments *memory.Column
	// Factors, for Decayed, is floats that are neither NULL nor negative.
	Factors *memory.Column
	// Backward starts from each segment's last row.
	Backward bool
}

// Decay is what some rows do to the total before them: they multiply it by Factor and add Sum.
type Decay struct{ Sum, Factor float64 }

// Then is a's rows and then b's. An infinite sum never decays, since the factor of many rows may have been rounded to zero.
func (a Decay) Then(b Decay) Decay {
	const negligible = 0x1p-1000 // subnormal factors would be slow, and never reach zero
	if !math.IsInf(a.Sum, 0) {
		a.Sum *= b.Factor
	}
	if a.Factor *= b.Factor; a.Factor < negligible {
		a.Factor = 0
	}
	return Decay{a.Sum + b.Sum, a.Factor}
}

// Bounds is the Range of an integer result. It is false if a Sum may not fit.
func (r Running) Bounds() (wide.Range, bool) {
	have := r.Values.Range
	switch r.Reduce {
	case Sum:
		return have.Mul(wide.Between(1, r.Values.Len))
	case Product:
		return wide.Range64, true
	case BitAnd, BitOr, BitXor:
		var ones wide.Int
		for ones.Less(have.Hi) || have.Lo.Less(wide.From(-1).Sub(ones)) {
			ones = ones.Add(ones).Add(wide.From(1))
		}
		if have.Lo.Hi < 0 {
			return wide.Range{Lo: wide.From(-1).Sub(ones), Hi: ones}, true
		}
		return wide.Range{Hi: ones}, true
	}
	return have, true
}

// Result allocates the result, with its rows unset: I64 or I128, F64 or Refs. It has Valid if Values has.
func (r Running) Result(from memory.Reservation) (*memory.Column, error) {
	in := r.Values
	shape := memory.Column{Storage: memory.F64, Len: in.Len, Dict: in.Dict}
	switch {
	case in.Storage.IsInteger():
		shape.Range, _ = r.Bounds()
		shape.Storage = max(memory.Narrowest(shape.Range), memory.I64)
	case in.Storage == memory.Refs:
		shape.Storage, shape.Pins = memory.Refs, slices.Clone(in.Pins)
	case in.Storage.IsText():
		shape.Storage, shape.Pins = memory.Refs, []*memory.Buffer{in.Text}
	}
	out := shape.Retain()
	var err error
	if out.Data, err = from.Alloc(in.Len * out.Storage.Width()); err == nil && in.Valid != nil {
		out.Valid, err = from.Alloc(in.Len)
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}
