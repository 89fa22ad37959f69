package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
)

// packing turns several small integer keys into one Int, as the digits of a number with a base for each.
// The first key is the most significant.
type packing []digit

type digit struct {
	values wide.Range
	// nullable gives NULL a digit of its own, after the values.
	nullable bool
}

func (d digit) base() int64 {
	if d.nullable {
		return d.values.Size() + 1
	}
	return d.values.Size()
}

// planPacking is the packing of keys, or nil if they are not Ints or have too many combinations.
func (f *flow) planPacking(keys []datum, nullable func(i int) bool) packing {
	p := make(packing, len(keys))
	for i, k := range keys {
		if f.Class(k.v) > functions.Int {
			return nil
		}
		p[i] = digit{f.Range(k.v), nullable(i)}
	}
	if p.plain() {
		return p
	}
	room := int64(1) << 62
	for _, d := range p {
		if d.values.Size() >= room {
			return nil
		}
		room /= d.base()
	}
	return p
}

// plain reports whether the packed key is simply the one key.
func (p packing) plain() bool { return len(p) == 1 && !p[0].nullable }

// pack also tells whether the keys have a packed form: each in its range, or NULL with a digit for that.
func (p packing) pack(f *flow, keys []datum) (packed, ok pipeline.Value) {
	if p.plain() {
		return f.Ordinal(keys[0].v), keys[0].valid
	}
	var safe pipeline.Blame
	packed, ok = f.Int(0), pipeline.True
	for i, d := range p {
		v, valid := f.Ordinal(keys[i].v), keys[i].valid
		fits := f.InRange(v, d.values)
		if fits != pipeline.True {
			v = f.Confine(v, d.values)
		}
		v = f.Arithmetic(pipeline.Sub, v, f.Exact(d.values.Lo), safe)
		if d.nullable {
			v, fits = f.Select(valid, v, f.Int(d.base()-1)), f.Or(fits, f.Not(valid))
		} else {
			fits = f.And(fits, valid)
		}
		packed = f.Arithmetic(pipeline.Add, f.Arithmetic(pipeline.Mul, packed, f.Int(d.base()), safe), v, safe)
		ok = f.And(ok, fits)
	}
	return packed, ok
}

// unpack is key i of a packed value.
func (p packing) unpack(f *flow, packed pipeline.Value, i int) datum {
	if p.plain() {
		return datum{v: packed, valid: pipeline.True}
	}
	var safe pipeline.Blame
	weight := int64(1)
	for _, d := range p[i+1:] {
		weight *= d.base()
	}
	d := p[i]
	v := f.Arithmetic(pipeline.Div, packed, f.Int(weight), safe)
	if i > 0 {
		v = f.Arithmetic(pipeline.Rem, v, f.Int(d.base()), safe)
	}
	valid := pipeline.True
	if d.nullable {
		valid = f.Compare(pipeline.Ne, v, f.Int(d.base()-1))
	}
	return datum{v: f.Confine(f.Arithmetic(pipeline.Add, v, f.Exact(d.values.Lo), safe), d.values), valid: valid}
}
