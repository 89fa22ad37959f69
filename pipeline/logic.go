package pipeline

import "github.com/gqe/gqe/functions"

// Compare is Eq, Ne, Lt or Le.
func (b *Builder) Compare(op Op, x, y Value) Value {
	x, y = b.alike(b.Ordinal(x), b.Ordinal(y))
	if sx, sy := &b.steps[x], &b.steps[y]; sx.Op == Const && sy.Op == Const && sx.Class <= functions.Wide {
		order := sx.Int.Cmp(sy.Int)
		if op == Eq && order == 0 || op == Ne && order != 0 || op == Lt && order < 0 || op == Le && order <= 0 {
			return True
		}
		return False
	}
	return b.logic(op, x, y)
}

// alike gives two values one class.
func (b *Builder) alike(x, y Value) (Value, Value) {
	class := max(b.Class(x), b.Class(y))
	return b.Convert(x, class), b.Convert(y, class)
}

func (b *Builder) logic(op Op, args ...Value) Value {
	return b.add(Step{Op: op, Class: functions.Bool, Args: args, Range: boolRange})
}

// Wider is true wherever a guard is: the one that And narrowed to make it, or else True.
func (b *Builder) Wider(guard Value) Value {
	if s := &b.steps[guard]; s.Op == And {
		return s.Args[0]
	}
	return True
}

// And is true where both are.
func (b *Builder) And(x, y Value) Value {
	switch {
	case x == True || y == False || x == y:
		return y
	case y == True || x == False:
		return x
	}
	return b.logic(And, x, y)
}

// Or is true where either is.
func (b *Builder) Or(x, y Value) Value {
	switch {
	case x == False || y == True || x == y:
		return y
	case y == False || x == True:
		return x
	}
	return b.logic(Or, x, y)
}

// Not is true where x is false.
func (b *Builder) Not(x Value) Value {
	switch s := &b.steps[x]; {
	case x == True:
		return False
	case x == False:
		return True
	case s.Op == Not:
		return s.Args[0]
	}
	return b.logic(Not, x)
}

// Select is yes where cond is true, and otherwise no.
func (b *Builder) Select(cond, yes, no Value) Value {
	switch {
	case cond == True || yes == no:
		return yes
	case cond == False:
		return no
	case yes == True:
		return b.Or(cond, no)
	case no == False:
		return b.And(cond, yes)
	}
	yes, no = b.alike(yes, no)
	return b.add(Step{Op: Select, Class: b.Class(yes), Args: []Value{cond, yes, no}, Range: b.Range(yes).Union(b.Range(no))})
}
