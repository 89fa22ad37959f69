package functions

import (
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// Rebind is Bind for a call that another plan held, with that type. Only the type tells what a cast in a time zone is to.
func Rebind(name string, args []*plan.Expr, t plan.Type) (*plan.Expr, error) {
	if name != inTimeZone || len(args) != 3 || !t.IsNested() || args[1].Value.Str != t.String() || !isLiteral(args[0]) {
		return Bind(name, args, 0)
	}
	place, err := zone.Canonical(args[0].Value.Str)
	if err != nil {
		return nil, err
	}
	cast, err := BindCast(args[2], t, 0)
	if err != nil {
		return nil, err
	}
	return withZone(cast, place), nil
}
