package substrait

import (
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// ownOwner is in the URN of gqe's extension, whose functions are those of its SQL.
var ownOwner = strings.Split(extension.URN, ":")[1]

// ownFunction is bound anew, as in SQL, so that a plan can make no call that the engine does not expect. The few that SQL
// cannot spell are checked here.
func ownFunction(name string) *function {
	switch name {
	case plan.OpFail:
		return &function{least: 1, most: 1, build: func(c *call) *plan.Expr { return failing(c.returns, c.fixed(0, varchar).Value.Str) }}
	case plan.OpRandom:
		return &function{least: 1, most: 1, build: func(c *call) *plan.Expr { return plan.Call(name, bigint, c.fixed(0, bigint)) }}
	case functions.Retype:
		return &function{least: 1, most: 1, build: retype}
	case functions.MapElements:
		return &function{least: 2, most: 3, lambda: true, build: transformed}
	}
	if window := functions.IsWindow(name); window || functions.IsAggregate(name) {
		return &function{most: many, aggregate: true, windowOnly: window, build: same(name)}
	}
	return &function{most: many, build: func(c *call) *plan.Expr {
		e, err := functions.Rebind(name, c.args, c.returns)
		c.check(err)
		return e
	}}
}

func retype(c *call) *plan.Expr {
	for _, t := range []plan.Type{c.args[0].Type, c.returns} {
		if !t.HeldAsInteger() || t.Kind == plan.Null || t == boolean {
			c.fail("%s cannot take or give %s", c.name, t)
		}
	}
	return plan.Call(functions.Retype, c.returns, c.args...)
}
