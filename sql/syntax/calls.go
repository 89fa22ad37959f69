package syntax

import "strings"

func (p *parser) startsCall() bool {
	return (p.tok.isName() || functionOnly[p.tok.key]) && p.peek(1).key == "("
}

// function reads anything of the form name(...), including the forms that have keywords among their arguments.
func (p *parser) function() Expr {
	start := p.tok
	var form func() Expr
	call := func(name string, args ...Expr) Expr { return &Call{at: start.at, Name: name, Args: args} }
	switch start.key {
	case "exists":
		p.advance()
		return &Subquery{at: start.at, Kind: Exists, Query: p.bracketedQuery()}
	case "overlay":
		form = func() Expr { return call("overlay", p.overlayArgs()...) }
	case "cast":
		form = func() Expr {
			arg := p.expr()
			p.expect("as")
			return &Cast{start.at, arg, p.typeName()}
		}
	case "row":
		form = func() Expr { return &Row{start.at, list(p, p.expr)} }
	case "extract":
		form = func() Expr { return call("date_part", p.extractArgs()...) }
	case "substring":
		form = func() Expr { return call("substring", p.substringArgs()...) }
	case "position":
		form = func() Expr {
			needle := p.exprAbove(matchPower)
			p.expect("in")
			return call("position", p.expr(), needle)
		}
	case "trim":
		form = func() Expr {
			side := map[string]string{"LEADING": "l", "TRAILING": "r"}[p.acceptAny("leading", "trailing", "both")]
			return call(side+"trim", p.trimArgs()...)
		}
	default:
		return p.call()
	}
	p.advance()
	p.expect("(")
	e := form()
	p.expect(")")
	return e
}

// call reads an ordinary call.
func (p *parser) call() *Call {
	name := p.advance()
	c := &Call{at: name.at, Name: Fold(name.text)}
	p.expect("(")
	c.Distinct = p.acceptAny("distinct", "all") == "DISTINCT"
	if c.Distinct || !p.isAny(")", "order") && !p.is("*", ")") {
		c.Args = list(p, p.argument)
	} else if star := p.tok; p.accept("*") && c.Name != "count" {
		c.Args = []Expr{&Star{at: star.at}}
	}
	if c.Name == "count" && c.Args == nil {
		c.Name = "count_star"
	}
	p.callEnd(c)
	return c
}

func (p *parser) argument() Expr {
	return p.namedOrNot()
}

// extractArgs reads: part FROM value.
func (p *parser) extractArgs() []Expr {
	if p.is("from") {
		p.expected("a part of a date, such as YEAR")
	}
	t := p.tok
	part := p.label().Text
	if plural := intervalUnits[t.key]; plural != "" {
		part = map[string]string{"centuries": "century", "millennia": "millennium"}[plural]
		if part == "" {
			part = strings.TrimSuffix(plural, "s")
		}
		part = strings.ToUpper(part)
	}
	p.expect("from")
	return []Expr{&Literal{t.at, String, part}, p.expr()}
}

// substringArgs reads: text FROM start FOR length, where one part may be missing; or ordinary arguments.
func (p *parser) substringArgs() []Expr {
	text := p.expr()
	if p.accept(",") {
		return append([]Expr{text}, list(p, p.expr)...)
	}
	if !p.isAny("from", "for") {
		p.expected(`FROM, FOR or ","`)
	}
	args := []Expr{text, &Literal{p.tok.at, Number, "1"}}
	hasStart := p.accept("from")
	if hasStart {
		args[1] = p.expr()
	}
	if p.accept("for") {
		args = append(args, p.expr())
	}
	if !hasStart && p.accept("from") {
		args[1] = p.expr()
	}
	return args
}

// overlayArgs reads: text PLACING text FROM start [FOR count]; or ordinary arguments.
func (p *parser) overlayArgs() []Expr {
	args := list(p, p.expr)
	if len(args) == 1 && p.accept("placing") {
		args = append(args, p.expr())
		p.expect("from")
		if args = append(args, p.expr()); p.accept("for") {
			args = append(args, p.expr())
		}
	}
	return args
}

// trimArgs reads: [[characters] FROM] text; or ordinary arguments.
func (p *parser) trimArgs() []Expr {
	p.accept("from")
	args := list(p, p.expr)
	if len(args) == 1 && p.accept("from") {
		return []Expr{p.expr(), args[0]}
	}
	return args
}
