package syntax

import "strings"

// Star is * or t.*.
type Star struct {
	at
	Path []Name // the qualifiers
}

func (p *parser) star(start at, path []Name) Expr {
	p.expect("*")
	if p.isAny("exclude", "replace", "rename", "like", "ilike", "glob", "similar") {
		refuse(p.tok, "* "+strings.ToUpper(p.tok.key))
	}
	return &Star{start, path}
}

func (e *Star) format(w *writer) {
	w.putIf(e.Path != nil, series[Name]{".", e.Path}, ".")
	w.put("*")
}
