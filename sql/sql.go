package sql

import (
	"context"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// Statement is one parsed statement.
type Statement struct {
	tree *syntax.Statement
	// These are set by Resolve, in a prepared statement.
	executed  *syntax.Execute
	arguments []*plan.Expr
}

// Text is the statement as it was written, without its semicolon.
func (s Statement) Text() string { return s.tree.Text }

// Resolver finds the tables that a query names. It may also be a Definitions.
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
	// Texts runs a query with one VARCHAR column that is never NULL. A PIVOT finds its values so, and is refused if this is nil.
	Texts func(*plan.Query) ([]string, error)
	// Arguments has a literal for each of the statement's Parameters.
	Arguments []*plan.Expr
	// Expect, if set, is told the type that a parameter takes from the expression around it.
	Expect func(parameter int, t plan.Type)
}

// Parse reads the statements of a script, which semicolons separate. Positions, here and in Bind's errors and plans, are
// in the whole text.
func Parse(text string) ([]Statement, error) {
	trees, err := syntax.Parse(text)
	return mapped(trees, func(tree *syntax.Statement) Statement { return Statement{tree: tree} }), err
}

// Bind resolves a query's names and types. Joins have their whole condition in Cond, and subqueries stay in their
// expressions, which may share one. A scan has every field that can be read.
func Bind(ctx context.Context, statement Statement, env Env) (*plan.Query, error) {
	return bind(ctx, statement, env, func(b *binder) *plan.Query {
		if statement.tree.Query == nil {
			refuse(statement.Pos(), "a plan of anything but a query is not supported")
		}
		return b.result(b.query(statement.tree.Query, scope{}).node)
	})
}

// bind gives work a binder for the statement, and turns its failure into an error.
func bind[T any](ctx context.Context, statement Statement, env Env, work func(*binder) T) (T, error) {
	var first filenames
	bound, err := bindOnce(ctx, statement, env, &first, work)
	if err != nil && first.missed {
		return bindOnce(ctx, statement, env, &filenames{given: true}, work)
	}
	return bound, err
}

func bindOnce[T any](ctx context.Context, statement Statement, env Env, names *filenames, work func(*binder) T) (_ T, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
	}()
	env.Evaluate = env.Settings.session().Evaluator(env.Evaluate)
	b := &binder{ctx: ctx, env: env, out: &plan.Query{}, growth: newGrowth(statement.Text()), filenames: names}
	if e := statement.executed; e != nil {
		b.env.Arguments, b.env.Expect = statement.arguments, nil
		return elsewhere(b, e.Name.Pos(), "the prepared statement "+e.Name.Text, func() T { return work(b) }), nil
	}
	return work(b), nil
}

// result finishes the query that the statement runs.
func (b *binder) result(root plan.Node) *plan.Query {
	b.out.Root, b.out.Names = root, relation{node: root}.names()
	b.env.Settings.session().Apply(b.out)
	return b.out
}
