package functions

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for kernels: small, large and at the edges.

func someInt(r *rand.Rand) int64 {
	switch r.IntN(8) {
	case 0:
		return pick[int64](r, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, 1<<53+1)
	case 1, 2, 3:
		return int64(r.Uint64()) >> r.IntN(64)
	}
	return r.Int64N(30) - 8
}

func someInt32(r *rand.Rand) int64 { return min(max(someInt(r), math.MinInt32), math.MaxInt32) }

func someWide(r *rand.Rand) wide.Int {
	switch r.IntN(8) {
	case 0:
		return pick(r, wide.Range128.Lo, wide.Range128.Hi, wide.Pow10(r.IntN(39)))
	case 1, 2, 3:
		return wide.Int{Lo: r.Uint64(), Hi: someInt(r)}
	}
	return wide.From(someInt(r))
}

func someFloat(r *rand.Rand) float64 {
	switch r.IntN(8) {
	case 0:
		return pick(r, 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64, 5e-324, 1e-4, 1e16, 1e23, 0x1p63, 710, -710, 709.7)
	case 1:
		return math.Float64frombits(r.Uint64())
	case 2:
		return math.Ldexp(1, r.IntN(2098)-1074)
	case 3:
		return float64(someInt(r)) / pick(r, 1.0, 2, 10, 1000)
	case 4:
		return r.Float64()
	}
	return r.NormFloat64() * math.Pow10(r.IntN(30)-10)
}

func someText(r *rand.Rand) string {
	switch r.IntN(4) {
	case 0:
		return joined(r, 3, "a", "b", "%", "_", "\\", " ", "é")
	case 1:
		return joined(r, 40, "a", "b", "ab", "a", "`", " ")
	case 2:
		return joined(r, 4, string(r.Int32N(0x2000)), string(r.Int32N(0x20000)), "a")
	}
	return joined(r, 12, "a", "B", "%", "_", " ", "\x00", "é", "ß", "İ", "ǅ", "Ⱥ", "語", "\u00a0", "\u0301", "\u200d", "👩", "🇳", "🇴")
}

// someSpelling is a value of type t as text, often damaged.
func someSpelling(r *rand.Rand, t plan.Type, insertions ...string) string {
	v := plan.Value{Int: t.Range().Clamp(someWide(r)), Float: someFloat(r)}
	s := string(spell.Append(nil, t, v))
	if isMoment(t) && r.IntN(16) == 0 {
		s = pick(r, "infinity", "-Infinity", "INF", "-inf")
	}
	for r.IntN(2) == 0 {
		at := pick(r, 0, len(s), r.IntN(len(s)+1))
		s = s[:at] + pick(r, insertions...) + s[pick(r, at, at, min(at+1, len(s)), len(s)):]
	}
	return s
}

func someNumeral(r *rand.Rand) string {
	if r.IntN(8) == 0 { // the exact middle of two doubles, or a shade above
		low := math.Abs(math.Float64frombits(r.Uint64() &^ (1 << (52 + r.IntN(11)))))
		middle := new(big.Float).SetPrec(60).SetFloat64(low)
		middle.Add(middle, big.NewFloat(math.Nextafter(low, math.MaxFloat64))).SetMantExp(middle, -1)
		return strings.Replace(middle.Text('e', 800), "e", pick(r, "e", "1e"), 1)
	}
	return someSpelling(r, pick(r, double, hugeint, bigint, plan.DecimalOf(38, 5), plan.DecimalOf(4, 2)),
		"", " ", "\t", "+", "-", ".", "e", "E-", "e3", "e-40", "_", "0", "5", "9", "0x", "0b", "1", "f", "inity", "\x00")
}

// draws lets a topic's own file replace some of the arguments drawn for its kernels.
var draws = map[*Kernel]func(r *rand.Rand, args []plan.Value){}

// argumentsFor draws one row. Kernels that trust the expansions to pass only certain values get only those.
func argumentsFor(r *rand.Rand, k *Kernel) []plan.Value {
	args := make([]plan.Value, len(k.Args))
	for i, class := range k.Args {
		switch class {
		case Bool:
			args[i] = plan.IntValue(r.Int64N(2))
		case Int:
			args[i] = plan.IntValue(someInt(r))
		case Wide:
			args[i].Int = someWide(r)
		case Float:
			args[i].Float = someFloat(r)
		case Str:
			args[i].Str = someText(r)
		}
	}
	if draw := draws[k]; draw != nil {
		draw(r, args)
	}
	set := func(i int, v int64) { args[i] = plan.IntValue(v) }
	switch last := len(args) - 1; k {
	case yearOfDate, monthOfDate, dayOfMonth, monthStart, formatDate, character, placeValue:
		set(0, someInt32(r))
	case addMonths, makeInterval:
		set(0, someInt32(r))
		set(1, someInt32(r))
	case formatPadded:
		set(1, 1+r.Int64N(6))
	case firstCodePoint:
		set(1, -r.Int64N(2))
	case roundPlaces:
		set(1, someInt32(r))
	case floorDivide, floorModulo, dropBytes:
		set(1, max(someInt(r), 1))
	case shiftRight, bitCount:
		set(last, 8<<r.IntN(5))
	case intOverUnit, wideOverUnit:
		scale := 1 + r.IntN(18)
		args[1].Int, args[2].Float = wide.Pow10(scale), math.Pow10(scale)
	case doubleToInt, doubleToWide:
		args[0].Float = math.Round(args[0].Float)
	case repeatString, padding:
		set(1, pick(r, r.Int64N(20)-2, r.Int64N(20), 1<<40))
	case like:
		args[1].Str = joined(r, 5, "a", "b", "%", "%", "_", "\\", "é")
		set(2, pick[int64](r, noEscape, '\\', '%'))
	case findEnd:
		if s := args[0].Str; r.IntN(2) == 0 {
			s = s[r.IntN(len(s)+1):]
			args[1].Str = s[:r.IntN(len(s)+1)]
		}
		set(2, pick(r, 0, r.Int64N(20)-1))
	case formatInt, formatWide:
		precision := r.Int64N(39)
		set(1, precision)
		set(2, r.Int64N(precision+1))
	case formatFloat:
		if set(1, 64); r.IntN(2) == 0 {
			args[0].Float = float64(pick(r, float32(args[0].Float), math.Float32frombits(r.Uint32())))
			set(1, 32)
		}
	case parseBool:
		args[0].Str = someSpelling(r, boolean, "", "T", "yes", "N", "0", " ")
	case parseInteger:
		args[0].Str = pick(r, someNumeral(r), someNumeral(r), pick(r, "0x", "0B")+strconv.FormatInt(someInt(r), pick(r, 2, 16)))
	case parseDecimal:
		args[0].Str = someNumeral(r)
		set(1, pick(r, 0, 2, r.Int64N(39)))
	case parseFloat:
		args[0].Str = someNumeral(r)
		set(1, 32<<r.IntN(2))
	case parseDate, parseTimestamp:
		args[0].Str = someSpelling(r, pick(r, date, timestamp), "", " ", "T", "Z", " UTC", "+02:30", "-", "/", ":", "2", "9", ".5", "epoch")
	case parseInterval:
		args[0].Str = someSpelling(r, interval, "", " ", "@", " ago", "-", ".25", "7", ":", " 1.5 Weeks ", "2.7 quarters ", "0.3y ", "1.5ms ")
	}
	return args
}
