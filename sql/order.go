package sql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// position is the index of the column that a whole number stands for, or -1 if e is anything else.
func position(e syntax.Expr, columns int, c clause) int {
	if p, ok := e.(*syntax.Position); ok && c == inOrderBy {
		e = p.Number
	}
	literal, ok := e.(*syntax.Literal)
	if !ok {
		return -1
	}
	if literal.Kind != syntax.Number || strings.ContainsAny(literal.Text, ".eE") {
		if c == inOrderBy {
			fail(e.Pos(), "ORDER BY %s has no effect, as it is a constant; write a column's name in double quotes or none", syntax.Format(e))
		}
		return -1
	}
	n, err := strconv.Atoi(strings.ReplaceAll(literal.Text, "_", ""))
	if err != nil || n < 1 || n > columns {
		fail(e.Pos(), "%s %s is out of range: the result has %s", c, literal.Text, counted(columns, "column"))
	}
	return n - 1
}

func (b *binder) sortKey(e *plan.Expr, term syntax.OrderTerm) plan.SortKey {
	desc, nullsFirst := b.env.Settings.direction(term)
	return plan.SortKey{Expr: functions.OrderKey(e), Desc: desc, NullsFirst: nullsFirst}
}

// expandOrder spells out ALL, over a result of that width, and each other star and COLUMNS.
func (b *binder) expandOrder(written []syntax.OrderTerm, width int, s scope) (terms []syntax.OrderTerm) {
	for _, term := range written {
		var exprs []syntax.Expr
		if star, ok := term.Expr.(*syntax.Star); ok && star.Plain() {
			for i := range width {
				exprs = append(exprs, positionOf(i))
			}
		} else if ok {
			exprs = mapped(b.starColumns(star, s), func(p pick) syntax.Expr { return p.expr })
		} else {
			exprs = b.expanded(s, term.Expr)
		}
		for _, term.Expr = range exprs {
			terms = append(terms, term)
		}
	}
	return terms
}

// positionOf undoes position.
func positionOf(index int) syntax.Expr {
	return &syntax.Literal{Kind: syntax.Number, Text: strconv.Itoa(index + 1)}
}

// output finds a term of ORDER BY or DISTINCT ON among a block's outputs, and adds it if it is missing. A bare name means
// an alias before a column; inside an expression it is the other way round.
func (b *binder) output(term syntax.Expr, out *outputs, s scope) int {
	if plain, caseless := uncollated(term); caseless {
		i := b.output(plain, out, s)
		return out.add(withoutCase(out.values[i], term), "order")
	}
	if i := position(term, out.shown, inOrderBy); i >= 0 {
		return i
	}
	if c, ok := term.(*syntax.Column); ok && len(c.Path) == 1 {
		if i := findAlias(s.items, c.Path[0].Text); i >= 0 {
			return out.ofItem[i]
		}
	}
	value := s.groups.lift(b.expr(term, s), term.Pos())
	if i := slices.IndexFunc(out.values, value.Equal); i >= 0 {
		return i
	}
	return out.add(value, "order")
}

// orderResult binds an ORDER BY that sees only a finished result, such as a union's.
func (b *binder) orderResult(r relation, terms []syntax.OrderTerm, outer scope) []plan.SortKey {
	if len(terms) == 0 {
		return nil
	}
	columns := refs(r.node)
	s := outer.over(named("", columnsOf(r.node)), inResultOrder)
	return mapped(b.expandOrder(terms, len(columns), s), func(term syntax.OrderTerm) plan.SortKey {
		i := position(term.Expr, len(columns), inOrderBy)
		if i < 0 {
			i = r.spelt(term.Expr)
		}
		if i < 0 {
			return b.sortKey(b.expr(term.Expr, s), term)
		}
		return b.sortKey(columns[i], term)
	})
}

// spelt is the column that was written as e, or -1.
func (r relation) spelt(e syntax.Expr) int {
	text := syntax.Spell(e)
	matches := func(s spelling) bool { return syntax.Spelling{Text: s.text} == text }
	if c, ok := e.(*syntax.Column); ok {
		key := syntax.Fold(c.Path[len(c.Path)-1].Text)
		matches = func(s spelling) bool { return syntax.Fold(s.text) == key }
	}
	if i := slices.IndexFunc(r.spellings, matches); i >= 0 {
		return r.spellings[i].column
	}
	return -1
}
