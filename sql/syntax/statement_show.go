package syntax

// Show is a Body whose rows describe something else.
type Show struct {
	at
	What string // "DESCRIBE", "SUMMARIZE" or "SHOW", which have an Of; or else "TABLES", "ALL TABLES" or "DATABASES"
	Of   Source // a *Table or a *Derived
}

func (*Show) body() {}

func (s *Show) format(w *writer) {
	w.putIf(s.Of == nil, "SHOW ", s.What)
	w.putIf(s.Of != nil, s.What, " ", s.Of)
}

func (p *parser) show() *Show {
	s := &Show{at: p.tok.at, What: p.acceptAny("describe", "desc", "summarize", "show")}
	if s.What == "DESC" {
		s.What = "DESCRIBE"
	}
	switch start, lists := p.tok, s.What != "SUMMARIZE"; {
	case p.startsQuery() || p.is("("):
		s.Of = &Derived{at: start.at, Query: p.query()}
	case lists && (p.accept("all", "tables") || p.accept("all") || p.is(";") || start.kind == endToken):
		s.What = "ALL TABLES"
	case lists && p.isAny("tables", "databases"):
		s.What = p.acceptAny("tables", "databases")
		p.refuseAt("SHOW TABLES FROM", "from")
	case lists && p.accept("time", "zone"):
		s.Of = &Table{at: start.at, Path: []Name{{start.at, "TimeZone"}}}
	default:
		s.Of = p.table()
	}
	return s
}
