package functions

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the statistics that need all of a list's values at once. A moving frame is such a list.

const listStatistic = "list_statistic"

// What the elements of madOfList are.
const (
	ofFloats = iota
	ofIntegers
	ofDecimals // each median is cut short to a whole number of the last digit
)

// exactDigits is the widest decimals whose sums and differences are exact as DOUBLEs.
const exactDigits = 15

type tallied struct {
	element string
	count   int64
}

type tallyRoom struct {
	counts  []tallied
	index   map[string]int
	numbers []float64
}

var tallyRooms = sync.Pool{New: func() any { return &tallyRoom{index: map[string]int{}} }}

// fewValues is how many are quicker to look through than to hash.
const fewValues = 12

// tally counts each element but NULL. The counts are in the order of first coming, and last only as long as use runs.
func tally(list string, use func(counts []tallied)) {
	r := tallyRooms.Get().(*tallyRoom)
	counts := r.counts[:0]
	for element := range packed.Elements(list) {
		if packed.IsNull(element) {
			continue
		}
		at := slices.IndexFunc(counts[:min(len(counts), fewValues)], func(t tallied) bool { return t.element == element })
		if at < 0 && len(counts) > fewValues {
			at = r.index[element] - 1
		}
		if at < 0 {
			if at, counts = len(counts), append(counts, tallied{element: element}); at >= fewValues {
				r.index[element] = at + 1
			}
		}
		counts[at].count++
	}
	use(counts)
	clear(r.index)
	clear(counts)
	r.counts = counts
	tallyRooms.Put(r)
}

func byElement(a, b tallied) int { return strings.Compare(a.element, b.element) }

// middleOf is the median of some numbers, among which NaN is the greatest.
func middleOf(numbers []float64, whole bool) float64 {
	slices.Sort(numbers)
	n, nans := len(numbers), 0
	for nans < n && math.IsNaN(numbers[nans]) {
		nans++
	}
	middle := numbers[((n-1)/2+nans)%n]
	if n%2 == 0 {
		middle = math.FMA(middle, 0.5, numbers[(n/2+nans)%n]*0.5)
	}
	if whole {
		return math.Trunc(middle)
	}
	return middle
}

var (
	// commonestElement is the first of several, and empty if there is none.
	commonestElement = try1("commonest_element", "list_tally.cuh", "", func(_ *Call, list string) (string, error) {
		var best tallied
		tally(list, func(counts []tallied) {
			for _, t := range counts {
				if t.count > best.count {
					best = t
				}
			}
		})
		return best.element, nil
	})
	// countEach gives a map from each element to its count.
	countEach = try1("count_each", "list_tally.cuh", "", func(c *Call, list string) (string, error) {
		return c.write(func(b []byte) []byte {
			tally(list, func(counts []tallied) {
				slices.SortFunc(counts, byElement)
				for _, t := range counts {
					b = append(packed.AppendInt(append(append(b, packed.Open), t.element...), t.count), packed.Close)
				}
			})
			return b
		})
	})
	// entropyOfCounts takes what countEach gives.
	entropyOfCounts = map1("entropy_of_counts", "list_tally.cuh", func(entries string) (bits float64) {
		countIn := func(entry string) float64 { return float64(packed.Int(packed.Skip(packed.Inside(entry), 1))) }
		total := 0.0
		for entry := range packed.Elements(entries) {
			total += countIn(entry)
		}
		for entry := range packed.Elements(entries) {
			share := countIn(entry) / total
			bits -= share * math.Log2(share)
		}
		return bits
	})
	// madOfList takes no NULLs. It gives a DOUBLE element, which is empty if the list is.
	madOfList = try2("mad_of_list", "list_tally.cuh", "", func(c *Call, list string, kind int64) (string, error) {
		r := tallyRooms.Get().(*tallyRoom)
		defer tallyRooms.Put(r)
		r.numbers = r.numbers[:0]
		for element := range packed.Elements(list) {
			if kind == ofFloats {
				r.numbers = append(r.numbers, packed.Float(element))
			} else {
				r.numbers = append(r.numbers, float64(packed.Int(element)))
			}
		}
		if len(r.numbers) == 0 {
			return "", nil
		}
		middle := middleOf(r.numbers, kind == ofDecimals)
		for i, x := range r.numbers {
			r.numbers[i] = math.Abs(x - middle)
		}
		return c.write(func(b []byte) []byte { return packed.AppendFloat(b, middleOf(r.numbers, kind == ofDecimals)) })
	})
)

// listStatistics compute each aggregate, of type t, of a list.
var listStatistics = map[string]func(list *plan.Expr, t plan.Type) *plan.Expr{
	"mode": func(list *plan.Expr, t plan.Type) *plan.Expr { return unpack(commonestElement.of(rawBytes, list), t) },
	"histogram": func(list *plan.Expr, t plan.Type) *plan.Expr {
		counts := countEach.of(t, list)
		return ifAnyIn(counts, counts)
	},
	"entropy": func(list *plan.Expr, _ plan.Type) *plan.Expr {
		return entropyOfCounts.of(double, countEach.of(rawBytes, list))
	},
	"mad": func(list *plan.Expr, t plan.Type) *plan.Expr {
		mad := func(kind int64) *plan.Expr { return unpack(madOfList.of(rawBytes, present(list), num(kind)), double) }
		switch {
		case t.Kind == plan.Decimal:
			return plan.Cast(retype(plan.Cast(mad(ofDecimals), bigint), plan.DecimalOf(exactDigits+1, int(t.Scale))), t)
		case list.Type.Element().IsInteger():
			return mad(ofIntegers)
		}
		return mad(ofFloats)
	},
}

func init() {
	lists.declare(listStatistic, "What `list_mode` and its kin, and those aggregates over a moving frame, become in a plan. DuckDB has no such function.",
		takes(plan.List, plan.String).binds(func(e *plan.Expr) (*plan.Expr, error) {
			if direct := StatisticOf(e.Args[1].Value.Str, e.Args[0]); direct != nil {
				return direct, nil
			}
			return nil, fault.New(fault.Query, "only plans call %s; write list_aggregate(list, name)", e.Name)
		}).expands(func(e *plan.Expr) *plan.Expr { return listStatistics[e.Args[1].Value.Str](e.Args[0], e.Type) }))
}

// StatisticOf is an aggregate of a list's elements, or nil if no kernel computes that one for their type.
func StatisticOf(aggregate string, list *plan.Expr) *plan.Expr {
	element := list.Type.Element()
	if listStatistics[aggregate] == nil || element.Kind == plan.Interval || element.Kind == plan.Null {
		return nil
	}
	plain := element == double || element.IsInteger() && element.Range().Within(bigint.Range()) ||
		element.Kind == plan.Decimal && element.Precision <= exactDigits
	_, _, t, err := BindAggregate(aggregate, []*plan.Expr{plan.Ref(plan.Column{Type: element})}, 0)
	if err != nil || aggregate == "mad" && !plain {
		return nil
	}
	return plan.Call(listStatistic, t, list, plan.StringLit(aggregate))
}
