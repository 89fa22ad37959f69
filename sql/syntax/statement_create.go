package syntax

// Creation is how CREATE names a table or a view.
type Creation struct {
	verb
	Name                         *Table
	Replace, IfAbsent, Temporary bool
}

// CreateTable has Columns or a Query.
type CreateTable struct {
	Creation
	Columns []ColumnDefinition
	Keys    []Key
	Checks  []Expr

	Query *Query
	Names []Name // for the query's leading columns
}

// ColumnDefinition is a column of CREATE TABLE. Its keys and checks are listed with the table's.
type ColumnDefinition struct {
	Name    Name
	Type    Type
	NotNull bool
	Default Expr // nil if absent
}

// Key is PRIMARY KEY or UNIQUE.
type Key struct {
	at
	Primary bool
	Columns []Name
}

// CreateView is CREATE VIEW.
type CreateView struct {
	Creation
	Query *Query
	Names []Name // for the query's leading columns
}

// CreateIndex is CREATE INDEX.
type CreateIndex struct {
	verb
	Name             Name
	Unique, IfAbsent bool
	Table            *Table
	Terms            []OrderTerm
}

// Drop is DROP.
type Drop struct {
	verb
	What      string // "TABLE", "VIEW" or "INDEX"
	Name      *Table
	IfPresent bool
}

const otherObjects = "database function macro materialized persistent recursive schema secret sequence trigger type"

func (p *parser) create(k verb) Command {
	if unique := p.accept("unique"); unique || p.is("index") {
		return p.createIndex(&CreateIndex{verb: k, Unique: unique})
	}
	c := Creation{verb: k, Replace: p.accept("or", "replace")}
	p.accept("local")
	c.Temporary = p.acceptAny("temp", "temporary") != ""
	p.refuseWords("CREATE ", otherObjects)
	what := p.acceptAny("table", "view")
	if what == "" {
		p.expected("TABLE, VIEW or INDEX")
	}
	if start := p.tok; p.accept("if", "not", "exists") {
		if c.IfAbsent = true; c.Replace {
			fail(start, "OR REPLACE and IF NOT EXISTS cannot both hold; leave one out")
		}
	}
	c.Name = p.table()
	if what == "TABLE" && p.is("(") && p.peek(2).key != "," && p.peek(2).key != ")" {
		t := &CreateTable{Creation: c}
		bracketed(p, func() bool { p.tableElement(t); return true })
		if p.checkNoParameters(c.Name, "a table's definition"); t.Columns == nil {
			fail(c.Name, "a table needs at least one column")
		}
		return t
	}
	names := p.aliasNamed(Name{}).Columns
	if what == "TABLE" && names != nil && !p.is("as") {
		fail(names[0], "the column %q needs a type, such as INTEGER or VARCHAR", names[0].Text)
	}
	p.expect("as")
	query := p.query()
	if what == "VIEW" {
		p.checkNoParameters(query, "a view")
		return &CreateView{c, query, names}
	}
	p.refuseAt("WITH NO DATA", "with", "no", "data")
	p.accept("with", "data")
	return &CreateTable{Creation: c, Query: query, Names: names}
}

// checkNoParameters guards what outlives its statement.
func (p *parser) checkNoParameters(n Node, what string) {
	if p.parameters != nil {
		fail(n, "%s cannot have parameters; write the values out", what)
	}
}

// tableElement reads a column with its constraints, or a constraint of the table.
func (p *parser) tableElement(t *CreateTable) {
	if p.isAny("constraint", "primary", "unique", "check", "foreign") {
		if !p.constraint(t, func() []Name { return bracketed(p, p.name) }) {
			p.expected("PRIMARY KEY, UNIQUE or CHECK")
		}
		return
	}
	c := ColumnDefinition{Name: p.name()}
	p.refuseAt("a generated column", "as")
	p.refuseAt("a generated column", "generated", "always")
	for c.Type = p.typeName(); ; {
		switch {
		case p.constraint(t, func() []Name { return []Name{c.Name} }):
		case p.accept("not", "null"):
			c.NotNull = true
		case p.accept("null"):
		case p.accept("default"):
			c.Default = p.defaultValue()
		default:
			p.refuseAt("a generated column", "as")
			p.refuseAt("a generated column", "generated")
			p.refuseAt("COLLATE", "collate")
			p.refuseAt("a choice of compression", "using")
			t.Columns = append(t.Columns, c)
			return
		}
	}
}

// defaultValue reads an expression that ends before any NOT NULL, which is here a constraint and not an operator.
func (p *parser) defaultValue() Expr {
	const hidden = "not null" // which no token is
	for n, depth := 1, 0; depth >= 0 && p.peek(n).kind != endToken; n++ {
		switch key := p.peek(n - 1).key; {
		case key == "(" || key == "[" || key == "{":
			depth++
		case key == ")" || key == "]" || key == "}" || key == "," && depth == 0:
			depth--
		}
		if depth == 0 && p.peek(n).key == "not" && p.peek(n+1).key == "null" && p.peek(n-1).key != "is" {
			p.ahead[n-1].key = hidden
			break
		}
	}
	e := p.expr()
	if p.tok.key == hidden {
		p.tok.key = "not"
	}
	for i := range p.ahead {
		if p.ahead[i].key == hidden {
			p.ahead[i].key = "not"
		}
	}
	return e
}

// constraint reads a key or a check, if one comes next.
func (p *parser) constraint(t *CreateTable, columns func() []Name) bool {
	if p.accept("constraint") {
		p.name()
	}
	p.refuseAt("a foreign key", "foreign")
	p.refuseAt("a foreign key", "references")
	switch start := p.tok; {
	case p.accept("primary", "key"), p.accept("unique"):
		t.Keys = append(t.Keys, Key{start.at, start.key == "primary", columns()})
	case p.accept("check"):
		p.expect("(")
		t.Checks = append(t.Checks, p.expr())
		p.expect(")")
	default:
		return false
	}
	return true
}

func (p *parser) createIndex(c *CreateIndex) *CreateIndex {
	p.expect("index")
	c.IfAbsent = p.accept("if", "not", "exists")
	c.Name = p.name()
	p.expect("on")
	c.Table = p.table()
	if p.accept("using") {
		p.name()
	}
	c.Terms = bracketed(p, p.orderTerm)
	p.refuseAt("a partial index", "where")
	return c
}

func (p *parser) drop(k verb) *Drop {
	p.refuseWords("DROP ", otherObjects)
	d := &Drop{verb: k, What: p.acceptAny("table", "view", "index")}
	if d.What == "" {
		p.expected("TABLE, VIEW or INDEX")
	}
	d.IfPresent = p.accept("if", "exists")
	d.Name = p.table()
	p.refuseAt("dropping several things at once", ",")
	p.acceptAny("cascade", "restrict")
	return d
}
