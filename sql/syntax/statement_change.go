package syntax

// Insert is INSERT. It has Rows or a Query.
type Insert struct {
	verb
	Table   *Table
	Columns []Name
	ByName  bool
	Rows    []*Row // a nil item is DEFAULT; DEFAULT VALUES is one row with no items
	Query   *Query
}

// Update is UPDATE, or DELETE if it sets nothing.
type Update struct {
	verb
	Table *Table
	Alias Name
	Set   []Item // each alias is a column, and a nil Expr is DEFAULT
	Where Expr   // nil if absent
}

func (p *parser) insert(k verb) *Insert {
	if p.accept("or") {
		p.refuseWords("INSERT OR ", "replace ignore")
		p.expected("REPLACE or IGNORE")
	}
	p.expect("into")
	c := &Insert{verb: k, Table: p.table()}
	if p.accept("as") {
		p.name()
	}
	if c.ByName = p.accept("by", "name"); !c.ByName {
		p.accept("by", "position")
	}
	if !c.ByName && p.is("(") && p.peek(1).isName() && p.peek(2).key != "(" {
		c.Columns = bracketed(p, p.name)
	}
	switch start := p.tok; {
	case c.Columns == nil && p.accept("default", "values"):
		c.Rows = []*Row{{at: start.at}}
	case !c.ByName && p.accept("values"):
		c.Rows = list(p, func() *Row { return &Row{at: p.tok.at, Items: bracketed(p, p.exprOrDefault)} })
		if p.continuesQuery() {
			refuse(p.tok, "a clause after INSERT's VALUES, unless they are in brackets,")
		}
	default:
		c.Query = p.query()
	}
	p.refuseAt("ON CONFLICT", "on", "conflict")
	p.refuseAt("RETURNING", "returning")
	return c
}

func (p *parser) exprOrDefault() Expr {
	if p.accept("default") {
		return nil
	}
	return p.expr()
}

// target reads the table of an UPDATE or a DELETE.
func (p *parser) target(k verb) *Update {
	u := &Update{verb: k, Table: p.table()}
	if p.accept("as") || p.tok.isName() && !p.is("set") {
		u.Alias = p.label()
	}
	return u
}

func (p *parser) update(k verb) *Update {
	u := p.target(k)
	p.expect("set")
	p.refuseAt("setting a row of columns", "(")
	u.Set = list(p, func() Item {
		column := p.name()
		p.expect("=")
		return Item{Expr: p.exprOrDefault(), Alias: column}
	})
	return p.filtered(u)
}

// filtered reads the end of an UPDATE or a DELETE.
func (p *parser) filtered(u *Update) *Update {
	p.refuseAt("UPDATE with FROM", "from")
	p.refuseAt("DELETE with USING", "using")
	if p.accept("where") {
		u.Where = p.expr()
	}
	p.refuseAt("RETURNING", "returning")
	return u
}
