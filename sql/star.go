package sql

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// pick is one of the columns that * or COLUMNS stands for.
type pick struct {
	expr    syntax.Expr
	name    string
	aliased bool     // the name comes from REPLACE or RENAME
	groups  []string // what the brackets of a regular expression matched
}

// refer writes a reference that means col, even if col's name is ambiguous.
func (b *binder) refer(col *column, pos fault.Pos) *syntax.Column {
	path := []syntax.Name{syntax.NameAt(col.table, pos), syntax.NameAt(col.name, pos)}
	if col.table == "" {
		path = path[1:]
	}
	ref := syntax.ColumnNamed(path...)
	if b.resolved == nil {
		b.resolved = map[*syntax.Column]*column{}
	}
	b.resolved[ref] = col
	return ref
}

// expandStars turns each * and COLUMNS of a select list into an item for each column.
func (b *binder) expandStars(written []syntax.Item, s scope) (items []item) {
	for _, it := range written {
		var picks []pick
		switch e := it.Expr.(type) {
		case *syntax.Star:
			picks = b.starColumns(e, s)
		case *syntax.Position:
			picks = []pick{{expr: b.columnAt(e, s)}}
		default:
			picks = b.expandColumns(e, s)
		}
		limitColumns(len(items)+len(picks), it.Expr.Pos())
		for _, p := range picks {
			alias := p.aliasFrom(it.Alias)
			items = append(items, item{p.expr, alias, syntax.Fold(alias)})
		}
	}
	if items == nil {
		fail(written[0].Expr.Pos(), "* finds no columns")
	}
	return items
}

var backReference = regexp.MustCompile(`\\[0-9\\]`)

// aliasFrom is p's alias, given the one that was written. In that, \0 stands for the column's name and \1 for a group.
func (p pick) aliasFrom(written syntax.Name) string {
	switch {
	case written.Text == "" && p.aliased:
		return p.name
	case p.name == "":
		return written.Text
	}
	return backReference.ReplaceAllStringFunc(written.Text, func(ref string) string {
		n, err := strconv.Atoi(ref[1:])
		switch {
		case err != nil:
			return `\`
		case n == 0:
			return p.name
		case n >= len(p.groups):
			fail(written.Pos(), "the alias uses %s, but COLUMNS has no such group; put a part of its regular expression in brackets", ref)
		}
		return p.groups[n]
	})
}

func (b *binder) starColumns(star *syntax.Star, s scope) (picks []pick) {
	columns := starSource(star, s)
	b.addColumns(len(columns), star.Pos())
	for _, excluded := range star.Exclude {
		mustHave(columns, excluded, s, "EXCLUDE")
	}
	for _, it := range star.Replace {
		mustHave(columns, syntax.ColumnNamed(it.Alias), s, "REPLACE")
	}
	replaced := map[string]bool{}
	for _, c := range columns {
		if slices.ContainsFunc(star.Exclude, c.isCalled) || replaced[c.key] || star.Like != nil && !b.nameMeets(star.Like, syntax.StarName, c.name) {
			continue
		}
		if star.Path != nil && c.otherKey != "" { // after range(3) AS r, * shows r but r.* shows range
			c = newColumn(c.otherKey, c.value)
		}
		p := pick{expr: b.refer(c, star.Pos()), name: c.name}
		for _, it := range star.Replace {
			if syntax.Fold(it.Alias.Text) == c.key {
				p, replaced[c.key] = pick{expr: it.Expr, name: it.Alias.Text, aliased: true}, true
			}
		}
		for _, it := range star.Rename {
			if c.isCalled(it.Expr.(*syntax.Column)) {
				p.name, p.aliased = it.Alias.Text, true
			}
		}
		picks = append(picks, p)
	}
	if picks == nil && star.Like != nil {
		fail(star.Like.Pos(), "no column's name matches; the columns are %s", someOf(columnNames(columns)))
	}
	return picks
}

// starSource lists the columns of FROM, or of the table or struct that the star names.
func starSource(star *syntax.Star, s scope) []*column {
	columns, found := s.under(star.Path)
	if len(s.tables) == 0 && found {
		fail(star.Pos(), "* needs a FROM clause")
	} else if found {
		return columns
	}
	whole := s.find(star.Path)
	if whole == nil {
		check(unknownQualifier(star.Path, scope{block: &block{namespace: s.namespace}}))
	}
	value := whole.read(star.Pos())
	if value.Type.Kind != plan.Struct {
		fail(star.Pos(), "only a table or a struct has columns for *, but %q is %s", whole.name, value.Type)
	}
	return fields(value)
}

func columnNames(columns []*column) []string {
	return mapped(columns, func(c *column) string { return c.name })
}

func (c *column) isCalled(ref *syntax.Column) bool {
	last := len(ref.Path) - 1
	return c.key == syntax.Fold(ref.Path[last].Text) && (last == 0 || syntax.Fold(c.table) == syntax.Fold(ref.Path[last-1].Text))
}

// mustHave checks that a star has the column that a modifier names. USING may have hidden it.
func mustHave(columns []*column, ref *syntax.Column, s scope, modifier string) {
	if slices.ContainsFunc(columns, func(c *column) bool { return c.isCalled(ref) }) || len(ref.Path) > 1 && s.find(ref.Path) != nil {
		return
	}
	name := ref.Path[len(ref.Path)-1].Text
	fail(ref.Pos(), "no column %q for %s%s", dotted(ref.Path), modifier, suggest(name, columnNames(columns), "columns"))
}

// nameMeets tests a column's name with a condition that calls it parameter.
func (b *binder) nameMeets(condition syntax.Expr, parameter, name string) bool {
	s := scope{}.over(named("", []*column{newColumn(parameter, plan.StringLit(name))}), "a test of column names")
	v := b.constant(b.condition(condition, s), s.clause, condition.Pos())
	return !v.Null && v.Int.Lo != 0
}

// columnAt refers to the column that #1 and its like stand for.
func (b *binder) columnAt(e *syntax.Position, s scope) syntax.Expr {
	n, err := strconv.Atoi(e.Number.Text)
	if err != nil || n < 1 || n > len(s.columns) {
		fail(e.Pos(), "#%s is out of range: FROM has %s", e.Number.Text, counted(len(s.columns), "column"))
	}
	return b.refer(s.columns[n-1], e.Pos())
}
