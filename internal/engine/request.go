package engine

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
	"github.com/gqe/gqe/sql/syntax"
	"github.com/gqe/gqe/substrait"
)

// Request is one SQL statement, or else a Substrait plan.
type Request struct {
	SQL  string
	Plan []byte // binary or JSON; nil for SQL
	// Arguments, if set, is one row with a column for each parameter. Named parameters find their columns by name, unless
	// the columns are nameless or numbered.
	Arguments arrow.RecordBatch
}

// Start plans a request and starts it. The caller must release the Result.
func (e *Engine) Start(ctx context.Context, r Request) (*Result, error) {
	started := time.Now()
	statement, arguments, err := e.read(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case r.Plan == nil:
		return e.start(ctx, statement, arguments, started)
	}
	return e.QuerySubstrait(ctx, r.Plan)
}

// read gives a request's statement, unless it is a plan, and a literal for each value that it has.
func (e *Engine) read(ctx context.Context, r Request) (statement sql.Statement, arguments []*plan.Expr, err error) {
	var parameters []string
	if r.Plan == nil {
		if statement, err = parseOne(r.SQL); err != nil {
			return statement, nil, err
		}
		parameters = statement.Parameters()
	}
	if r.Arguments != nil {
		err = e.do(ctx, func(ctx context.Context) error {
			return e.admission.run(ctx, func(*ticket) (err error) {
				arguments, err = e.literals(ctx, parameters, r.Arguments)
				return err
			})
		})
	}
	return statement, arguments, err
}

// Describe gives the schemas of a request's result and of the parameters that still need values, and reads no rows. The
// result's is nil if it cannot be known without those values, and has no fields if the statement returns no rows. A parameter
// whose type nothing suggests is a VARCHAR.
func (e *Engine) Describe(ctx context.Context, r Request) (result, parameters *arrow.Schema, err error) {
	statement, arguments, err := e.read(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	if r.Plan == nil && r.Arguments == nil {
		names = statement.Parameters()
	}
	types := slices.Repeat([]plan.Type{plan.Of(plan.String)}, len(names))
	err = e.do(ctx, func(ctx context.Context) error {
		return e.admission.run(ctx, func(*ticket) (err error) {
			var query *plan.Query
			if r.Plan != nil {
				query, err = substrait.Read(ctx, r.Plan, substrait.Env{Tables: resolverOf(ctx), Evaluate: e.evaluate})
			} else if len(names) == 0 {
				query, err = resultOf(ctx, statement, e.env(ctx, arguments))
			} else if query, err = e.guess(ctx, statement, types); err != nil {
				return ctx.Err() // with values it may bind, or else it fails then
			}
			if err == nil && query == nil {
				result = arrowio.Schema(nil, nil)
			} else if err == nil {
				result = arrowio.SchemaIn(e.env(ctx, nil).Settings.Zone(), query.Names, typesOf(query.Root.Columns()))
			}
			return err
		})
	})
	return result, arrowio.Schema(names, types), err
}

// resultOf binds any statement, and gives a query with the columns of its result, or nil if it has none.
func resultOf(ctx context.Context, statement sql.Statement, env sql.Env) (*plan.Query, error) {
	statement, err := sql.Resolve(ctx, statement, env)
	if err != nil {
		return nil, err
	}
	if x := statement.Explanation(); x != nil {
		_, err := resultOf(ctx, x.Statement, env)
		return x.Result(""), err
	}
	if !statement.ReturnsRows() {
		_, err := sql.Decide(ctx, statement, env)
		return nil, err
	}
	return sql.Bind(ctx, statement, env)
}

// guess binds a statement without its values, and changes types to those that the parameters' places suggest.
func (e *Engine) guess(ctx context.Context, statement sql.Statement, types []plan.Type) (*plan.Query, error) {
	env := e.env(ctx, slices.Repeat([]*plan.Expr{plan.NullOf(plan.Of(plan.Null))}, len(types)))
	env.Expect = func(i int, t plan.Type) { types[i] = t }
	if _, err := resultOf(ctx, statement, env); err != nil {
		return nil, err
	}
	for i, t := range types {
		env.Arguments[i] = plan.NullOf(t)
	}
	env.Expect = nil
	return resultOf(ctx, statement, env)
}

func typesOf(columns []plan.Column) []plan.Type {
	types := make([]plan.Type, len(columns))
	for i, c := range columns {
		types[i] = c.Type
	}
	return types
}

// literals reads the value of each parameter from a row.
func (e *Engine) literals(ctx context.Context, parameters []string, row arrow.RecordBatch) ([]*plan.Expr, error) {
	if int(row.NumCols()) != len(parameters) {
		return nil, fault.New(fault.Query, "the statement has %d parameters, but %d values were given; give one for each", len(parameters), row.NumCols())
	}
	source, err := arrowio.NewSource(row.Schema(), row)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	names := make([]string, len(parameters))
	for i := range names {
		names[i] = syntax.Fold(strings.TrimPrefix(row.ColumnName(i), "$"))
	}
	byName := slices.ContainsFunc(parameters, isName) && slices.ContainsFunc(names, isName)
	literals := make([]*plan.Expr, len(parameters))
	for i, name := range parameters {
		at := i
		if byName {
			if at = slices.Index(names, name); at < 0 {
				return nil, fault.New(fault.Query, "the parameter $%s has no value; those given are named %q", name, names)
			}
		}
		field := source.Fields()[at]
		if field.Type.Kind == plan.Opaque {
			return nil, fault.New(fault.Unsupported, "the value of $%s cannot be used: %s; send it as a string", name, field.Reason)
		}
		column, err := source.Read(ctx, 0, at, e.host.Reserve("parameters"))
		if err != nil {
			return nil, err
		}
		value := arrowio.ValueAt(column, field.Type, 0)
		value.Str = strings.Clone(value.Str)
		column.Release()
		if !value.Null && (field.Type.Kind == plan.Decimal || field.Type.Kind == plan.Time) && !field.Type.Range().Has(value.Int) {
			return nil, fault.New(fault.Query, "the value of $%s does not fit its type, %s; give it more digits", name, field.Type)
		}
		literals[i] = plan.Lit(field.Type, value)
	}
	return literals, nil
}

func isName(s string) bool {
	_, err := strconv.Atoi(s)
	return s != "" && err != nil
}
