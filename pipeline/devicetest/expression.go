package devicetest

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/pipeline"
)

func (g *generator) anyClass() functions.Class {
	return anyOf(g.world, functions.Int, functions.Int, functions.Int, functions.Wide, functions.Float, functions.Str)
}

func (g *generator) leaf(class functions.Class) pipeline.Value {
	if made := g.made[class]; len(made) > 0 && g.oneIn(2) {
		return anyOf(g.world, made...)
	}
	from := anyOf(g.world, g.sides...)
	c := g.column(class, max(from.rows, 1))
	switch {
	case class == functions.Bool:
		return g.note(class, g.ReadFlag(c.Data, from.row))
	case class == functions.Int && g.oneIn(8):
		return from.row
	}
	return g.note(class, g.Read(c, from.row))
}

func (g *generator) note(class functions.Class, v pipeline.Value) pipeline.Value {
	g.made[class] = append(g.made[class], v)
	return v
}

// like is a value to pair with x: often a constant that x may equal.
func (g *generator) like(x pipeline.Value, depth int) pipeline.Value {
	switch class := g.Class(x); {
	case class == functions.Bool || g.oneIn(2):
		return g.expression(class, depth)
	case class == functions.Float:
		return g.Float(g.float(true))
	case class == functions.Str:
		return g.Str(g.text())
	case g.oneIn(8):
		return g.Exact(anyOf(g.world, wide.Range64.Lo, wide.Range64.Hi, wide.From(-1), wide.From(300), wide.From(1<<32)))
	}
	return g.Exact(g.integerIn(g.Range(x)))
}

// expression has the class asked for, except that a Wide is an Int if its range allows.
func (g *generator) expression(class functions.Class, depth int) pipeline.Value {
	if depth <= 0 {
		return g.leaf(class)
	}
	depth -= 1 + g.IntN(2)
	if g.oneIn(7) {
		yes := g.expression(class, depth)
		return g.note(class, g.fit(class, g.Select(g.expression(functions.Bool, depth), yes, g.like(yes, depth))))
	}
	if g.oneIn(12) {
		return g.note(class, g.attempt(class, depth))
	}
	build := [...]func(int) pipeline.Value{
		functions.Bool: g.boolean, functions.Float: g.floating, functions.Str: g.textual,
		functions.Int:  func(depth int) pipeline.Value { return g.integer(functions.Int, depth) },
		functions.Wide: func(depth int) pipeline.Value { return g.integer(functions.Wide, depth) },
	}
	return g.note(class, g.fit(class, build[class](depth)))
}

// attempt is an expression inside a Try, where anything may fail, that shows which rows did.
func (g *generator) attempt(class functions.Class, depth int) (v pipeline.Value) {
	mayFail := g.mayFail
	g.mayFail = true
	failed := g.Try(func() {
		v = g.expression(class, depth+1)
		switch g.IntN(3) {
		case 0:
			g.call("parse_bool", g.expression(functions.Str, depth))
		case 1:
			x, y := g.pair(g.expression(functions.Wide, depth), depth)
			g.Arithmetic(anyOf(g.world, pipeline.Add, pipeline.Sub, pipeline.Mul), x, y, g.blame(pipeline.True))
		}
	})
	g.mayFail = mayFail
	return g.Select(failed, g.Filler(v), v)
}

func (g *generator) fit(class functions.Class, v pipeline.Value) pipeline.Value {
	if class == functions.Int && g.Class(v) == functions.Wide {
		return g.Confine(v, wide.Range64)
	}
	return v
}

// pair is x and another value, in either order.
func (g *generator) pair(x pipeline.Value, depth int) (pipeline.Value, pipeline.Value) {
	y := g.like(x, depth)
	if g.oneIn(3) {
		return y, x
	}
	return x, y
}

