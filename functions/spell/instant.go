package spell

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// InZone is Append with instants in the named zone, or in UTC if there is no such zone.
func InZone(name string) Leaf {
	if name == "" || name == zone.UTC {
		return Append
	}
	table := zone.Of(name)
	position, _ := table.Find(name)
	return func(dst []byte, t plan.Type, v plan.Value) []byte {
		if t.Kind != plan.TimestampTZ {
			return Append(dst, t, v)
		}
		return AppendInstant(dst, v.Int.Int64(), table.Offset(position, v.Int.Int64()))
	}
}

// AppendInstant writes an instant as clocks show it that are so many seconds ahead of UTC, and then the whole minutes
// of that offset.
func AppendInstant(dst []byte, instant, offset int64) []byte {
	if name := plan.Of(plan.TimestampTZ).InfiniteName(instant); name != "" {
		return append(dst, name...)
	}
	micros := calendar.FloorMod(instant, calendar.Day) + offset*calendar.Second
	dst = appendDate(dst, calendar.FloorDiv(instant, calendar.Day)+calendar.FloorDiv(micros, calendar.Day))
	dst = appendClock(append(dst, ' '), uint64(calendar.FloorMod(micros, calendar.Day)))
	return AppendOffset(dst, offset/60*60)
}

// AppendOffset writes seconds as a sign and hours, with minutes and seconds only if they are needed.
func AppendOffset(dst []byte, seconds int64) []byte {
	sign, size := byte('+'), uint64(seconds)
	if seconds < 0 {
		sign, size = '-', -size
	}
	dst = AppendPadded(append(dst, sign), size/3600, 2)
	if size%3600 != 0 {
		dst = AppendPadded(append(dst, ':'), size/60%60, 2)
	}
	if size%60 != 0 {
		dst = AppendPadded(append(dst, ':'), size%60, 2)
	}
	return dst
}
