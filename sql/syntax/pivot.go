package syntax

// Pivot turns the values of some expressions into columns of aggregates.
type Pivot struct {
	at
	Source  Source
	On      []PivotKey
	Using   []Item
	GroupBy []Expr // nil for every column that On and Using do not read
}

// PivotKey is an expression, or a Row of them, with the values that get a column. Without In or Query, every value does.
type PivotKey struct {
	Expr  Expr
	In    []Item
	Query *Query
}

// Unpivot turns columns into rows. Each of On is a Row if there are several Values.
type Unpivot struct {
	at
	Source       Source
	On           []Item
	Name         Name
	Values       []Name
	IncludeNulls bool
}

func (*Pivot) source()   {}
func (*Unpivot) source() {}

// Within is the aggregate c over only the rows that also meet a condition.
func (c *Call) Within(condition Expr) *Call {
	narrowed := *c
	if narrowed.Filter = condition; c.Filter != nil {
		narrowed.Filter = &Logic{at(c.Filter.Pos()), "AND", []Expr{condition, c.Filter}}
	}
	return &narrowed
}

// pivotStatement reads: PIVOT source [ON key, ...] [USING aggregate, ...] [GROUP BY column, ...].
func (p *parser) pivotStatement() *Pivot {
	v := &Pivot{at: p.advance().at, Source: p.joins()}
	if p.accept("on") {
		v.On = list(p, p.pivotKey)
	}
	if p.accept("using") {
		v.Using = list(p, p.item)
	}
	if p.pivotGroups(v); v.On == nil && v.Using == nil && v.GroupBy == nil {
		p.expected("ON, USING or GROUP BY")
	}
	return v
}

// pivotClause reads: PIVOT (aggregate, ... FOR key ... [GROUP BY column, ...]).
func (p *parser) pivotClause(source Source) *Pivot {
	v := &Pivot{at: p.advance().at, Source: source}
	p.expect("(")
	v.Using = list(p, p.item)
	p.expect("for")
	for more := true; more; more = !p.isAny("group", ")") {
		v.On = append(v.On, p.pivotKey())
		p.accept(",")
	}
	p.pivotGroups(v)
	p.expect(")")
	return v
}

func (p *parser) pivotGroups(v *Pivot) {
	if p.accept("group", "by") {
		v.GroupBy = list(p, func() Expr { return p.columnName() })
	}
}

func (p *parser) pivotKey() PivotKey {
	key := PivotKey{Expr: p.exprUntil(matchPower, func() bool { return p.is("in") })}
	if !p.accept("in") {
		return key
	}
	if p.expect("("); p.startsQuery() {
		key.Query = p.query()
	} else {
		key.In = list(p, p.item)
	}
	p.expect(")")
	return key
}

// unpivotStatement reads: UNPIVOT source ON column, ... [INTO NAME name VALUE name, ...].
func (p *parser) unpivotStatement() *Unpivot {
	start := p.advance().at
	u := &Unpivot{at: start, Source: p.joins(), Name: Name{start, "name"}, Values: []Name{{start, "value"}}}
	p.expect("on")
	if u.On = list(p, p.item); p.accept("into") {
		p.expect("name")
		if u.Name = p.label(); p.acceptAny("value", "values") == "" {
			p.expected("VALUE")
		}
		if p.is("(") {
			u.Values = bracketed(p, p.label)
		} else {
			u.Values = list(p, p.label)
		}
	}
	return u
}

// unpivotClause reads: UNPIVOT [INCLUDE NULLS] (value FOR name IN (column, ...)).
func (p *parser) unpivotClause(source Source) *Unpivot {
	u := &Unpivot{at: p.advance().at, Source: source, IncludeNulls: p.accept("include", "nulls")}
	p.accept("exclude", "nulls")
	p.expect("(")
	u.Values = oneOrBracketed(p, p.label)
	p.expect("for")
	u.Name = p.label()
	p.expect("in")
	u.On = bracketed(p, p.item)
	p.expect(")")
	return u
}

func (v *Pivot) format(w *writer) {
	w.put(v.Source, " PIVOT (", commas(v.Using), " FOR ", series[PivotKey]{" ", v.On})
	w.putIf(v.GroupBy != nil, " GROUP BY ", commas(v.GroupBy))
	w.put(")")
}

func (k PivotKey) format(w *writer) {
	w.put("(", k.Expr, ")")
	w.putIf(k.In != nil, " IN (", commas(k.In), ")")
	w.putIf(k.Query != nil, " IN (", k.Query, ")")
}

func (u *Unpivot) format(w *writer) {
	w.put(u.Source, " UNPIVOT ")
	w.putIf(u.IncludeNulls, "INCLUDE NULLS ")
	w.put("(")
	w.putIf(len(u.Values) == 1, u.Values[0])
	w.putIf(len(u.Values) > 1, "(", commas(u.Values), ")")
	w.put(" FOR ", u.Name, " IN (", commas(u.On), "))")
}
