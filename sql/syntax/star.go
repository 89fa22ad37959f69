package syntax

import "slices"

// Star is * or t.*.
type Star struct {
	at
	Path    []Name // the qualifiers
	Exclude []*Column
	Replace []Item // the alias names the column
	Rename  []Item // each expression is a *Column
	// Like is a condition on the column StarName, which a column's name must meet; or nil.
	Like Expr
}

// StarName is what Star.Like calls the name that it tests.
const StarName = "name"

// Plain reports whether s is a * and nothing else.
func (s *Star) Plain() bool {
	return s.Path == nil && s.Exclude == nil && s.Replace == nil && s.Rename == nil && s.Like == nil
}

// Position is #1, the first column of FROM.
type Position struct {
	at
	Number *Literal
}

func (p *parser) position() Expr {
	start := p.expect("#")
	if p.tok.kind != numberToken {
		p.expected("a column's number")
	}
	return &Position{start.at, &Literal{start.at, Number, p.advance().text}}
}

// star reads * with its modifiers. *COLUMNS(...) becomes UNPACK(COLUMNS(...)).
func (p *parser) star(start at, path []Name) Expr {
	p.expect("*")
	if path == nil && p.is("columns", "(") {
		return &Call{at: start, Name: "unpack", Args: []Expr{p.call()}}
	}
	s := &Star{at: start, Path: path}
	var mentioned []string
	mention := func(c *Column) *Column {
		key := Fold(Format(c))
		if slices.Contains(mentioned, key) {
			fail(c, "%s is named twice after *; exclude, replace or rename it once", Format(c))
		}
		mentioned = append(mentioned, key)
		return c
	}
	if p.accept("exclude") || p.is("except", "(") && p.peek(2).isName() && p.peek(3).key != "(" && p.accept("except") {
		s.Exclude = oneOrBracketed(p, func() *Column { return mention(p.columnName()) })
	}
	if p.accept("replace") {
		s.Replace = oneOrBracketed(p, func() Item {
			it := p.labelled(p.expr())
			mention(ColumnNamed(it.Alias))
			return it
		})
	}
	if p.accept("rename") {
		s.Rename = oneOrBracketed(p, func() Item { return p.labelled(mention(p.columnName())) })
	}
	if p.nextPower() == matchPower {
		s.Like = p.infix(ColumnNamed(Name{start, StarName}), matchPower)
	}
	return s
}

// ColumnNamed refers to a column by its name, after any qualifiers.
func ColumnNamed(path ...Name) *Column { return &Column{at: path[0].at, Path: path} }

func (p *parser) columnName() *Column {
	path := []Name{p.name()}
	for p.accept(".") {
		path = append(path, p.label())
	}
	return ColumnNamed(path...)
}

func (p *parser) labelled(e Expr) Item {
	p.expect("as")
	return Item{e, p.label()}
}

func oneOrBracketed[T any](p *parser, item func() T) []T {
	if p.is("(") {
		return bracketed(p, item)
	}
	return []T{item()}
}

func (s *Star) format(w *writer) {
	w.putIf(s.Path != nil, series[Name]{".", s.Path}, ".")
	w.put("*")
	w.putIf(s.Exclude != nil, " EXCLUDE (", commas(s.Exclude), ")")
	w.putIf(s.Replace != nil, " REPLACE (", commas(s.Replace), ")")
	w.putIf(s.Rename != nil, " RENAME (", commas(s.Rename), ")")
	w.putIf(s.Like != nil, " ", s.Like)
}

func (e *Position) format(w *writer) { w.put("#", e.Number) }
