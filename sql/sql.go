package sql

import (
	"context"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Statement is one parsed statement.
type Statement struct{ tree *syntax.Statement }

// Text is the statement as it was written, without its semicolon.
func (s Statement) Text() string { return s.tree.Text }

// Resolver finds the tables that a query names.
type Resolver interface {
	// Table finds a table by its name, without regard to case.
	Table(name string) (plan.Table, bool)
	// TableNames lists the names that Table knows.
	TableNames() []string
	// File opens files, globs and folders as one table.
	File(ctx context.Context, paths ...string) (plan.Table, error)
}

// Env is what a statement is bound against.
type Env struct {
	Tables   Resolver
	Settings Settings
	// Evaluate computes the constants that a plan holds as values: LIMIT, VALUES and the arguments of table functions.
	Evaluate plan.Evaluator
	// Arguments has a literal for each of the statement's Parameters.
	Arguments []*plan.Expr
	// Expect, if set, is told the type that a parameter takes from the expression around it.
	Expect func(parameter int, t plan.Type)
}

// Parse reads the statements of a script, which semicolons separate. Positions, here and in Bind's errors and plans, are
// in the whole text.
func Parse(text string) ([]Statement, error) {
	trees, err := syntax.Parse(text)
	return mapped(trees, func(tree *syntax.Statement) Statement { return Statement{tree} }), err
}

// Bind resolves a statement's names and types. Joins have their whole condition in Cond, and subqueries stay in their
// expressions, which may share one. A scan has every field that can be read.
func Bind(ctx context.Context, statement Statement, env Env) (query *plan.Query, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			query, err = nil, r.err
		default:
			panic(r)
		}
	}()
	session := functions.Session{Zone: env.Settings.TimeZone, Start: env.Settings.Now}
	env.Evaluate = session.Evaluator(env.Evaluate)
	b := &binder{ctx: ctx, env: env, out: &plan.Query{}, growth: newGrowth(statement.Text())}
	result := b.query(statement.tree.Query, scope{})
	b.out.Root, b.out.Names = result.node, result.names()
	check(session.Apply(b.out))
	return b.out, nil
}
