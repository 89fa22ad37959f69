package functions

import (
	"cmp"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

var (
	here = plan.Bound{Kind: plan.CurrentRow}
	// DefaultFrame is that of a window that names none: the rows up to the current one's last peer.
	DefaultFrame = plan.Frame{Unit: plan.FrameRange, End: here}

	upToRow   = plan.Frame{End: here}
	beforeRow = plan.Frame{End: here, Exclude: plan.ExcludeCurrentRow}
	afterRow  = plan.Frame{Start: here, Exclude: plan.ExcludeCurrentRow}
)

// IsWindow reports whether name, in either case, is a function that needs an OVER.
func IsWindow(name string) bool {
	f := declared[strings.ToLower(name)]
	return f != nil && f.topic == string(windows)
}

// WindowOrder is what a window with this frame must sort by. A RANGE of times must not go round past midnight.
func WindowOrder(order []plan.SortKey, f plan.Frame) []plan.SortKey {
	if f.Unit != plan.FrameRange || f.Start.Offset == nil && f.End.Offset == nil || len(order) != 1 || order[0].Expr.Type.Kind != plan.Time {
		return order
	}
	key := order[0]
	key.Expr = retype(key.Expr, timestamp)
	return []plan.SortKey{key}
}

// BindWindow is Bind for a window function or an aggregate over a window in its WindowOrder. It gives c.Col its type,
// and turns the offsets of c.Frame from what SQL writes into what plans hold.
func BindWindow(c plan.WindowCall, order []plan.SortKey) (_ plan.WindowCall, err error) {
	f := declared[strings.ToLower(c.Func)]
	switch {
	case f == nil:
		return c, unknownFunction(c.Func, c.Pos)
	case !f.combines():
		err = fault.New(fault.Query, "%s is neither a window function nor an aggregate, so it takes no OVER", c.Func)
	case IsWindow(c.Func) && (c.Distinct || c.Filter != nil):
		err = fault.New(fault.Query, "%s is not an aggregate, so it takes no DISTINCT or FILTER", c.Func)
	case c.IgnoreNulls && !IsWindow(c.Func):
		err = fault.New(fault.Query, "an aggregate takes no IGNORE NULLS; use FILTER")
	case f.checkWindow != nil:
		err = f.checkWindow(c, order)
	}
	if err != nil {
		return c, fault.Place(err, c.Pos)
	}
	if c.Func, c.Args, c.Col.Type, err = bindCombining(c.Func, c.Args, c.Pos); err != nil {
		return c, err
	}
	for _, bound := range []*plan.Bound{&c.Frame.Start, &c.Frame.End} {
		switch {
		case bound.Offset == nil:
		case c.Frame.Unit == plan.FrameRange:
			bound.Offset, err = rangeEnd(*bound, order)
		default:
			bound.Offset, err = frameSteps(bound.Offset)
		}
		if err != nil {
			return c, fault.Place(err, c.Pos)
		}
	}
	c.Frame = plainest(c.Frame, len(order) > 0)
	return c, nil
}

// plainest spells a frame so that equal ones look equal, and the whole partition is the zero Frame.
func plainest(f plan.Frame, ordered bool) plan.Frame {
	for _, bound := range []*plan.Bound{&f.Start, &f.End} {
		if !ordered && f.Unit != plan.FrameRows && bound.Kind == plan.CurrentRow {
			bound.Kind = plan.Unbounded
		}
	}
	switch {
	case f.Start.Kind == plan.Unbounded && f.End.Kind == plan.Unbounded:
		f.Unit = plan.FrameRows
	case f.Unit == plan.FrameGroups && f.Start.Offset == nil && f.End.Offset == nil:
		f.Unit = plan.FrameRange
	}
	return f
}

const badOffset = "a frame's offset must not be NULL or negative"

// failing is value, but fails the rows for which bad holds.
func failing(bad *plan.Expr, message string, value *plan.Expr) *plan.Expr {
	return when(bad, plan.Call(plan.OpFail, value.Type, plan.StringLit(message)), value)
}

func frameSteps(offset *plan.Expr) (*plan.Expr, error) {
	if offset.Type.IsInteger() || offset.Type.Kind == plan.Null {
		offset = coerce(offset, bigint)
	}
	steps, err := BindCast(offset, bigint, offset.Pos)
	if err != nil {
		return nil, err
	}
	if offset.Kind != plan.ExprLiteral || offset.Type != bigint {
		checked := failing(test(plan.OpOr, isNull(steps), versusZero(plan.OpLt, steps)), badOffset, steps)
		return place(checked, []*plan.Expr{steps}, offset.Pos), nil
	}
	if n, ok := intLiteral(offset); !ok || n < 0 {
		return nil, fault.At(fault.Query, offset.Pos, badOffset)
	}
	return offset, nil
}

// rangeEnd is the value of the one key at which a RANGE frame ends.
func rangeEnd(bound plan.Bound, order []plan.SortKey) (*plan.Expr, error) {
	offset := bound.Offset
	if len(order) != 1 {
		return nil, fault.At(fault.Query, offset.Pos, "a RANGE frame with an offset needs exactly one ORDER BY term")
	}
	if offset.Kind == plan.ExprLiteral && offset.Value.Null {
		return nil, fault.At(fault.Query, offset.Pos, badOffset)
	}
	key, op := order[0].Expr, plan.OpAdd
	if order[0].Desc == (bound.Kind == plan.Following) {
		op = plan.OpSub
	}
	if key.Is(intervalLength) {
		key = key.Args[0]
	}
	if key.Type.IsInteger() && key.Type.Kind != plan.Int64 && key.Type.Range().Within(plan.Of(plan.Int64).Range()) {
		key = plan.Cast(key, bigint) // so that a frame may reach past the ends of the key's type
	}
	end, err := Bind(op, []*plan.Expr{key, offset}, offset.Pos)
	if err != nil {
		return nil, err
	}
	if _, meets := CommonType(key.Type, end.Type); !meets {
		return nil, fault.At(fault.Query, offset.Pos, "a RANGE frame over %s cannot have an offset of type %s", key.Type, offset.Type)
	}
	pair, err := Unify([]*plan.Expr{end, key}, offset.Pos)
	if err != nil {
		return nil, err
	}
	end = OrderKey(pair[0])
	if !offset.Type.IsNumber() && offset.Type != interval {
		return end, nil
	}
	size := OrderKey(offset)
	if isLiteral(size) && size.Value.Int.Hi >= 0 && size.Value.Float >= 0 {
		return end, nil
	}
	bad := test(plan.OpOr, isNull(size), versusZero(plan.OpLt, size))
	return place(failing(bad, badOffset, end), []*plan.Expr{end, offset}, cmp.Or(offset.Pos, end.Pos)), nil
}
