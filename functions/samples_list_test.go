package functions

import (
	"math"
	"math/rand/v2"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for the kernels of nested values.

func someElement(r *rand.Rand, kind int) string {
	switch kind {
	case 0:
		return pick(r, packed.True, packed.True, packed.False, packed.Null, packed.Failed)
	case 1:
		return string(packed.AppendWide(nil, someWide(r)))
	case 2:
		return string(packed.AppendFloat(nil, someFloat(r)))
	case 3:
		return string(packed.AppendText(nil, joined(r, 3, "a", "é", "\x00", "\x01", "7")))
	}
	return string(packed.AppendNested(nil, someElement(r, r.IntN(4))+pick(r, "", someElement(r, r.IntN(5)))))
}

func someListOf(r *rand.Rand, kind, length int) (list string) {
	for range length {
		list += someElement(r, kind)
	}
	return list
}

// someList is sometimes cut short, or no list at all, since a kernel must stay inside whatever bytes it is given.
func someList(r *rand.Rand) string {
	kind := r.IntN(5)
	list := someListOf(r, kind, r.IntN(5)) + pick(r, "", "", packed.Null) + someListOf(r, kind, r.IntN(3))
	return pick(r, list, list, list, list, list, list[:r.IntN(len(list)+1)], joined(r, 8, "\x00", "\x01", "\x02", "\x45", "\x60", "a"))
}

func drawLists(k *Kernel, then func(r *rand.Rand, args []plan.Value)) {
	draws[k] = func(r *rand.Rand, args []plan.Value) {
		for i, class := range k.Args {
			if class == Str {
				args[i].Str = someList(r)
			}
		}
		if then != nil {
			then(r, args)
		}
	}
}

func firstElement(list string) string {
	element, _ := packed.Next(list)
	return element
}

func init() {
	for _, k := range []*Kernel{
		countElements, nthElement, listOffsets, flattenList, sliceList, reverseList, strideList, maskList, sortList, sharedElements,
		dropNulls, extremeElement, sumWides, sumFloats, joinTexts, commonestElement, countEach,
	} {
		drawLists(k, nil)
	}
	for _, k := range []*Kernel{elementIsNull, unpackInt, unpackWide, unpackFloat, unpackNested, unpackText, presentElement} {
		drawLists(k, func(_ *rand.Rand, args []plan.Value) { args[0].Str = firstElement(args[0].Str) })
	}
	for _, k := range []*Kernel{chooseElements, markNulls, forgetFailures} {
		drawLists(k, func(r *rand.Rand, args []plan.Value) { args[0].Str = someListOf(r, pick(r, 0, 0, 1, 4), r.IntN(6)) })
	}
	drawLists(findElement, func(r *rand.Rand, args []plan.Value) {
		args[1].Str = firstElement(packed.Skip(args[0].Str, r.Int64N(5)))
	})
	drawLists(findValue, func(_ *rand.Rand, args []plan.Value) {
		args[1].Str = firstElement(packed.Inside(firstElement(args[0].Str)))
	})
	drawLists(listElement, func(r *rand.Rand, args []plan.Value) {
		args[1].Str = pick(r, args[1].Str, must(onCPU(listOffsets, args[:1])).Str)
	})
	draws[multiplyLists] = func(r *rand.Rand, args []plan.Value) {
		n := r.IntN(4)
		args[0].Str, args[1].Str, args[2] = someListOf(r, 2, n), someListOf(r, 2, n)+pick(r, "", "", packed.Null), plan.IntValue(r.Int64N(2))
	}
	draws[entropyOfCounts] = func(r *rand.Rand, args []plan.Value) {
		args[0].Str = must(onCPU(countEach, []plan.Value{{Str: someListOf(r, r.IntN(4), r.IntN(20))}})).Str
	}
	draws[madOfList] = func(r *rand.Rand, args []plan.Value) {
		kind := r.Int64N(3)
		args[0].Str, args[1] = someListOf(r, 2-int(min(kind, 1)), r.IntN(8)), plan.IntValue(kind)
	}
	draws[makeSeries] = func(r *rand.Rand, args []plan.Value) {
		months, step := pick(r, 0, 0, 0, 1, -13, someInt32(r)), args[3].Int.Int64()
		span := wide.From(step).Mul(wide.From(pick(r, r.Int64N(20)-2, r.Int64N(20), 1<<40)))
		if months != 0 {
			span = wide.From(r.Int64N(1 << 47)).Mul(wide.From(months))
		}
		args[1].Int = wide.Between(math.MinInt64, math.MaxInt64).Clamp(args[0].Int.Add(span))
		if steps, _ := args[1].Int.Sub(args[0].Int).QuoRem(wide.From(step | 1)); months == 0 && wide.Between(100, 2*longestSeries).Has(steps) {
			step = 0
		}
		args[2], args[3] = plan.IntValue(months), plan.IntValue(step)
	}
	draws[combineWides] = func(r *rand.Rand, args []plan.Value) { args[2] = plan.IntValue(pick[int64](r, 0, 1, 2, 4, 5)) }
	parts := func(r *rand.Rand) string {
		return joined(r, 8, "a", "é", ",", ",", " ", "'", `"`, `\`, "[", "]", "{", ")", "'x,'", ":", "=", "NULL", "\x01")
	}
	draws[quotePart] = func(r *rand.Rand, args []plan.Value) { args[0].Str = pick(r, parts(r), "nUll", "a b", "a\t") }
	draws[splitNested] = func(r *rand.Rand, args []plan.Value) {
		marks := pick(r, "[]", "()", "{}:", "{}=")
		args[0].Str, args[1].Str = marks[:1]+pick(r, parts(r), string(spell.AppendQuoted(nil, parts(r)))+":"+parts(r))+marks[1:2], marks
	}
}
