package syntax

import "strings"

// Statement is one statement of a script. It has a Query or a Command.
type Statement struct {
	at
	Text    string // without its semicolon
	Query   *Query
	Command Command
	// Parameters is "1", "2" and so on, or else folded names in the order of first use.
	Parameters []string
}

// Command is a statement other than a query. Each is declared beside its grammar.
type Command interface {
	Node
	command()
}

// verb is embedded by every Command, and is the place of its first word.
type verb struct{ at }

func (verb) command() {}

// Set is SET or RESET.
type Set struct {
	verb
	Name  Name
	Value Expr // nil for the default
}

// Prepare is PREPARE, or DEALLOCATE if it has no Statement.
type Prepare struct {
	verb
	Name      Name
	Statement *Statement
}

// Execute runs what was prepared.
type Execute struct {
	verb
	Name      Name
	Arguments []Item // an alias names the parameter
}

// Explain is EXPLAIN.
type Explain struct {
	verb
	Analyze   bool
	Format    Name
	Statement *Statement
}

func (p *parser) statement() *Statement {
	defer p.height.Leave(p.enter())
	start := p.tok
	p.parameters = nil
	s := &Statement{at: start.at}
	if s.Command = p.command(); s.Command == nil {
		if !p.startsQuery() && !p.isAny("(", "desc", "pivot_wider", "pivot_longer") && !otherStatements[start.key] {
			p.expected("a statement, such as SELECT")
		}
		s.Query = p.query()
	}
	if p.tok.kind != endToken && !p.is(";") {
		p.expected("the end of the statement")
	}
	s.Text, s.Parameters = p.textFrom(start), p.parameters
	return s
}

// textFrom is what has been read since a token.
func (p *parser) textFrom(start token) string { return p.lexer.text[start.at-1 : p.lastEnd] }

// command is nil if none comes next.
func (p *parser) command() Command {
	switch k := (verb{p.tok.at}); {
	case p.accept("create"):
		return p.create(k)
	case p.accept("drop"):
		return p.drop(k)
	case p.accept("insert"):
		return p.insert(k)
	case p.accept("update"):
		return p.update(k)
	case p.accept("delete"):
		p.expect("from")
		return p.filtered(p.target(k))
	case p.accept("truncate", "table"), p.accept("truncate"):
		return &Update{verb: k, Table: p.table()}
	case p.accept("copy"):
		return p.copyTo(k)
	case p.accept("set"):
		return p.set(k)
	case p.accept("reset"):
		return &Set{verb: k, Name: p.settingName()}
	case p.accept("prepare"):
		return p.prepare(k)
	case p.accept("deallocate", "prepare"), p.accept("deallocate"):
		return &Prepare{verb: k, Name: p.name()}
	case p.accept("execute"):
		return p.execute(k)
	case p.accept("explain"):
		return p.explain(k)
	}
	return nil
}

func (p *parser) settingName() Name {
	p.refuseAt("a variable", "variable")
	p.refuseAt("a GLOBAL setting", "global")
	p.refuseAt("a LOCAL setting", "local")
	p.accept("session")
	if start := p.tok; p.accept("time", "zone") {
		return Name{start.at, "TimeZone"}
	}
	return p.name()
}

func (p *parser) set(k verb) *Set {
	bare := p.is("time", "zone") || p.is("session", "time", "zone")
	s := &Set{verb: k, Name: p.settingName()}
	if !p.accept("=") && !p.accept("to") && !bare {
		p.expected(`"=" or TO`)
	}
	switch next := p.peek(1); {
	case p.accept("default"), bare && p.accept("local"):
	case (p.tok.kind == wordToken || p.tok.kind == quotedToken) && !p.is("null") && (next.key == ";" || next.kind == endToken):
		word := p.advance()
		s.Value = &Literal{at: word.at, Kind: String, Text: word.text}
	default:
		s.Value = p.expr()
	}
	return s
}

func (p *parser) prepare(k verb) *Prepare {
	c := &Prepare{verb: k, Name: p.name()}
	p.refuseAt("a list of parameter types", "(")
	if p.expect("as"); p.isAny("prepare", "execute", "deallocate", "explain") {
		p.expected("a query, or a statement that changes a table")
	}
	c.Statement = p.statement()
	p.parameters = nil // EXECUTE gives their values
	return c
}

func (p *parser) execute(k verb) *Execute {
	c := &Execute{verb: k, Name: p.name()}
	if p.accept("(", ")") || !p.is("(") {
		return c
	}
	c.Arguments = bracketed(p, func() (it Item) {
		if next := p.peek(1).key; p.tok.isName() && (next == ":=" || next == "=>") {
			it.Alias = p.name()
			p.advance()
		}
		it.Expr = p.expr()
		return it
	})
	return c
}

func (p *parser) explain(k verb) *Explain {
	c := &Explain{verb: k, Analyze: p.acceptAny("analyze", "analyse") != ""}
	if p.is("(", "analyze") || p.is("(", "analyse") || p.is("(", "format") {
		bracketed(p, func() bool {
			if p.acceptAny("analyze", "analyse") != "" {
				c.Analyze = p.acceptAny("true", "false") != "FALSE"
			} else {
				p.expect("format")
				c.Format = p.label()
			}
			return true
		})
	}
	if c.Statement = p.statement(); c.Statement.Query == nil {
		if _, prepared := c.Statement.Command.(*Execute); !prepared {
			refuse(c.Statement, "EXPLAIN of anything but a query")
		}
	}
	return c
}

// refuseWords refuses the construct if it is one of these, which are each named after the prefix.
func (p *parser) refuseWords(prefix, words string) {
	if p.isAny(strings.Fields(words)...) {
		refuse(p.tok, prefix+strings.ToUpper(p.tok.key))
	}
}
