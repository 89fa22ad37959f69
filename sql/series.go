package sql

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// series binds range, which stops before its end, and generate_series, which includes it.
func (b *binder) series(c *syntax.Call, s scope) source {
	if len(c.Args) < 1 || len(c.Args) > 3 {
		fail(c.Pos(), "%s takes (stop), (start, stop) or (start, stop, step)", c.Name)
	}
	args := b.exprs(c.Args, s)
	var node plan.Node
	if slices.ContainsFunc(args, isOfTime) {
		node = b.timeSeries(c, args, s)
	} else {
		for i, e := range args {
			args[i] = seriesArgument(e, bigint, c.Args[i], s)
		}
		if len(args) == 1 {
			args = []*plan.Expr{plan.IntLit(0), args[0]}
		}
		node = b.steps(c, append(args, plan.IntLit(1))[:3], s)
	}
	return source{node, named(c.Name, []*column{newColumn(c.Name, refs(node)[0])})}
}

func isOfTime(e *plan.Expr) bool {
	return slices.Contains([]plan.Kind{plan.Date, plan.Timestamp, plan.TimestampTZ, plan.Interval}, e.Type.Kind)
}

func seriesArgument(e *plan.Expr, want plan.Type, written syntax.Expr, s scope) *plan.Expr {
	if t, _ := functions.CommonType(e.Type, want); t != want && (e.Kind != plan.ExprLiteral || e.Type.Kind != plan.String) {
		fail(written.Pos(), "%s must be %s, not %s; add a cast", s.clause, want, e.Type)
	}
	return cast(e, want, written.Pos()).At(written.Pos())
}

// steps is the series of BIGINTs with that start, stop and step.
func (b *binder) steps(c *syntax.Call, args []*plan.Expr, s scope) plan.Node {
	if slices.ContainsFunc(args, varies) {
		return b.varyingSteps(c, args)
	}
	values := mapped(args, func(e *plan.Expr) plan.Value { return b.constant(e, s.clause, e.Pos) })
	start, stop, step := values[0].Int, values[1].Int, values[2].Int
	node := &plan.Series{Col: b.out.NewColumn(c.Name, bigint), Step: 1}
	if slices.ContainsFunc(values, func(v plan.Value) bool { return v.Null }) {
		return node
	}
	if step == (wide.Int{}) {
		fail(args[2].Pos, "the step of %s cannot be 0", c.Name)
	}
	span := stop.Sub(start)
	if step.Int64() < 0 {
		span = span.Neg()
	}
	if c.Name == "range" {
		span = span.Sub(wide.From(1))
	}
	if span.Hi >= 0 {
		steps, _ := span.QuoRem(step.Abs())
		count := steps.Add(wide.From(1))
		if !count.IsInt64() {
			fail(c.Pos(), "%s would give %s rows, which is more than a BIGINT counts; narrow it", c.Name, count)
		}
		node.Start, node.Step, node.Count = start.Int64(), step.Int64(), count.Int64()
	}
	return node
}

func (b *binder) varyingSteps(c *syntax.Call, args []*plan.Expr) plan.Node {
	pos, zero := c.Pos(), plan.IntLit(0)
	row := b.project(oneRow(), args, []string{"start", "stop", "step"})
	huge := mapped(refs(row), func(e *plan.Expr) *plan.Expr { return plan.Cast(e, plan.Of(plan.Int128)) })
	start, stop, step := huge[0], huge[1], huge[2]
	span := call(plan.OpAdd, pos, call(plan.OpSub, pos, stop, start), step)
	if c.Name == "range" {
		span = call(plan.OpSub, pos, span, call("sign", pos, step))
	}
	count := call(plan.OpQuo, pos, span, step)
	count = failingIf(call(plan.OpEq, pos, step, zero), "the step of "+c.Name+" cannot be 0", count, args[2].Pos)
	count = cast(nullUnless([]*plan.Expr{call(plan.OpGt, pos, count, zero)}, count), bigint, pos)
	repeat := &plan.Repeat{Input: row, Times: count, Copy: b.out.NewColumn("copy", bigint)}
	value := call(plan.OpAdd, pos, start, call(plan.OpMul, pos, plan.Ref(repeat.Copy), step))
	return b.project(repeat, []*plan.Expr{cast(value, bigint, pos)}, []string{c.Name})
}

// timeSeries counts in microseconds if every step has the same length. Otherwise each value follows from the one before,
// and the series is made as a list.
func (b *binder) timeSeries(c *syntax.Call, args []*plan.Expr, s scope) plan.Node {
	pos, t := c.Pos(), plan.Of(plan.Timestamp)
	if len(args) != 3 {
		fail(pos, "%s over time takes (start, stop, step), where step is an INTERVAL", c.Name)
	}
	if args[0].Type.Kind == plan.TimestampTZ || args[1].Type.Kind == plan.TimestampTZ {
		t = plan.Of(plan.TimestampTZ)
	}
	for i, want := range []plan.Type{t, t, plan.Of(plan.Interval)} {
		args[i] = seriesArgument(args[i], want, c.Args[i], s)
	}
	step := b.evenStep(args[2], t, s)
	if step == nil {
		return b.elements(call(c.Name, pos, args...))
	}
	micros := func(e *plan.Expr) *plan.Expr {
		return failingIf(call("isinf", pos, e), functions.InfiniteSeries, call("epoch_us", pos, e), pos)
	}
	numbers := b.steps(c, []*plan.Expr{micros(args[0]), micros(args[1]), step}, s)
	out, ok := numbers.(*plan.Project)
	if !ok {
		out = relational.Keep(numbers, numbers.Columns())
	}
	from := map[plan.Kind]string{plan.Timestamp: "make_timestamp", plan.TimestampTZ: "make_timestamptz"}[t.Kind]
	out.Cols[0], out.Values[0] = b.out.NewColumn(c.Name, t), call(from, pos, out.Values[0])
	return out
}

// evenStep is an interval's microseconds, if it is a constant that is always as long when it is added to a t; or else nil.
func (b *binder) evenStep(interval *plan.Expr, t plan.Type, s scope) *plan.Expr {
	if varies(interval) {
		return nil
	}
	v := b.constant(interval, s.clause, interval.Pos)
	if v.Null {
		return plan.NullOf(bigint)
	}
	months, days, micros := v.Interval()
	if (months < 0 || days < 0 || micros < 0) && (months > 0 || days > 0 || micros > 0) {
		fail(interval.Pos, "the step of a series cannot have both positive and negative parts")
	}
	total := wide.From(int64(days)).Mul(wide.From(86_400_000_000)).Add(wide.From(micros))
	if months != 0 || days != 0 && t.Kind == plan.TimestampTZ || !total.IsInt64() {
		return nil
	}
	return plan.IntLit(total.Int64()).At(interval.Pos)
}
