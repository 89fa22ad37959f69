package functions

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"github.com/gqe/gqe/functions/clocktext"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for the kernels of ticks, and of ordered sets.

// someSpans are a zone's rules that change every ten days from 1970 on, or any bytes.
func someSpans(r *rand.Rand) string {
	var b []byte
	for i := range r.Uint64N(5) {
		saving := pick[uint32](r, 0, 0, 1800, 3600, 3600)
		b = binary.LittleEndian.AppendUint64(b, i*10*86400)
		b = binary.LittleEndian.AppendUint32(b, saving-pick[uint32](r, 0, 0, 0, 3600, 17762))
		b = append(binary.LittleEndian.AppendUint32(b, saving), pick(r, "CET\x00\x00\x00\x00\x00", "ABCDEFGH", "+03é\x00\x00\x00")...)
	}
	return pick(r, string(b), string(b), string(b), someText(r))
}

func nearChange(r *rand.Rand) int64 {
	return pick(r, r.Int64N(5)*10*86400+(r.Int64N(24)-16)*1800-r.Int64N(2), someInt(r))
}

func someClockFormat(r *rand.Rand) string {
	return pick(r, "%Y-%m-%d", "%d %B %y", "%Y%j", "%G-W%V-%u", "%Y %U %a", "%_Y %W %w", "%b %Y", "%s", "%A %e.%-m.%Y", "%q%C%g", "") +
		pick(r, "", "T%H:%M:%S%.f", " %k%M%S%3f", " %I:%M %p", "é%H:%M:%S%.6f", " %l:%M:%S.%f %P", "%%%H%M") +
		pick(r, "", "", "%z", " %:z %Z", "%#z", "%::z", "%:::z", "%", "%Q")
}

func init() {
	for _, k := range []*Kernel{spanAt, spanOffset, spanSaving, spanShowing, offsetLike} {
		draws[k] = func(r *rand.Rand, args []plan.Value) {
			if args[0].Str = someSpans(r); k != spanOffset && k != spanSaving {
				args[1] = plan.IntValue(nearChange(r))
			}
			if len(args) > 2 {
				args[2] = plan.IntValue(pick(r, r.Int64N(4), nearChange(r)))
			}
		}
	}
	someNanos := func(r *rand.Rand) int64 { return pick(r, 0, r.Int64N(1e3)*1e6, r.Int64N(1e6)*1e3, r.Int64N(1e9)) }
	draws[writeMoment] = func(r *rand.Rand, args []plan.Value) {
		args[1], args[2].Str, args[3].Str = plan.IntValue(someNanos(r)), someSpans(r), someClockFormat(r)
	}
	draws[readMoment] = func(r *rand.Rand, args []plan.Value) {
		format := someClockFormat(r)
		written, _ := clocktext.Append(nil, format, pick(r, r.Int64N(1<<32), someInt(r)), someNanos(r), zone.Spans(someSpans(r)))
		text, at := string(written), r.IntN(len(written)+1)
		damaged := text[:at] + pick(r, "", " ", "\u2003", "\u00a0", "\u2212", "Z", "6", "é") + text[min(at+r.IntN(2), len(text)):]
		args[0].Str, args[1].Str = pick(r, text, text, strings.ToUpper(text), damaged), pick(r, "", someClockFormat(r)+"%|")+format
		args[2], args[3] = plan.IntValue(r.Int64N(16)), plan.IntValue(pick[int64](r, 1, 1e3, 1e9))
	}
	draws[readPeriod] = func(r *rand.Rand, args []plan.Value) {
		args[0].Str = pick(r, "", "-", "+") + joined(r, 4, "1ns", "20us", "3ms", "4s", "5m", "6h", "7d", "8w", "9mo", "2q", "3y", "4i", "9", "s")
		args[1] = plan.IntValue(r.Int64N(4))
	}
	drawLists(firstOccurrences, nil)
	drawLists(swapRemove, func(r *rand.Rand, args []plan.Value) {
		args[1].Str = pick(r, "", firstElement(args[0].Str)) + args[1].Str
	})
}
