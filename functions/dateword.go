package functions

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file binds the functions whose first argument is a word for a date part.

func init() {
	dates.declare("date_part, datepart",
		"The part that a word names, such as `'year'`; `extract(year FROM x)` is the same. A constant list of words gives a struct.").
		also(takes(plan.String, anyKind).gives(plan.Float64).binds(byWord(bindPart)).over(timeKinds...)...).
		also(takes(listOf(plan.String), anyKind).gives(plan.Struct).binds(bindParts).over(timeKinds...)...)
}

var timeKinds = []plan.Kind{plan.Date, plan.Timestamp, plan.TimestampTZ, plan.Time, plan.Interval}

func partNamed(word string) (*datePart, error) {
	p := dateParts[strings.ToLower(word)]
	if p == nil {
		return nil, fault.New(fault.Query, "no date part %q%s", word, suggest(word, slices.Collect(maps.Keys(dateParts))))
	}
	return p, nil
}

// partOf is the part that a bound call's first argument names.
func partOf(e *plan.Expr) *datePart { return dateParts[strings.ToLower(e.Args[0].Value.Str)] }

// byWord makes a binding from one for a constant word. A word that each row gives chooses among all that the call takes.
func byWord(bind func(e *plan.Expr, p *datePart) (*plan.Expr, error)) func(*plan.Expr) (*plan.Expr, error) {
	return func(e *plan.Expr) (*plan.Expr, error) {
		word := e.Args[0]
		switch {
		case isLiteral(word):
			p, err := partNamed(word.Value.Str)
			if err != nil {
				return nil, err
			}
			return bind(e, p)
		case word.Kind == plan.ExprLiteral:
			return plan.NullOf(e.Type), nil
		}
		lower := plan.Call("lower", varchar, word)
		cases := []*plan.Expr{isNull(word), plan.NullOf(e.Type)}
		tests := map[*datePart]*plan.Expr{}
		for _, w := range slices.Sorted(maps.Keys(dateParts)) {
			p := dateParts[w]
			if tests[p] == nil {
				tests[p] = test(plan.OpIn, lower)
				if value, err := bind(plan.Call(e.Name, e.Type, append([]*plan.Expr{plan.StringLit(w)}, e.Args[1:]...)...), p); err == nil {
					cases = append(cases, tests[p], plan.Cast(value, e.Type))
				}
			}
			tests[p].Args = append(tests[p].Args, plan.StringLit(w))
		}
		message := "the first argument of " + e.Name + " names no part of a " + e.Args[1].Type.String() + " that it takes"
		return plan.Call(plan.OpCase, e.Type, append(cases, plan.Call(plan.OpFail, e.Type, plan.StringLit(message)))...), nil
	}
}

func (p *datePart) name() string {
	name, _, _ := strings.Cut(p.functions, ",")
	return name
}

func bindPart(e *plan.Expr, p *datePart) (*plan.Expr, error) { return Bind(p.name(), e.Args[1:], 0) }

func bindParts(e *plan.Expr) (*plan.Expr, error) {
	words, err := constantTexts(e, 0)
	if err != nil {
		return nil, err
	}
	values := make([]*plan.Expr, len(words))
	for i, word := range words {
		p, err := partNamed(word)
		if err != nil {
			return nil, err
		}
		if values[i], err = bindPart(e, p); err != nil {
			return nil, err
		}
	}
	parts, err := BindStruct(words, values, 0)
	if err != nil {
		return nil, err
	}
	return unlessNull(parts, e.Args[1]), nil
}

// bindUnit checks that a word names a unit of time.
var bindUnit = byWord(func(e *plan.Expr, p *datePart) (*plan.Expr, error) {
	switch word := e.Args[0].Value.Str; {
	case p.months == 0 && p.micros == 0:
		return nil, fault.New(fault.Query, "%s needs a unit of time, such as 'month', and %q is not one", e.Name, word)
	case e.Args[1].Type == timeOfDay && !p.isOfClock():
		return nil, fault.New(fault.Query, "%s of times needs a unit shorter than a day, and %q is not one", e.Name, word)
	}
	return e, nil
})
