package pipeline

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
)

// Blame is how a step fails: for which rows, with what message, and at what place.
type Blame struct {
	Guard Value
	Fault string
	Pos   fault.Pos
}

func clampRange(r, to wide.Range) wide.Range {
	return wide.Range{Lo: to.Clamp(r.Lo), Hi: to.Clamp(r.Hi)}
}

// Convert gives v another class among Bool, Int and Wide, which its value must fit.
func (b *Builder) Convert(v Value, class functions.Class) Value {
	s := b.steps[v]
	switch {
	case s.Class == class:
		return v
	case s.Op == Convert && b.Class(s.Args[0]) == class:
		return s.Args[0]
	case class == functions.Bool:
		return b.Compare(Ne, v, b.Int(0))
	case s.Op == Const:
		return b.add(Step{Op: Const, Class: class, Int: s.Int, Range: wide.Point(s.Int)})
	}
	return b.add(Step{Op: Convert, Class: class, Args: []Value{v}, Range: s.Range})
}

// Ordinal is v in a class that can be compared and hashed: a Bool becomes an Int.
func (b *Builder) Ordinal(v Value) Value {
	if b.Class(v) == functions.Bool {
		return b.Convert(v, functions.Int)
	}
	return v
}

func (b *Builder) narrow(v Value) Value {
	if b.Class(v) == functions.Wide {
		return b.Convert(v, ClassFor(b.Range(v)))
	}
	return v
}

// Check is the integer v, failing the rows in which it is outside r.
func (b *Builder) Check(v Value, r wide.Range, why Blame) Value {
	v = b.Ordinal(v)
	have := b.Range(v)
	if have.Within(r) {
		return v
	}
	if b.tolerates(why.Fault) {
		b.Fail(b.Not(b.InRange(v, r)), why)
		why = Blame{}
	}
	return b.check(v, clampRange(have, r), why)
}

// Confine is the integer v with exactly the Range r, and r.Lo wherever it is outside that.
func (b *Builder) Confine(v Value, r wide.Range) Value {
	if v = b.Ordinal(v); b.Range(v) == r {
		return v
	}
	return b.check(v, r, Blame{})
}

func (b *Builder) check(v Value, r wide.Range, why Blame) Value {
	class := ClassFor(r)
	v = b.Convert(v, max(class, b.Class(v)))
	return b.add(Step{Op: Check, Class: class, Args: []Value{v}, Range: r, Guard: why.Guard, Fault: why.Fault, Pos: why.Pos})
}

// InRange tells whether the integer v lies in r.
func (b *Builder) InRange(v Value, r wide.Range) Value {
	in := True
	if b.Range(v).Lo.Less(r.Lo) {
		in = b.Compare(Le, b.Exact(r.Lo), v)
	}
	if r.Hi.Less(b.Range(v).Hi) {
		in = b.And(in, b.Compare(Le, v, b.Exact(r.Hi)))
	}
	return in
}

// Arithmetic is Add, Sub, Mul, Div or Rem. Integers never wrap: why says how a row fails if even 128 bits are too few.
// An integer divisor must not be zero.
func (b *Builder) Arithmetic(op Op, x, y Value, why Blame) Value {
	if b.Class(x) == functions.Float {
		return b.add(Step{Op: op, Class: functions.Float, Args: []Value{x, y}})
	}
	x, y = b.Ordinal(x), b.Ordinal(y)
	if identity := b.identity(op, x, y); identity != True {
		return identity
	}
	rx, ry := b.Range(x), b.Range(y)
	var r wide.Range
	var fits bool
	switch op {
	case Add:
		r, fits = rx.Add(ry)
	case Sub:
		r, fits = rx.Sub(ry)
	case Mul:
		r, fits = rx.Mul(ry)
	default:
		r, fits = quotientRange(rx, ry)
	}
	class := max(ClassFor(r), b.Class(x), b.Class(y))
	switch {
	case op == Rem:
		r, fits = remainderRange(rx, ry), true
	case op == Div && !fits:
		b.Fail(b.And(b.Compare(Eq, x, b.Exact(wide.Min)), b.Compare(Eq, y, b.Int(-1))), why)
		fits = true
	case fits && r.Lo == r.Hi && b.steps[x].Op == Const && b.steps[y].Op == Const:
		return b.Exact(r.Lo)
	case !fits && b.tolerates(why.Fault):
		return b.Call(checked[op], []Value{x, y}, why.Guard, r, why.Pos)
	}
	s := Step{Op: op, Class: class, Args: []Value{b.Convert(x, class), b.Convert(y, class)}, Range: r}
	if !fits {
		s.Guard, s.Fault, s.Pos = why.Guard, why.Fault, why.Pos
	}
	return b.narrow(b.add(s))
}

// identity is the result of x+0, 0+y, x-0, x*1 or x/1, and otherwise True.
func (b *Builder) identity(op Op, x, y Value) Value {
	is := func(v Value, n int64) bool { return b.steps[v].Op == Const && b.steps[v].Int == wide.From(n) }
	switch {
	case (op == Add || op == Sub) && is(y, 0), (op == Mul || op == Div) && is(y, 1):
		return x
	case op == Add && is(x, 0):
		return y
	}
	return True
}

func quotientRange(x, y wide.Range) (wide.Range, bool) {
	one := wide.From(1)
	if y.Lo.Hi < 0 {
		return x.Mul(wide.Between(-1, 1))
	}
	if y.Lo.Less(one) {
		y = y.Union(wide.Point(one))
		y.Lo = one
	}
	r := wide.Range{Lo: wide.Max, Hi: wide.Min}
	for _, a := range [2]wide.Int{x.Lo, x.Hi} {
		for _, d := range [2]wide.Int{y.Lo, y.Hi} {
			q, _ := a.QuoRem(d)
			r = r.Union(wide.Point(q))
		}
	}
	return r, true
}

func remainderRange(x, y wide.Range) wide.Range {
	// The remainder has the dividend's sign, and is smaller in size than the divisor.
	one := wide.From(1)
	var most wide.Int
	for _, d := range [2]wide.Int{y.Lo, y.Hi} {
		if below := d.Abs().Sub(one); most.Less(below) {
			most = below
		}
	}
	return clampRange(x.Union(wide.Range{}), wide.Range{Lo: most.Neg(), Hi: most})
}

// Round32 rounds a Float to the nearest float32.
func (b *Builder) Round32(v Value) Value {
	return b.add(Step{Op: Round32, Class: functions.Float, Args: []Value{v}})
}
