package syntax

// Copy is COPY ... TO. It has a Table or a Query.
type Copy struct {
	verb
	Table   *Table
	Columns []Name // of the Table; nil for all
	Query   *Query
	Path    Expr
	Options []CopyOption
}

// CopyOption is a name with any number of values. A bare word, or *, is a string.
type CopyOption struct {
	Name   Name
	Values []Expr
}

func (p *parser) copyTo(k verb) *Copy {
	c := &Copy{verb: k}
	p.refuseAt("COPY FROM DATABASE", "from")
	if p.accept("(") {
		c.Query = p.query()
		p.expect(")")
	} else if c.Table = p.table(); p.is("(") {
		c.Columns = bracketed(p, p.name)
	}
	p.refuseAt("COPY FROM, unlike INSERT INTO t FROM 'file',", "from")
	p.expect("to")
	switch start := p.tok; {
	case start.kind == stringToken:
		c.Path = stringOf(p.advance())
	case p.accept("stdout"):
		c.Path = &Literal{at: start.at, Kind: String, Text: "/dev/stdout"}
	case start.kind == wordToken || start.kind == quotedToken || start.kind == endToken:
		p.expected("a path in single quotes")
	default:
		c.Path = p.expr()
	}
	if p.accept("with"); p.is("(") {
		c.Options = bracketed(p, p.copyOption)
		return c
	}
	// PostgreSQL's older form has no brackets.
	for p.isAny("csv", "header", "delimiter", "null", "quote", "escape") {
		word := p.advance()
		o := CopyOption{Name: Name{word.at, word.text}}
		if word.key == "csv" {
			o = CopyOption{Name{word.at, "format"}, []Expr{stringOf(word)}}
		} else if p.accept("as"); p.tok.kind == stringToken {
			o.Values = []Expr{stringOf(p.advance())}
		}
		c.Options = append(c.Options, o)
	}
	return c
}

func stringOf(t token) Expr { return &Literal{at: t.at, Kind: String, Text: t.text} }

func (p *parser) copyOption() CopyOption {
	o := CopyOption{Name: p.label()}
	switch start := p.tok; {
	case p.isAny(",", ")"):
	case p.accept("*"):
		o.Values = []Expr{&Literal{at: start.at, Kind: String, Text: "*"}}
	case p.is("("):
		o.Values = bracketed(p, p.copyValue)
	case p.accept("["):
		o.Values = list(p, p.copyValue)
		p.expect("]")
	default:
		o.Values = []Expr{p.copyValue()}
	}
	return o
}

func (p *parser) copyValue() Expr {
	next := p.peek(1)
	if (p.tok.kind == wordToken || p.tok.kind == quotedToken) && !p.is("null") && (next.key == "," || next.key == ")" || next.key == "]") {
		return stringOf(p.advance())
	}
	return p.expr()
}
