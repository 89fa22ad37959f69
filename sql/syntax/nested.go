package syntax

import "slices"

// nestedForm reads a list, struct or map literal, a lambda, a named argument or a TRY. It is nil if none comes next.
func (p *parser) nestedForm() Expr {
	start := p.tok
	switch {
	case p.is("["):
		return p.listLiteral(start.at)
	case p.is("array", "["):
		p.advance()
		e := p.listLiteral(start.at)
		if l, ok := e.(*List); ok {
			l.Array = true
		}
		return e
	case p.is("array", "("):
		p.advance()
		return &ArrayOf{start.at, p.bracketedQuery()}
	case p.is("{"):
		return &Call{at: start.at, Name: "struct_pack", Args: braced(p, func() Expr {
			name := p.label()
			p.expect(":")
			return &Named{name.at, name, p.expr()}
		})}
	case p.is("map", "{"):
		return p.mapLiteral()
	case p.accept("lambda"):
		params := list(p, p.name)
		p.expect(":")
		return &Lambda{start.at, params, p.expr()}
	case p.accept("try_cast", "("):
		arg := p.expr()
		p.expect("as")
		cast := &Cast{start.at, arg, p.typeName()}
		p.expect(")")
		return &Try{start.at, cast, true}
	case p.accept("try", "("):
		arg := p.expr()
		p.expect(")")
		return &Try{at: start.at, Arg: arg}
	case p.accept("row", "(", ")"):
		return &Row{at: start.at}
	}
	return nil
}

// namedOrNot reads an argument of a call.
func (p *parser) namedOrNot() Expr {
	if next := p.peek(1).key; next != ":=" && next != "=>" {
		return p.expr()
	}
	name := p.label()
	p.advance()
	return &Named{name.at, name, p.expr()}
}

// braced reads any number of items in curly brackets.
func braced[T any](p *parser, item func() T) (items []T) {
	for p.expect("{"); !p.is("}"); {
		if items = append(items, item()); !p.accept(",") {
			break
		}
	}
	p.expect("}")
	return items
}

func (p *parser) mapLiteral() Expr {
	start := p.advance()
	values := &List{at: start.at}
	keys := &List{at: start.at, Items: braced(p, func() Expr {
		key := p.expr()
		p.expect(":")
		values.Items = append(values.Items, p.expr())
		return key
	})}
	return &Call{at: start.at, Name: "map", Args: []Expr{keys, values}}
}

func (p *parser) listLiteral(start at) Expr {
	p.expect("[")
	l := &List{at: start}
	if !p.is("]") {
		l.Items = list(p, p.expr)
	}
	var e Expr = l
	if len(l.Items) == 1 && p.accept("for") {
		e = p.comprehension(start, l.Items[0])
	}
	p.expect("]")
	return e
}

// comprehension reads what follows FOR. It gives the calls that DuckDB makes of it, since they name the result.
func (p *parser) comprehension(start at, result Expr) Expr {
	call := func(name string, args ...Expr) Expr { return &Call{at: start, Name: name, Args: args} }
	params := list(p, p.name)
	p.expect("in")
	source := p.expr()
	if !p.accept("if") {
		return call("list_apply", source, &Lambda{start, params, result})
	}
	pair := call("struct_pack", &Named{start, Name{start, "filter"}, p.expr()}, &Named{start, Name{start, "result"}, result})
	p.grow(6)
	member := func(name string) Expr {
		elem := []Name{{start, "elem"}}
		return &Lambda{start, elem, call("struct_extract", &Column{at: start, Path: elem}, &Literal{start, String, name})}
	}
	pairs := call("list_apply", source, &Lambda{start, params, pair})
	return call("list_apply", call("list_filter", pairs, member("filter")), member("result"))
}

// subscript reads what follows the "[" after a value.
func (p *parser) subscript(arg Expr, open token) Expr {
	s := &Slice{at: open.at, Arg: arg}
	if p.accept("::") {
		s.Step = p.expr()
		p.expect("]")
		return s
	}
	if !p.is(":") {
		if s.From = p.expr(); p.accept("]") {
			return &Index{open.at, arg, s.From}
		}
	}
	if !p.accept(":") {
		p.expected(`"]" or ":"`)
	}
	if p.is("-", ":") {
		p.advance()
	} else if !p.is("]") {
		s.To = p.expr()
	}
	if p.accept(":") {
		s.Step = p.expr()
	}
	p.expect("]")
	return s
}

// dotted reads what follows the dot after a value.
func (p *parser) dotted(arg Expr, dot token) Expr {
	if p.startsCall() {
		return p.call().On(arg)
	}
	return &Field{dot.at, arg, p.label()}
}

// On is the call with one more argument, before its own.
func (c *Call) On(first Expr) *Call {
	with := *c
	with.Args = slices.Concat([]Expr{first}, c.Args)
	if with.Name == "count_star" {
		with.Name = "count"
	}
	return &with
}

// regexpMatch reads what follows ~, ~*, their negations or SIMILAR.
func (p *parser) regexpMatch(text Expr, op token, pow power) Expr {
	c := &Call{at: op.at, Name: "regexp_matches"}
	if op.key == "similar" {
		p.expect("to")
		c.Name = "regexp_full_match"
	}
	c.Args = []Expr{text, p.exprAbove(pow)}
	if op.key[len(op.key)-1] == '*' {
		c.Args = append(c.Args, &Literal{op.at, String, "i"})
	}
	if op.key == "similar" {
		p.refuseAt("SIMILAR TO with ESCAPE", "escape")
	}
	return negateIf(op.key[0] == '!', c)
}
