package functions

import (
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// This file converts ticks between an instant and its wall time.

// What ticks_instant does with a wall time that is shown twice.
const (
	twiceFails = iota
	twiceEarliest
	twiceLatest
	twiceNull
)

// What spanShowing gives in place of a span.
const (
	skippedByClocks = -1
	shownTwice      = -2
)

const farthestOffset = 4 * secondsPerDay

var (
	spanAt = map2("span_at", "zone_spans.cuh", func(spans string, second int64) int64 { return zone.Spans(spans).At(second) }).
		between(0, longestString)
	spanOffset = map2("span_offset", "zone_spans.cuh", func(spans string, span int64) int64 { return zone.Spans(spans).Offset(span) }).
			between(-farthestOffset, farthestOffset)
	spanSaving = map2("span_saving", "zone_spans.cuh", func(spans string, span int64) int64 { return zone.Spans(spans).Saving(span) }).
			between(-farthestOffset, farthestOffset)
	spanShowing = map3("span_showing", "zone_spans.cuh", func(spans string, wall, choice int64) int64 {
		switch first, last := zone.Spans(spans).Showing(wall); {
		case first == last || choice == twiceEarliest:
			return first
		case choice == twiceLatest:
			return last
		}
		return shownTwice
	}).between(shownTwice, longestString)
	offsetLike = try3("offset_like", "zone_spans.cuh", "could not localize a datetime that its time zone skips or shows twice",
		func(_ *Call, spans string, wall, instant int64) (int64, error) {
			offset, ok := zone.Spans(spans).OffsetLike(wall, instant)
			if !ok {
				return 0, errPacked
			}
			return offset, nil
		}).between(-farthestOffset, farthestOffset)
)

func (c tickClock) isUTC() bool { return isLiteral(c.spans) && c.spans.Value.Str == "" }

// ahead is a field of the rules at an instant, in ticks.
func (c tickClock) ahead(field *Kernel, t *plan.Expr) *plan.Expr {
	return times(field.of(bigint, c.spans, spanAt.of(bigint, c.spans, c.second(t))), num(c.perSecond))
}

func (c tickClock) wall(t *plan.Expr) *plan.Expr {
	if c.isUTC() {
		return t
	}
	return plus(t, c.ahead(spanOffset, t))
}

// instantLike is when the clocks show a wall time that was reached by moving an instant.
func (c tickClock) instantLike(wall, moved *plan.Expr) *plan.Expr {
	if c.isUTC() {
		return wall
	}
	return minus(wall, times(offsetLike.of(bigint, c.spans, c.second(wall), c.second(moved)), num(c.perSecond)))
}

func (c tickClock) instant(wall, twice, skipsAreNull *plan.Expr) *plan.Expr {
	span := spanShowing.of(bigint, c.spans, c.second(wall), twice)
	is := func(x *plan.Expr, v int64) *plan.Expr { return test(plan.OpEq, x, num(v)) }
	return plan.Call(plan.OpCase, bigint,
		versusZero(plan.OpGe, span), minus(wall, times(spanOffset.of(bigint, c.spans, span), num(c.perSecond))),
		plan.And(is(span, skippedByClocks), not(skipsAreNull)), failure(bigint, "a datetime is non-existent in its time zone, whose clocks skip it"),
		plan.And(is(span, shownTwice), not(is(twice, twiceNull))), failure(bigint, "a datetime is ambiguous in its time zone, whose clocks show it twice"),
		plan.NullOf(bigint))
}

func init() {
	ticks.declare("ticks_wall", "What a zone's clocks show at an instant.",
		onClock(func(t *plan.Expr, c tickClock, _ []*plan.Expr) *plan.Expr { return c.wall(t) }))
	ticks.declare("ticks_offset", "The ticks that a zone is ahead of UTC at an instant.",
		onClock(func(t *plan.Expr, c tickClock, _ []*plan.Expr) *plan.Expr { return c.ahead(spanOffset, t) }))
	ticks.declare("ticks_saving", "The part of `ticks_offset` that is daylight saving.",
		onClock(func(t *plan.Expr, c tickClock, _ []*plan.Expr) *plan.Expr { return c.ahead(spanSaving, t) }))
	ticks.declare("ticks_instant", "When a zone's clocks show a time. If they show it twice, 0 fails, 1 takes the earlier, 2 the later and 3 NULL. "+
		"If they skip it, false fails and true takes NULL.",
		onClock(func(t *plan.Expr, c tickClock, how []*plan.Expr) *plan.Expr { return c.instant(t, how[0], how[1]) }, plan.Int64, plan.Bool))
}
