package sql_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/optimizer"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// table has fields and no rows.
type table struct {
	name   string
	fields []plan.Field
}

func (t *table) Name() string         { return t.name }
func (t *table) Fields() []plan.Field { return t.fields }
func (t *table) Rows() int64          { return 0 }
func (t *table) Stats(_ context.Context, field int) (plan.Stats, error) {
	return plan.Stats{Range: t.fields[field].Type.Range()}, nil
}

// schemas resolves names to their fields. Any path but missing.parquet is a file with one column.
type schemas map[string][]plan.Field

func (s schemas) TableNames() []string { return slices.Sorted(maps.Keys(s)) }

func (s schemas) Table(name string) (plan.Table, bool) {
	fields, ok := s[strings.ToLower(name)]
	return &table{name, fields}, ok
}

func (s schemas) File(_ context.Context, list ...string) (plan.Table, error) {
	_, paths := reading.Split(list)
	if slices.Contains(paths, "missing.parquet") {
		return nil, fault.New(fault.Query, "no file missing.parquet")
	}
	return &table{strings.Join(paths, "+"), []plan.Field{field("x", plan.Int64)}}, nil
}

func field(name string, k plan.Kind) plan.Field { return plan.Field{Name: name, Type: plan.Of(k)} }

var tables = schemas{
	"t": {field("a", plan.Int32), field("b", plan.Int32), field("s", plan.String)},
	"u": {field("a", plan.Int64), field("c", plan.Int32)},
	"orders": {
		field("o_Key", plan.Int64), {Name: "o_tags", Type: plan.Of(plan.Opaque), Reason: "it is a LIST"},
		{Name: "o_price", Type: plan.DecimalOf(15, 2)}, field("o_day", plan.Date),
	},
}

// nullEvaluator keeps these tests apart from the back ends. The files in testdata/sql check the values.
func nullEvaluator(*plan.Expr) (plan.Value, error) { return plan.Value{Null: true}, nil }

// bind binds the last statement of text.
func bind(ctx context.Context, in sql.Resolver, text string) (q *plan.Query, err error) {
	statements, err := sql.Parse(text)
	for _, s := range statements {
		if q, err = sql.Bind(ctx, s, sql.Env{Tables: in, Evaluate: nullEvaluator}); err != nil {
			break
		}
	}
	return q, err
}

func mustBind(t *testing.T, text string) *plan.Query {
	t.Helper()
	q, err := bind(t.Context(), tables, text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return q
}

// verify has the optimizer check that a plan is well formed and can be cut into stages. It uses the plan up.
func verify(ctx context.Context, q *plan.Query) error {
	_, err := optimizer.Optimize(ctx, q, optimizer.Options{RequiredOnly: true, Verify: true})
	return err
}

// find lists the nodes of one type, outside subqueries and CTEs.
func find[N plan.Node](root plan.Node) (found []N) {
	plan.Walk(root, func(n plan.Node) {
		if n, ok := n.(N); ok {
			found = append(found, n)
		}
	})
	return found
}
