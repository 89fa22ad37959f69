package substrait

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

const moments group = "Dates and times"

func init() {
	moments.scalar("extract", 1, 2, extract, choice("indexing", "ONE ZERO")).enums = 2
	moments.scalar("date_part", 2, 2, same("date_part"))
	moments.scalar("date_trunc", 2, 2, same("date_trunc"))
	moments.scalar("assume_timezone", 2, 2, func(c *call) *plan.Expr { return c.inZone(c.convert(c.args[0], timestamp), 1) })
	moments.scalar("local_timestamp", 2, 2, func(c *call) *plan.Expr { return c.inZone(c.convert(c.args[0], instant), 1) })
	moments.scalar("strftime", 2, 3, func(c *call) *plan.Expr {
		if len(c.args) == 2 {
			return c.bind("strftime", c.args[0], c.fixed(1, varchar))
		}
		return c.bind("in_time_zone", c.fixed(2, varchar), plan.StringLit("strftime"), c.args[0], c.fixed(1, varchar))
	})
	for name, t := range map[string]plan.Type{"strptime_date": date, "strptime_time": plan.Of(plan.Time), "strptime_timestamp": instant} {
		most := 2
		if t == instant {
			most = 3
		}
		moments.scalar(name, 2, most, func(c *call) *plan.Expr {
			read := c.bind("strptime", c.args[0], c.fixed(1, varchar))
			if len(c.args) == 3 && read.Type == timestamp {
				return c.inZone(read, 2)
			}
			return c.convert(read, t)
		})
	}
}

// inZone turns a local time into an instant, or back, in the zone that is the argument at a place.
func (c *call) inZone(x *plan.Expr, place int) *plan.Expr {
	return c.bind("timezone", c.args[place], x)
}

// component is one that extract takes: gqe's name for it, and the number that gqe counts it from, if indexing applies.
type component struct {
	part    string
	indexed bool
	first   int64
}

var components = map[string]component{
	"YEAR": {part: "year"}, "ISO_YEAR": {part: "isoyear"}, "HOUR": {part: "hour"}, "MINUTE": {part: "minute"}, "SECOND": {part: "second"},
	"MILLISECOND": {part: "millisecond"}, "MICROSECOND": {part: "microsecond"},
	"QUARTER": {"quarter", true, 1}, "MONTH": {"month", true, 1}, "DAY": {"day", true, 1}, "DAY_OF_YEAR": {"dayofyear", true, 1},
	"ISO_WEEK": {"week", true, 1}, "MONDAY_DAY_OF_WEEK": {"isodow", true, 1}, "SUNDAY_DAY_OF_WEEK": {"dayofweek", true, 0},
}

func extract(c *call) *plan.Expr {
	if len(c.words) == 0 {
		c.fail("extract needs a component, as an enumeration argument")
	}
	x, word, indexing := c.args[0], c.words[0], c.chosen["indexing"]
	if len(c.words) == 2 {
		indexing = c.words[1]
	}
	if len(c.args) == 2 && word != "UNIX_TIME" {
		x = c.inZone(c.convert(x, instant), 1)
	}
	part, ok := components[word]
	switch {
	case word == "UNIX_TIME":
		return c.bind("date_diff", plan.StringLit("second"), plan.Lit(timestamp, plan.Value{}), c.convert(x, timestamp))
	case !ok && c.producer.duckDB:
		part.part = strings.ToLower(word)
	case !ok:
		c.refuse("the component %s is not supported", word)
	}
	e := c.bind("date_part", plan.StringLit(part.part), x)
	first, ok := map[string]int64{"": 1, "ONE": 1, "ZERO": 0}[indexing]
	if !ok {
		c.fail("indexing is ONE or ZERO, not %s", indexing)
	}
	if part.indexed && first != part.first {
		e = c.bind(plan.OpAdd, e, plan.IntLit(first-part.first))
	}
	return e
}
