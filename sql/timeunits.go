package sql

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// timestampPlaces has the places of a second that DuckDB's other timestamp types keep.
var timestampPlaces = map[string]int{"timestamp_s": 0, "timestamp_ms": 3, "timestamp_ns": 9}

// castToUnit binds a cast to a timestamp in another unit than microseconds, and is nil for any other cast. The value is
// rounded to that unit, but stays a TIMESTAMP.
func (b *binder) castToUnit(e *syntax.Cast, s scope, convert func(*plan.Expr, plan.Type, fault.Pos) (*plan.Expr, error)) *plan.Expr {
	name, pos := syntax.Fold(e.Type.Name), e.Pos()
	places, ok := timestampPlaces[name]
	if params := e.Type.Params; name == "timestamp" && len(params) == 1 && params[0] >= 0 && params[0] <= 9 {
		places, ok = (params[0]+2)/3*3, true
	} else if len(params) > 0 {
		return nil
	}
	if !ok {
		return nil
	}
	moment := must(convert(b.expr(e.Arg, s), plan.Of(plan.Timestamp), pos))
	if places >= 6 {
		return moment
	}
	rounded := call("make_timestamp", pos, call("round", pos, call("epoch_us", pos, moment), plan.IntLit(int64(places-6))))
	return call(plan.OpCase, pos, call("isinf", pos, moment), moment, rounded)
}
