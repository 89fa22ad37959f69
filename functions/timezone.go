package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// This file converts between an instant, which a TIMESTAMP WITH TIME ZONE is, and its wall time: the TIMESTAMP that a
// zone's clocks show then.

const zones topic = "Time zones"

var timestampTZ = plan.Of(plan.TimestampTZ)

const secondsPerDay = calendar.Day / calendar.Second

var (
	findZone = try2("find_zone", "zone.cuh", "no such time zone", func(_ *Call, name, table string) (int64, error) {
		return check(zone.Table(table).Find(name))
	})
	offsetAtInstant = map3("offset_at_instant", "zone.cuh", func(table string, position, instant int64) int64 {
		return zone.Table(table).Offset(position, instant)
	}).calls("gqe::zone_offset<false>").between(-secondsPerDay, secondsPerDay)
	offsetAtWall = map3("offset_at_wall", "zone.cuh", func(table string, position, wall int64) int64 {
		return zone.Table(table).WallOffset(position, wall)
	}).calls("gqe::zone_offset<true>").between(-secondsPerDay, secondsPerDay)
	clockChange = kernel("clock_change", "zone.cuh", Int, []Class{Str, Int, Int, Int}, func(c *Call) error {
		for i, table := range c.Args[0].Strs {
			c.Out.Ints[i] = zone.Table(table).Change(c.Args[1].Ints[i], c.Args[2].Ints[i], c.Args[3].Ints[i])
		}
		return nil
	}).between(-secondsPerDay, secondsPerDay)

	formatInstant = try2("format_instant", "format_time.cuh", "", func(c *Call, instant, offset int64) (string, error) {
		var room [spell.Longest]byte
		return c.keep(spell.AppendInstant(room[:0], instant, offset))
	})
	parseInstant = try3("parse_instant", "parse_instant.cuh",
		unreadable("a TIMESTAMP WITH TIME ZONE that exists, written YYYY-MM-DD HH:MM:SS and perhaps an offset or a zone"),
		func(_ *Call, s, table string, home int64) (int64, error) {
			return check(spell.ParseInstant(s, zone.Table(table), home))
		})
)

// A timeZone is one that is known by name, or else one that each row names.
type timeZone struct {
	name  string
	byRow *plan.Expr
}

var utc = timeZone{name: zone.UTC}

func zoneNamed(name *plan.Expr) timeZone {
	if isLiteral(name) {
		if known, err := zone.Canonical(name.Value.Str); err == nil {
			return timeZone{name: known}
		}
	}
	return timeZone{byRow: name}
}

// checksZone is the binding of a call whose argument number i names a zone.
func checksZone(i int) func(*plan.Expr) (*plan.Expr, error) {
	return func(e *plan.Expr) (_ *plan.Expr, err error) {
		if isLiteral(e.Args[i]) {
			_, err = zone.Canonical(e.Args[i].Value.Str)
		}
		return e, err
	}
}

func (z timeZone) isUTC() bool { return z.name == zone.UTC }

func (z timeZone) table() zone.Table {
	if z.byRow != nil {
		return zone.All()
	}
	return zone.Of(z.name)
}

// in is a table, and z's position in it, as the arguments of a kernel.
func (z timeZone) in(t zone.Table) (table, position *plan.Expr) {
	table = bytesLit(rawBytes, string(t))
	if z.byRow != nil {
		return table, findZone.of(integer, z.byRow, table)
	}
	at, _ := t.Find(z.name)
	return table, num(at)
}

func (z timeZone) lookUp(k *Kernel, moment *plan.Expr) *plan.Expr {
	if z.isUTC() {
		return times(moment, num(0)) // not a constant, since it may be NULL
	}
	table, position := z.in(z.table())
	return k.of(bigint, table, position, moment)
}

// offset is the seconds that z is ahead of UTC.
func (z timeZone) offset(instant *plan.Expr) *plan.Expr { return z.lookUp(offsetAtInstant, instant) }

func (z timeZone) wall(instant *plan.Expr) *plan.Expr {
	if z.isUTC() {
		return retype(instant, timestamp)
	}
	return plan.Call(plan.OpAdd, timestamp, instant, times(z.offset(instant), num(calendar.Second)))
}

func (z timeZone) instant(wall *plan.Expr) *plan.Expr {
	if z.isUTC() {
		return retype(wall, timestampTZ)
	}
	return plan.Call(plan.OpSub, timestampTZ, wall, times(z.lookUp(offsetAtWall, wall), num(calendar.Second)))
}

// zonesFor is a table with z and with any zone that a text may end with.
func (z timeZone) zonesFor(text *plan.Expr) zone.Table {
	if text.Kind != plan.ExprLiteral {
		return zone.All()
	}
	return zone.Of(z.name, spell.ZoneOf(text.Value.Str))
}

func init() {
	const instant = plan.TimestampTZ
	for _, from := range momentKinds {
		declareImplicit(from, instant)
		declareZonedCast(from, instant, func(e *plan.Expr, z timeZone) *plan.Expr { return z.instant(plan.Cast(e.Args[0], timestamp)) })
	}
	for _, to := range []plan.Kind{plan.Date, plan.Timestamp, plan.Time} {
		declareZonedCast(instant, to, func(e *plan.Expr, z timeZone) *plan.Expr { return plan.Cast(z.wall(e.Args[0]), e.Type) })
	}
	declareZonedCast(instant, plan.String, func(e *plan.Expr, z timeZone) *plan.Expr {
		if z.isUTC() {
			return formatInstant.of(varchar, e.Args[0], num(0))
		}
		return formatInstant.of(varchar, e.Args[0], z.offset(e.Args[0]))
	})
	declareZonedCast(plan.String, instant, func(e *plan.Expr, z timeZone) *plan.Expr {
		table, home := z.in(z.zonesFor(e.Args[0]))
		return parseInstant.of(timestampTZ, e.Args[0], table, home)
	})

	extend("timezone",
		takes(plan.String, instant).gives(plan.Timestamp).binds(checksZone(0)).expands(func(e *plan.Expr) *plan.Expr {
			return zoneNamed(e.Args[0]).wall(e.Args[1])
		}),
		takes(plan.String, plan.Timestamp).gives(instant).binds(checksZone(0)).expands(func(e *plan.Expr) *plan.Expr {
			return zoneNamed(e.Args[0]).instant(e.Args[1])
		}))
}
