package syntax

func (p *parser) from() Source {
	defer p.height.Leave(p.enter())
	sources := list(p, p.joins)
	left := sources[0]
	for _, right := range sources[1:] {
		p.grow(1)
		left = &Join{at: at(right.Pos()), Kind: CommaJoin, Left: left, Right: right}
	}
	return left
}

func (p *parser) startsJoin() bool {
	return p.isAny("join", "inner", "left", "right", "full", "cross", "semi", "anti", "natural", "asof", "positional")
}

func (p *parser) joins() Source {
	defer p.height.Leave(p.enter())
	return p.joinsAfter(p.source())
}

func (p *parser) joinsAfter(left Source) Source {
	for p.startsJoin() {
		p.grow(1)
		left = p.join(left)
	}
	return left
}

func (p *parser) join(left Source) *Join {
	defer p.height.Leave(p.enter())
	j := &Join{at: p.tok.at, Kind: InnerJoin, Left: left}
	j.AsOf = p.accept("asof")
	j.Natural = !j.AsOf && p.accept("natural")
	if kind := p.acceptAny("left", "right", "full"); kind != "" {
		j.Kind = JoinKind(kind)
		p.accept("outer")
	} else if kind := p.acceptAny("inner", "semi", "anti"); kind != "" {
		j.Kind = JoinKind(kind)
	} else if !j.Natural && !j.AsOf && p.isAny("cross", "positional") {
		j.Kind = JoinKind(p.acceptAny("cross", "positional"))
	}
	p.expect("join")
	j.Right = p.source()
	if j.Natural || j.Kind == CrossJoin || j.Kind == PositionalJoin {
		return j
	}
	// In a JOIN b JOIN c ON x ON y, the inner join takes the first condition.
	j.Right = p.joinsAfter(j.Right)
	switch {
	case p.accept("on"):
		j.On = p.expr()
	case p.accept("using"):
		j.Using = bracketed(p, p.name)
	default:
		p.expected("ON or USING")
	}
	return j
}

// source reads one operand of a join, with its alias.
func (p *parser) source() Source {
	p.accept("lateral") // it is implied wherever it is needed
	var s Source
	var prefix Name
	if p.tok.isName() && p.peek(1).key == ":" {
		prefix = p.name()
		p.advance()
	}
	switch start := p.tok; {
	case p.is("("):
		s = p.bracketedSource()
	case p.is("values", "("):
		s = &Derived{start.at, &Query{at: start.at, Body: p.values()}}
	case p.startsCall():
		s = &TableCall{p.call(), p.accept("with", "ordinality")}
	default:
		s = p.table()
	}
	if prefix.Text != "" {
		s = &Aliased{s, Alias{Name: prefix}}
	} else {
		s = p.aliased(s)
	}
	if p.accept("tablesample") {
		s = p.sample(s)
	}
	for p.isAny("pivot", "unpivot") {
		if p.grow(2); p.is("pivot") {
			s = p.aliased(p.pivotClause(s))
		} else {
			s = p.aliased(p.unpivotClause(s))
		}
	}
	return s
}

// aliased reads the alias that may follow s.
func (p *parser) aliased(s Source) Source {
	if p.accept("as") || p.tok.isName() {
		return &Aliased{s, p.aliasNamed(p.label())}
	}
	return s
}

func (p *parser) bracketedSource() Source {
	defer p.height.Leave(p.enter())
	open := p.expect("(")
	var s Source
	if p.startsQuery() {
		s = &Derived{open.at, p.query()}
	} else {
		s = p.source()
		if first, ok := s.(*Derived); ok && p.continuesQuery() {
			s = &Derived{open.at, p.finishQuery(&Query{at: first.at}, first.Query)}
		}
		s = p.joinsAfter(s)
	}
	p.expect(")")
	return s
}

func (p *parser) table() *Table {
	t := &Table{at: p.tok.at, Quoted: p.tok.kind == stringToken}
	if t.Quoted {
		t.Path = []Name{{t.at, p.advance().text}}
		return t
	}
	if p.tok.kind != wordToken && p.tok.kind != quotedToken {
		p.expected("a table, a file name in single quotes, or a subquery")
	}
	t.Path = []Name{p.name()}
	for p.accept(".") {
		t.Path = append(t.Path, p.label())
	}
	return t
}

// aliasNamed reads the column names that may follow the name of an alias.
func (p *parser) aliasNamed(name Name) Alias {
	a := Alias{Name: name}
	if p.is("(") {
		a.Columns = bracketed(p, p.name)
	}
	return a
}
