package syntax

import "strings"

func (p *parser) startsQuery() bool {
	return p.isAny("select", "from", "with", "table", "pivot", "pivot_wider", "unpivot", "pivot_longer", "describe", "summarize", "show") || p.is("values", "(")
}

// continuesQuery reports whether the bracketed query just read is only the start of a longer one. Asking this afterwards
// tells ((SELECT 1) UNION ...) from ((SELECT 1) + 1) without backtracking.
func (p *parser) continuesQuery() bool {
	return p.isAny("union", "intersect", "except", "order", "limit", "offset", "fetch")
}

func (p *parser) query() *Query {
	defer p.height.Leave(p.enter())
	q := &Query{at: p.tok.at}
	if p.accept("with") {
		recursive := p.peek(1).isName() && p.accept("recursive")
		q.With = list(p, func() *CTE { return p.cte(recursive) })
	}
	return p.finishQuery(q, p.arm())
}

func (p *parser) bracketedQuery() *Query {
	p.expect("(")
	q := p.query()
	p.expect(")")
	return q
}

func (p *parser) cte(recursive bool) *CTE {
	c := &CTE{Alias: p.aliasNamed(p.name()), Recursive: recursive}
	p.refuseAt("USING KEY", "using", "key")
	p.expect("as")
	// The optimizer decides what to materialize.
	_ = p.accept("materialized") || p.accept("not", "materialized")
	c.Query = p.bracketedQuery()
	return c
}

// finishQuery reads what follows the first arm of q.
func (p *parser) finishQuery(q *Query, first Body) *Query {
	q.Body = p.unions(first)
	windows := len(p.windowUses)
	if p.accept("order") {
		p.expect("by")
		if all := p.tok; p.accept("all") {
			q.OrderBy = []OrderTerm{p.ordered(&Star{at: all.at})}
		} else {
			q.OrderBy = list(p, p.orderTerm)
		}
	}
	p.limits(q)
	p.completeWindows(q.Body, windows)
	p.refuseAt("row locking", "for")
	// In (SELECT a FROM t) ORDER BY b, the brackets do not hide b.
	if inner, ok := q.Body.(*Query); ok && inner.With == nil && inner.OrderBy == nil && inner.Limit == nil && inner.Offset == nil {
		q.Body = inner.Body
	}
	return q
}

// unions reads the set operations after left. INTERSECT binds more tightly than the other two.
func (p *parser) unions(left Body) Body {
	intersections := func(left Body) Body { return p.chain(left, p.arm, "intersect") }
	return p.chain(intersections(left), func() Body { return intersections(p.arm()) }, "union", "except")
}

func (p *parser) chain(left Body, arm func() Body, operators ...string) Body {
	var chain *Union
	for p.isAny(operators...) {
		op := p.advance()
		name, all := strings.ToUpper(op.key), p.acceptAny("all", "distinct") == "ALL"
		byName := name == "UNION" && p.accept("by", "name")
		if chain == nil || chain.Op != name || chain.All != all || chain.ByName != byName {
			p.grow(1)
			chain = &Union{op.at, name, all, byName, []Body{left}}
			left = chain
		}
		chain.Arms = append(chain.Arms, arm())
	}
	return left
}

func (p *parser) arm() Body {
	switch start := p.tok; {
	case p.is("("):
		return p.bracketedQuery()
	case p.isAny("select", "from"):
		return p.selectBlock()
	case p.is("values"):
		return p.values()
	case p.accept("table"):
		return &Select{at: start.at, Items: everything(start), From: p.table()}
	case p.isAny("describe", "desc", "summarize", "show"):
		return p.show()
	case p.isAny("pivot", "pivot_wider"):
		return &Select{at: start.at, Items: everything(start), From: p.pivotStatement()}
	case p.isAny("unpivot", "pivot_longer"):
		return &Select{at: start.at, Items: everything(start), From: p.unpivotStatement()}
	case p.isAny("insert", "update", "delete"):
		refuse(start, strings.ToUpper(start.key)+" after WITH, or inside a query,")
	case otherStatements[start.key]:
		refuse(start, "the "+strings.ToUpper(start.key)+" statement")
	}
	p.expected("SELECT")
	return nil
}

