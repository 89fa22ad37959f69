package functions

import (
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for the kernels of times and zones, and for rounding.

var (
	sampleZones = []string{"UTC", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca", "utc+2", "Zulu", "ACT"}
	sampleTable = sync.OnceValue(func() zone.Table { return zone.Of(sampleZones...) })
)

func someZone(r *rand.Rand) (table, position plan.Value) {
	at, _ := sampleTable().Find(pick(r, sampleZones...))
	return plan.Value{Str: string(sampleTable())}, plan.IntValue(at)
}

func someZoneName(r *rand.Rand) string {
	name := pick(r, sampleZones...)
	return pick(r, name, name, strings.ToUpper(name), name+"\x00", name+"é", name[1:], strings.Repeat(name, 9), "")
}

// someFormatted is a format of strptime, and a text that is likely to fit it.
func someFormatted(r *rand.Rand) (format, text string) {
	at := time.Unix(r.Int64N(1<<32), r.Int64N(1e9)).In(time.FixedZone("Zulu", 1800*(r.IntN(20)-10)))
	for range 1 + r.IntN(5) {
		letter, layout, _ := strings.Cut(pick(r, "Y 2006", "y 06", "G 2006", "m 1", "d 02", "j 002", "U 04", "W 02", "w 1", "u 1", "V 02",
			"H 15", "I 3", "p PM", "M 04", "S 05", "f 002", "n 2006", "a Mon", "A Monday", "b Jan", "B January", "z -07:00", "Z MST"), " ")
		between := pick(r, " ", "-", "é", "")
		format, text = format+"%"+letter+between, text+at.Format(layout)+between
	}
	return format, pick(r, text, text, text, " "+strings.ToUpper(text), text[:r.IntN(len(text))], text+"1", pick(r, "epoch", "Infinity", "-infinity"))
}

func init() {
	offset := func(r *rand.Rand) plan.Value {
		return plan.IntValue(pick[int64](r, 3600, 900, 61) * (r.Int64N(41) - 20))
	}
	draws[roundPlaces] = func(r *rand.Rand, args []plan.Value) { args[2] = plan.IntValue(r.Int64N(3)) }
	draws[formatOffset] = func(r *rand.Rand, args []plan.Value) { args[0] = offset(r) }
	draws[formatInstant] = func(r *rand.Rand, args []plan.Value) { args[1] = offset(r) }
	draws[formatTime] = func(r *rand.Rand, args []plan.Value) { args[0].Int = timeOfDay.Range().Clamp(args[0].Int.Abs()) }
	draws[parseTime] = func(r *rand.Rand, args []plan.Value) {
		args[0].Str = someSpelling(r, pick(r, timeOfDay, timestamp), "", " ", "+02", ":", "2", "9", ".5", "x")
	}
	draws[findZone] = func(r *rand.Rand, args []plan.Value) {
		args[0].Str = someZoneName(r)
		args[1], _ = someZone(r)
	}
	draws[offsetAtInstant] = func(r *rand.Rand, args []plan.Value) {
		args[0], args[1] = someZone(r)
		// Clocks change on Sundays in these months.
		sunday := calendar.MonthStart((1880+r.Int64N(300))*12+pick[int64](r, 2, 3, 9, 10))/7*7 + 3 + 7*r.Int64N(2)
		args[2] = pick(r, args[2], plan.IntValue(sunday*calendar.Day+(r.Int64N(36)-18)*30*calendar.Minute-r.Int64N(2)))
	}
	draws[offsetAtWall] = draws[offsetAtInstant]
	draws[clockChange] = func(r *rand.Rand, args []plan.Value) {
		draws[offsetAtInstant](r, args)
		args[2], args[3] = plan.IntValue(args[2].Int.Int64()+(r.Int64N(9)-4)*calendar.Day), args[2]
	}
	draws[parseInstant] = func(r *rand.Rand, args []plan.Value) {
		args[0].Str = someSpelling(r, timestamp, "", " ", "T", "2", "epoch") + pick(r, "", "z", "+02", "-0330", "+01:02:03", "+1", " "+someZoneName(r))
		args[1], args[2] = someZone(r)
	}
	draws[parseByPattern] = func(r *rand.Rand, args []plan.Value) {
		other, _ := someFormatted(r)
		format, text := someFormatted(r)
		pattern, _ := spell.Compile(other, format)
		args[0].Str, args[1].Str = text, string(pattern)
		args[2], args[3] = someZone(r)
	}
	draws[tryParseByPattern] = draws[parseByPattern]
}