func (g *generator) boolean(depth int) pipeline.Value {
	if g.hostCalls && g.oneIn(2) {
		return g.Compare(pipeline.Le, g.call("byte_length", g.expression(functions.Str, depth)), g.Int(g.Int64N(12)))
	}
	switch g.IntN(9) {
	case 0:
		return g.And(g.pair(g.expression(functions.Bool, depth), depth))
	case 1:
		return g.Or(g.pair(g.expression(functions.Bool, depth), depth))
	case 2:
		return g.Not(g.expression(functions.Bool, depth))
	case 3:
		return g.call("starts_with", g.expression(functions.Str, depth), g.Str(anyOf(g.world, "", "a", "a long")))
	case 4:
		key := g.expression(functions.Int, depth)
		if set := g.keySet(g.buildKeys(g.Range(key), 100)); set.Exact {
			return g.Contains(set, key)
		}
	}
	x, y := g.pair(g.expression(g.anyClass(), depth), depth)
	return g.Compare(anyOf(g.world, pipeline.Eq, pipeline.Ne, pipeline.Ne, pipeline.Lt, pipeline.Le, pipeline.Le), x, y)
}

func (g *generator) integer(class functions.Class, depth int) pipeline.Value {
	x := g.expression(class, depth)
	switch g.IntN(11) {
	case 10:
		return g.Random(g.Int64())
	case 0:
		return g.Hash(x, g.expression(g.anyClass(), depth))
	case 1:
		return g.Convert(g.expression(functions.Bool, depth), class)
	case 2:
		return g.call("byte_length", g.expression(functions.Str, depth))
	case 3:
		return g.Confine(x, anyOf(g.world, ranges...))
	case 4:
		allowed := wide.Range{Lo: g.Range(x).Lo, Hi: g.integerIn(g.Range(x))}
		return g.Check(x, allowed, g.blame(g.InRange(x, allowed)))
	case 5:
		y := g.like(x, depth)
		unsafe := g.Or(g.Compare(pipeline.Eq, y, g.Int(0)), g.Compare(pipeline.Eq, y, g.Int(-1)))
		return g.Arithmetic(anyOf(g.world, pipeline.Div, pipeline.Rem), x, g.Select(unsafe, g.Int(7), y), g.blame(pipeline.True))
	}
	x, y := g.pair(x, depth)
	small := wide.Between(-1<<62, 1<<62)
	why := g.blame(g.And(g.InRange(x, small), g.InRange(y, small)))
	// A row that overflows without failing has no certain value.
	v := g.Arithmetic(anyOf(g.world, pipeline.Add, pipeline.Sub, pipeline.Mul), x, y, why)
	if g.Step(v).Fault != "" {
		return g.Select(why.Guard, v, g.Int(0))
	}
	return v
}

func (g *generator) floating(depth int) pipeline.Value {
	switch g.IntN(5) {
	case 0:
		return g.Round32(g.expression(functions.Float, depth))
	case 1:
		return g.call("int_to_double", g.expression(functions.Int, depth))
	}
	x, y := g.pair(g.expression(functions.Float, depth), depth)
	return g.Arithmetic(anyOf(g.world, pipeline.Add, pipeline.Sub, pipeline.Mul, pipeline.Div), x, y, pipeline.Blame{})
}

func (g *generator) textual(depth int) pipeline.Value {
	if g.oneIn(2) {
		return g.call("left", g.expression(functions.Str, depth), g.Int(g.Int64N(12)))
	}
	return g.call("format_int", g.Confine(g.expression(functions.Int, depth), wide.Range32), g.Int(18), g.Int(g.Int64N(3)))
}

func (g *generator) call(kernel string, args ...pipeline.Value) pipeline.Value {
	guard := pipeline.True
	if g.oneIn(2) {
		guard = g.leaf(functions.Bool)
	}
	k := functions.LookupKernel(kernel)
	if k == nil {
		g.t.Fatalf("there is no kernel %s", kernel)
	}
	if g.hostCalls && !g.oneIn(4) {
		hostOnly := *k
		hostOnly.CUDA, k = "", &hostOnly
	}
	return g.Call(k, args, guard, wide.Range64, 0)
}
