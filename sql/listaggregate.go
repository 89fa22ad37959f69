package sql

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// listAggregates are the calls that take a list and the name of an aggregate.
var listAggregates = strings.Fields("list_aggregate list_aggr array_aggregate array_aggr aggregate")

// ownAggregates are those that have a scalar function, list_NAME, of their own.
var ownAggregates = strings.Fields("any_value avg bool_and bool_or count first last max min string_agg sum")

// otherAggregates also have such a name, which stands for a subquery unless functions.StatisticOf has them.
var otherAggregates = strings.Fields(`approx_count_distinct bit_and bit_or bit_xor entropy histogram kurtosis kurtosis_pop mad
	median mode product sem skewness stddev_pop stddev_samp var_pop var_samp`)

// listAggregate binds an aggregate of a list's elements. It is nil for any other call.
func (b *binder) listAggregate(e *syntax.Call, s scope) *plan.Expr {
	pos := e.Pos()
	name, isShort := strings.CutPrefix(e.Name, "list_")
	if !slices.Contains(listAggregates, e.Name) && (!isShort || !slices.Contains(otherAggregates, name) && name != "avg") {
		return nil
	}
	args := b.exprs(e.Args, s)
	if slices.Contains(listAggregates, e.Name) {
		if len(args) < 2 || b.folded(args[1]).Kind != plan.ExprLiteral || args[1].Type.Kind != plan.String {
			fail(pos, "%s takes a list, and the name of an aggregate as a constant", e.Name)
		}
		name, args = syntax.Fold(b.folded(args[1]).Value.Str), slices.Delete(args, 1, 2)
	}
	switch {
	case len(args) == 0 || args[0].Type.Kind != plan.List && args[0].Type.Kind != plan.Null:
		fail(pos, "%s takes a list", e.Name)
	case args[0].Type.Kind == plan.Null && e.Name != "list_avg":
		return args[0]
	case !functions.IsAggregate(name):
		fail(pos, "%q is not an aggregate; docs/functions.md lists those there are", name)
	case slices.Contains(ownAggregates, name) && (name != "avg" || !holdsTimes(args[0].Type)):
		return call("list_"+name, pos, args...)
	case len(args) == 1 && functions.StatisticOf(name, args[0]) != nil:
		return functions.StatisticOf(name, args[0]).At(pos)
	case slices.ContainsFunc(args, functions.InLambda):
		refuse(pos, "%s of a lambda's parameter is not supported for %s; unnest the lists, and group their elements", name, args[0].Type)
	}
	if s.clause.seesGroups() {
		args = mapped(args, func(arg *plan.Expr) *plan.Expr { return s.groups.lift(arg, pos) })
	}
	list, elements := args[0], b.elements(harmless(args[0]))
	columns := refs(elements)
	args[0] = columns[len(columns)-1]
	value := b.aggregateOf(elements, name, args, e)
	return unlessNull(list, value)
}

// unlessNull is value, which a subquery computed from the harmless list, or NULL if the list is. Elements that nothing
// depends on are not computed, and so would not fail: hence the comparison, which fails with them.
func unlessNull(list, value *plan.Expr) *plan.Expr {
	pos := value.Pos
	differs := negatedIf(true, call(plan.OpSame, pos, list, harmless(list)))
	failed := plan.Call(plan.OpFail, value.Type, plan.StringLit("the list could not be computed")).At(pos)
	return call(plan.OpCase, pos, differs, failed, call(plan.OpIsNull, pos, list), plan.NullOf(value.Type), value)
}

// harmless is e for use in a subquery, which is computed even for the rows that a CASE or TRY around it guards. The caller
// also computes e outside, where a row that reaches it fails.
func harmless(e *plan.Expr) *plan.Expr {
	if e.Kind == plan.ExprLiteral || e.Kind == plan.ExprColumn {
		return e
	}
	return plan.Call(plan.OpTry, e.Type, e).At(e.Pos)
}

func holdsTimes(t plan.Type) bool {
	return t.Kind == plan.List && slices.Contains([]plan.Kind{plan.Date, plan.Time, plan.Timestamp, plan.TimestampTZ, plan.Interval}, t.Element().Kind)
}

// aggregateOf is a subquery with one aggregate of some rows.
func (b *binder) aggregateOf(rows plan.Node, name string, args []*plan.Expr, at syntax.Node) *plan.Expr {
	name, args, t, err := functions.BindAggregate(name, args, at.Pos())
	check(err)
	root := &plan.Aggregate{Input: rows, Aggs: []plan.Agg{{Col: b.out.NewColumn(name, t), Func: name, Args: args, Pos: at.Pos()}}}
	return &plan.Expr{Kind: plan.ExprSubquery, Type: t, Pos: at.Pos(), Subquery: &plan.Subquery{Kind: plan.SubqueryScalar, Root: root}}
}

// arrayOf binds ARRAY(query).
func (b *binder) arrayOf(e *syntax.ArrayOf, s scope) *plan.Expr {
	defer b.outsideLambdas()()
	r := b.query(e.Query, s)
	checkWidth(e.Query, r, 1)
	list := b.aggregateOf(r.node, "list", refs(r.node), e)
	return plan.Call(plan.OpCoalesce, list.Type, list, plan.Lit(list.Type, plan.Value{})).At(e.Pos())
}