// everything is the select list of a query that has none.
func everything(t token) []Item { return []Item{{Expr: &Star{at: t.at}}} }

func (p *parser) values() *Values {
	v := &Values{at: p.expect("values").at}
	for more := true; more; more = p.is(",", "(") && p.accept(",") {
		start := p.tok
		v.Rows = append(v.Rows, &Row{start.at, bracketed(p, p.expr)})
	}
	if next := p.peek(1); next.key == ")" || next.key == ";" || next.kind == endToken {
		p.accept(",")
	}
	return v
}

func (p *parser) selectBlock() *Select {
	windows := len(p.windowUses)
	s := &Select{at: p.tok.at, Items: everything(p.tok)}
	if p.accept("from") {
		s.From = p.from()
	}
	if p.accept("select") {
		if p.accept("distinct", "on") {
			s.DistinctOn = bracketed(p, p.expr)
		} else {
			s.Distinct = p.acceptAny("distinct", "all") == "DISTINCT"
		}
		s.Items = list(p, p.item)
		p.refuseAt("SELECT INTO", "into")
		if s.From == nil && p.accept("from") {
			s.From = p.from()
		}
	}
	if p.accept("where") {
		s.Where = p.expr()
	}
	if p.accept("group") {
		p.expect("by")
		if s.GroupAll = p.acceptAny("all", "*") != ""; !s.GroupAll {
			p.groupBy(s)
		}
	}
	if p.accept("having") {
		s.Having = p.expr()
	}
	p.windowClauses(s, windows)
	if s.From != nil && p.accept("using", "sample") {
		s.From = p.sample(s.From)
	}
	return s
}

func (p *parser) item() Item {
	if p.tok.isName() && p.peek(1).key == ":" {
		alias := p.name()
		p.advance()
		return Item{p.expr(), alias}
	}
	it := Item{Expr: p.expr()}
	if p.accept("as") || p.tok.isName() {
		it.Alias = p.label()
	}
	return it
}

func (p *parser) orderTerm() OrderTerm { return p.ordered(p.expr()) }

// ordered reads the direction that may follow e.
func (p *parser) ordered(e Expr) OrderTerm {
	t := OrderTerm{Expr: e, Direction: p.acceptAny("asc", "desc")}
	if p.accept("nulls") {
		if t.Nulls = p.acceptAny("first", "last"); t.Nulls == "" {
			p.expected("FIRST or LAST")
		}
	}
	return t
}

// limits reads LIMIT or FETCH, and OFFSET, in either order.
func (p *parser) limits(q *Query) {
	for {
		switch start := p.tok; {
		case q.Limit == nil && p.accept("limit", "all"):
			q.Limit = &Literal{at: start.at, Kind: Null}
		case q.Limit == nil && p.accept("limit"):
			q.Limit = p.exprUntil(multiplyPower, func() bool { return p.is("%") && p.peek(1).endsList() })
			q.Percent = p.acceptAny("%", "percent") != ""
		case q.Limit == nil && (p.accept("fetch", "first") || p.accept("fetch", "next")):
			q.Limit = &Literal{start.at, Number, "1"}
			if !p.isAny("row", "rows") {
				q.Limit = p.expr()
			}
			if p.acceptAny("row", "rows") == "" {
				p.expected("ROWS")
			}
			p.refuseAt("WITH TIES", "with")
			p.expect("only")
		case q.Offset == nil && p.accept("offset"):
			q.Offset = p.expr()
			p.acceptAny("row", "rows")
		default:
			return
		}
	}
}

// exprUntil reads an expression, but stops at an operator of at most that power if stop says that it means something else.
func (p *parser) exprUntil(ambiguous power, stop func() bool) Expr {
	defer p.height.Leave(p.enter())
	left := p.exprAbove(ambiguous)
	for pow := p.nextPower(); pow != noPower && !stop(); pow = p.nextPower() {
		p.grow(1)
		left = p.infix(left, pow)
	}
	return left
}
