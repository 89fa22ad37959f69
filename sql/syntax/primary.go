package syntax

import "strings"

// primary reads an expression that has no operator at its top.
func (p *parser) primary() Expr {
	t := p.tok
	if e := p.nestedForm(); e != nil {
		return e
	}
	switch {
	case t.kind == numberToken:
		return &Literal{t.at, Number, p.advance().text}
	case t.kind == hexToken:
		return &Literal{t.at, Hex, p.advance().text}
	case t.kind == stringToken:
		return &Literal{t.at, String, p.advance().text}
	case p.isAny("?", "$"):
		return p.parameter()
	case p.accept("null"):
		return &Literal{at: t.at, Kind: Null}
	case p.isAny("true", "false"):
		return &Literal{t.at, Bool, p.advance().key}
	case p.is("#"):
		return p.position()
	case p.is("*"):
		return p.star(t.at, nil)
	case p.is("("):
		items := p.bracketedExprs()
		if len(items) == 1 && !strings.HasSuffix(strings.TrimSpace(p.lexer.text[t.at:p.lastEnd-1]), ",") {
			return items[0]
		}
		return &Row{t.at, items}
	case p.is("case"):
		return p.caseExpr()
	case p.is("interval") && p.startsInterval():
		return p.interval()
	case p.startsTypedLiteral():
		typ := p.typeName()
		if p.tok.kind != stringToken {
			p.expected("a string")
		}
		return &Cast{t.at, p.primary(), typ}
	case p.is("cast") || p.startsCall():
		return p.function()
	case !t.isName():
		p.expected("an expression")
	}
	return p.column()
}

// bracketedExprs reads brackets that hold a list of expressions, or a query, which it returns as a scalar subquery.
func (p *parser) bracketedExprs() []Expr {
	open := p.expect("(")
	var items []Expr
	if p.startsQuery() {
		items = []Expr{&Subquery{at: open.at, Query: p.query()}}
	} else {
		items = list(p, p.expr)
		if first := soleQuery(items); first != nil && p.continuesQuery() {
			items[0] = &Subquery{at: open.at, Query: p.finishQuery(&Query{at: first.at}, first)}
		}
	}
	p.expect(")")
	return items
}

// soleQuery is the query of a list that holds nothing but one scalar subquery.
func soleQuery(items []Expr) *Query {
	if s, ok := items[0].(*Subquery); ok && s.Kind == Scalar && len(items) == 1 {
		return s.Query
	}
	return nil
}

func (p *parser) column() Expr {
	c := &Column{at: p.tok.at}
	c.Path = []Name{p.name()}
	for p.accept(".") {
		if p.is("*") {
			return p.star(c.at, c.Path)
		}
		if p.startsCall() {
			return &Method{p.tok.at, c, p.call()}
		}
		c.Path = append(c.Path, p.label())
	}
	return c
}

func (p *parser) caseExpr() Expr {
	c := &Case{at: p.expect("case").at}
	if !p.is("when") {
		c.Operand = p.expr()
	}
	for more := true; more; more = p.is("when") {
		p.expect("when")
		cond := p.expr()
		p.expect("then")
		c.When, c.Then = append(c.When, cond), append(c.Then, p.expr())
	}
	c.Else = &Literal{at: c.at, Kind: Null}
	if p.accept("else") {
		c.Else = p.expr()
	}
	p.expect("end")
	return c
}

// intervalUnits maps the words for each unit to its plural.
var intervalUnits = func() map[string]string {
	units := map[string]string{"century": "centuries", "centuries": "centuries", "millennium": "millennia", "millennia": "millennia"}
	for unit := range strings.FieldsSeq("decade year quarter month week day hour minute second millisecond microsecond") {
		units[unit], units[unit+"s"] = unit+"s", unit+"s"
	}
	return units
}()

// startsInterval tells the keyword INTERVAL from a column of that name.
func (p *parser) startsInterval() bool {
	next := p.peek(1)
	return next.kind == stringToken || next.kind == numberToken || next.key == "(" ||
		next.key == "-" && p.peek(2).kind == numberToken && intervalUnits[p.peek(3).key] != ""
}

func (p *parser) interval() Expr {
	start := p.advance()
	count := p.exprAbove(suffixPower)
	unit := intervalUnits[p.tok.key]
	if unit == "" {
		return &Cast{start.at, count, Type{at: start.at, Name: "INTERVAL"}}
	}
	p.advance()
	p.refuseAt("an interval with a range of units", "to")
	return &Interval{start.at, count, unit}
}
