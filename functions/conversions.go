package functions

import "github.com/gqe/gqe/plan"

// This file lets each topic's own files say, at start-up, how its types convert.

// A castRule gives the expansion of a cast between two different types, or nil if it does not know that cast.
type castRule func(from, to plan.Type) expansion

type kindPair struct{ from, to plan.Kind }

var (
	casts     = map[kindPair]expansion{}
	castRules []castRule
	implicit  = map[kindPair]bool{}
	shared    = map[kindPair]plan.Kind{}
)

// declareCast adds a cast. It comes before any rule, and before the casts of numbers and text.
func declareCast(from, to plan.Kind, expand expansion) { casts[kindPair{from, to}] = expand }

// declareCastRule adds a family of casts.
func declareCastRule(rule castRule) { castRules = append(castRules, rule) }

// declareImplicit says that a cast is made without being asked for. Its target is then the two kinds' common type,
// unless declareCommon names another.
func declareImplicit(from, to plan.Kind) { implicit[kindPair{from, to}] = true }

// declareCommon says which kind values of two others take when they share a column, or are compared.
func declareCommon(a, b, common plan.Kind) {
	shared[kindPair{a, b}], shared[kindPair{b, a}] = common, common
}

func declaredCast(from, to plan.Type) expansion {
	if expand := casts[kindPair{from.Kind, to.Kind}]; expand != nil {
		return expand
	}
	for _, rule := range castRules {
		if expand := rule(from, to); expand != nil {
			return expand
		}
	}
	return nil
}

// targetCosts are DuckDB's prices for an implicit cast to each kind.
var targetCosts = map[plan.Kind]int{
	plan.Int64: 101, plan.Int32: 102, plan.Int128: 103, plan.Float64: 104, plan.Decimal: 105, plan.Timestamp: 120,
	plan.TimestampTZ: 123, plan.String: 149, plan.List: 160, plan.Struct: 160, plan.Map: 160,
}

const otherTargetCost = 110
