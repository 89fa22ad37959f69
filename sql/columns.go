package sql

import (
	"regexp"
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// callOf is e if it is a call of name.
func callOf(e syntax.Expr, name string) *syntax.Call {
	if c, ok := e.(*syntax.Call); ok && c.Name == name {
		return c
	}
	return nil
}

// expandColumns is e once for each column that its COLUMNS(...) picks. If it has none, that is one pick with no name.
func (b *binder) expandColumns(e syntax.Expr, s scope) []pick {
	e = b.unpacked(e, s)
	var found *syntax.Call
	syntax.Walk(e, func(part syntax.Expr) bool {
		c := callOf(part, "columns")
		if c == nil {
			return true
		}
		if found != nil && syntax.Spell(c) != syntax.Spell(found) {
			fail(c.Pos(), "an expression cannot have two different COLUMNS")
		}
		found = c
		return false
	})
	if found == nil {
		return []pick{{expr: e}}
	}
	picks := b.picked(found, s)
	for i, p := range picks {
		picks[i].aliased = true
		picks[i].expr = syntax.Rewrite(e, func(part syntax.Expr, _ bool) []syntax.Expr {
			b.reach(b.size+1, e.Pos())
			if callOf(part, "columns") != nil {
				return []syntax.Expr{p.expr}
			}
			return nil
		})
	}
	return picks
}

// expanded lists what each of list expands to.
func (b *binder) expanded(s scope, list ...syntax.Expr) (all []syntax.Expr) {
	for _, e := range list {
		for _, p := range b.expandColumns(e, s) {
			all = append(all, p.expr)
		}
	}
	return all
}

// unpacked replaces each UNPACK(...) in e, or *COLUMNS(...), with an argument for each column.
func (b *binder) unpacked(e syntax.Expr, s scope) syntax.Expr {
	return syntax.Rewrite(e, func(part syntax.Expr, inList bool) []syntax.Expr {
		switch c := callOf(part, "unpack"); {
		case c != nil && (!inList || len(c.Args) != 1):
			fail(c.Pos(), "*COLUMNS and UNPACK stand for several arguments, as in coalesce(*COLUMNS(*)); here, write COLUMNS")
		case c != nil:
			return b.expanded(s, c.Args[0])
		}
		if c, ok := part.(*syntax.Case); ok && slices.ContainsFunc(slices.Concat(c.When, c.Then), isUnpack) {
			fail(c.Pos(), "*COLUMNS and UNPACK cannot be a branch of CASE")
		}
		return nil
	})
}

func isUnpack(e syntax.Expr) bool { return callOf(e, "unpack") != nil }

// picked lists the columns that a call of COLUMNS stands for, in the order of FROM. There is at least one.
func (b *binder) picked(c *syntax.Call, s scope) (picks []pick) {
	if checkPlain(c); len(c.Args) != 1 {
		fail(c.Pos(), "COLUMNS takes one argument: *, a regular expression, a list of names or a lambda")
	}
	if star, ok := c.Args[0].(*syntax.Star); ok {
		picks = b.starColumns(star, s)
	} else {
		matches := b.columnTest(c.Args[0], s)
		for _, col := range s.columns {
			if groups, ok := matches(col.name); ok {
				picks = append(picks, pick{expr: b.refer(col, c.Pos()), name: col.name, groups: groups})
			}
		}
	}
	if len(s.columns) == 0 {
		fail(c.Pos(), "COLUMNS needs a FROM clause")
	} else if picks == nil {
		fail(c.Args[0].Pos(), "COLUMNS finds no columns among %s", someOf(columnNames(s.columns)))
	}
	return picks
}

// columnTest reads the argument of COLUMNS.
func (b *binder) columnTest(arg syntax.Expr, from scope) func(name string) (groups []string, ok bool) {
	if lambda, ok := arg.(*syntax.Lambda); ok && len(lambda.Params) == 1 {
		return func(name string) ([]string, bool) { return nil, b.nameMeets(lambda.Body, lambda.Params[0].Text, name) }
	}
	s, pos := scope{}.inner("COLUMNS"), arg.Pos()
	e := b.expr(arg, s)
	value := b.constant(e, s.clause, pos)
	if value.Null || e.Type.Kind != plan.String && e.Type != plan.ListOf(plan.Of(plan.String)) {
		fail(pos, "COLUMNS takes *, a regular expression, a list of names or a lambda with one parameter")
	}
	if e.Type.Kind == plan.String {
		pattern, err := regexp.Compile(value.Str)
		if err != nil {
			fail(pos, "the argument of COLUMNS is not a regular expression: %v", err)
		}
		return func(name string) ([]string, bool) {
			groups := pattern.FindStringSubmatch(name)
			return groups, groups != nil
		}
	}
	list, listed := plan.Lit(e.Type, value), map[string]bool{}
	for i := range b.constant(call("len", pos, list), s.clause, pos).Int.Int64() {
		name := b.constant(call("list_extract", pos, list, plan.IntLit(i+1)), s.clause, pos).Str
		mustHave(from.columns, syntax.ColumnNamed(syntax.NameAt(name, pos)), from, "COLUMNS")
		listed[syntax.Fold(name)] = true
	}
	return func(name string) ([]string, bool) { return nil, listed[syntax.Fold(name)] }
}
