package workload

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/gqe/gqe/catalog/tpch"
)

// values fills the names in one query's braces.
type values map[string]any

// parameters follows clauses 2.4.1.3 to 2.4.22.4 of the TPC-H specification. Each choice starts with its validation value.
func parameters(c chooser) [tpchQueries]values {
	pair, nation8 := c.several([]string{"FRANCE", "GERMANY"}, tpch.Choices("n_name")), c.value("BRAZIL", "n_name")
	discount := c.number(6, 2, 9)
	metal := c.value("SMALL PLATED BRASS", "p_type")
	finish := c.value("MEDIUM POLISHED TIN", "p_type")
	return [tpchQueries]values{
		{"day": date(1998, 12, 1-c.number(90, 60, 120))},
		{"size": c.number(15, 1, 50), "metal": strings.Fields(metal)[2], "region": c.value("EUROPE", "r_name")},
		{"segment": c.value("BUILDING", "c_mktsegment"), "day": date(1995, 3, c.number(15, 1, 31))},
		months(c.number(7, 1, 58), 3, values{}),
		c.year(values{"region": c.value("ASIA", "r_name")}),
		c.year(values{"least": hundredths(discount - 1), "most": hundredths(discount + 1), "quantity": c.number(24, 24, 25)}),
		{"nation1": pair[0], "nation2": pair[1]},
		{"nation": nation8, "region": tpch.RegionOf(nation8), "type": c.value("ECONOMY ANODIZED STEEL", "p_type")},
		{"color": c.value("green", "p_name")},
		months(c.number(10, 2, 25), 3, values{}),
		{"nation": c.value("GERMANY", "n_name"), "fraction": fmt.Sprintf("%.10f", 0.0001/c.scale)},
		c.year(values{"modes": quoted(c.several([]string{"MAIL", "SHIP"}, tpch.Choices("l_shipmode")))}),
		{
			"adjective": c.several([]string{"special"}, strings.Fields("special pending unusual express"))[0],
			"noun":      c.several([]string{"requests"}, strings.Fields("packages requests accounts deposits"))[0],
		},
		months(c.number(33, 1, 60), 1, values{}),
		months(c.number(37, 1, 58), 3, values{}),
		{
			"brand": c.value("Brand#45", "p_brand"), "finish": finish[:strings.LastIndex(finish, " ")],
			"sizes": strings.Join(c.several(strings.Fields("49 14 23 45 19 3 36 9"), numerals(1, 50)), ", "),
		},
		{"brand": c.value("Brand#23", "p_brand"), "container": c.value("MED BOX", "p_container")},
		{"quantity": c.number(300, 312, 315)},
		{
			"brand1": c.value("Brand#12", "p_brand"), "quantity1": c.number(1, 1, 10),
			"brand2": c.value("Brand#23", "p_brand"), "quantity2": c.number(10, 10, 20),
			"brand3": c.value("Brand#34", "p_brand"), "quantity3": c.number(20, 20, 30),
		},
		c.year(values{"color": c.value("forest", "p_name"), "nation": c.value("CANADA", "n_name")}),
		{"nation": c.value("SAUDI ARABIA", "n_name")},
		{"codes": quoted(c.several(strings.Fields("13 31 23 29 30 18 17"), numerals(10, 34)))},
	}
}

// chooser draws parameters, or without a source of randomness gives the validation values.
type chooser struct {
	random *rand.Rand
	scale  float64
}

func (c chooser) number(validation, lo, hi int) int {
	if c.random == nil {
		return validation
	}
	return lo + c.random.IntN(hi-lo+1)
}

// several draws as many different entries of from as validation has. It reorders from.
func (c chooser) several(validation, from []string) []string {
	if c.random == nil {
		return validation
	}
	c.random.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return from[:len(validation)]
}

// value draws one of a column's values.
func (c chooser) value(validation, column string) string {
	return c.several([]string{validation}, tpch.Choices(column))[0]
}

// year adds to v a period of one year from 1993 to 1997.
func (c chooser) year(v values) values { return months((c.number(1994, 1993, 1997)-1993)*12+1, 12, v) }

// months adds to v a period of so many months. Month 1 is January 1993.
func months(first, count int, v values) values {
	v["from"], v["until"] = date(1993, first, 1), date(1993, first+count, 1)
	return v
}

// date spells a date whose month and day may run over.
func date(year, month, day int) string {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func hundredths(n int) string { return fmt.Sprintf("0.%02d", n) }

func quoted(entries []string) string { return "'" + strings.Join(entries, "', '") + "'" }

func numerals(lo, hi int) (out []string) {
	for n := lo; n <= hi; n++ {
		out = append(out, strconv.Itoa(n))
	}
	return out
}
