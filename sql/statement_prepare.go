package sql

import (
	"context"
	"maps"
	"slices"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

func (b *binder) prepare(c *syntax.Prepare) *Configure {
	s, key := b.env.Settings, syntax.Fold(c.Name.Text)
	s.Prepared = map[string]string{}
	maps.Copy(s.Prepared, b.env.Settings.Prepared)
	if delete(s.Prepared, key); c.Statement != nil {
		s.Prepared[key] = c.Statement.Text
	}
	return &Configure{s}
}

// Resolve gives, for an EXECUTE, the statement that was prepared, with its values. Any other statement is already resolved.
func Resolve(ctx context.Context, statement Statement, env Env) (Statement, error) {
	c, ok := statement.tree.Command.(*syntax.Execute)
	if !ok {
		return statement, nil
	}
	var resolved Statement
	_, err := bind(ctx, statement, env, func(b *binder) bool {
		resolved = Statement{tree: b.prepared(c.Name), executed: c}
		resolved.arguments = b.executeWith(c, resolved.Parameters())
		return true
	})
	return resolved, err
}

func (b *binder) prepared(name syntax.Name) *syntax.Statement {
	all := b.env.Settings.Prepared
	text, ok := all[syntax.Fold(name.Text)]
	if !ok {
		fail(name.Pos(), "no prepared statement %q%s", name.Text, suggest(name.Text, slices.Sorted(maps.Keys(all)), "prepared statements"))
	}
	// A server's client holds its own settings, so the text may be anything. The parser knows what can be prepared.
	trees, err := syntax.Parse("prepare it as " + text)
	if err != nil || len(trees) != 1 {
		fail(name.Pos(), "the prepared statement %q is damaged; prepare it again", name.Text)
	}
	return trees[0].Command.(*syntax.Prepare).Statement
}

// executeWith computes a literal for each parameter.
func (b *binder) executeWith(c *syntax.Execute, parameters []string) []*plan.Expr {
	if len(c.Arguments) != len(parameters) {
		fail(c.Name.Pos(), "%s has %s, but is given %s", c.Name.Text, counted(len(parameters), "parameter"), counted(len(c.Arguments), "value"))
	}
	values := make([]*plan.Expr, len(parameters))
	for i, argument := range c.Arguments {
		if name := argument.Alias; name.Text != "" {
			if i = slices.Index(parameters, syntax.Fold(name.Text)); i < 0 {
				fail(name.Pos(), "%s has no parameter %q%s", c.Name.Text, name.Text, suggest(name.Text, parameters, "parameters"))
			}
		}
		if values[i] != nil {
			fail(argument.Expr.Pos(), "the parameter $%s is given two values; leave one out", parameters[i])
		}
		e := b.expr(argument.Expr, scope{}.inner("EXECUTE"))
		values[i] = plan.Lit(e.Type, b.constant(e, "EXECUTE", argument.Expr.Pos()))
	}
	return values
}
