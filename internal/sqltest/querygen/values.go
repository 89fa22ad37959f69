package querygen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// tameBound is above the size of every tame number. Tame floats are quarters, so their sums are exact in any order.
const tameBound = 100

// words splits a list of texts at its bars.
func words(text string) []string { return strings.Split(text, "|") }

// tameValues are few, so that keys match and groups have several rows.
var tameValues = map[plan.Kind][]string{
	plan.Bool:        words("true|false"),
	plan.String:      words("a|b|c|ab|abc|B|ba||apple|banana split|é|12|a b"),
	plan.Date:        words("2024-02-28|2024-02-29|2024-03-01|2023-12-31|2024-01-01|2024-01-31|1999-07-04|2024-03-10"),
	plan.Timestamp:   words("2024-02-29 00:00:00|2024-02-29 13:05:07.25|2024-03-01 00:00:00|2023-12-31 23:59:59.999999|2024-03-10 02:30:00"),
	plan.TimestampTZ: words("2024-02-29 00:00:00+00|2024-02-29 13:05:07.25+05:30|2024-03-10 07:00:00+00|2024-11-03 05:30:00+00"),
	plan.Time:        words("00:00:00|13:05:07.25|08:30:00|23:59:59"),
	plan.Interval:    words("1 day|2 days|1 month|30 days|90 minutes|1 year 2 months|24 hours|-3 days|1.5 seconds"),
	plan.UUID: words("00000000-0000-0000-0000-000000000000|ffffffff-ffff-8fff-ffff-ffffffffffff|80000000-0000-4000-8000-000000000001|" +
		"018e0f5c-2b3a-7c4d-9e5f-0123456789ab|7fffffff-ffff-1fff-ffff-ffffffffffff"),
	plan.Blob: words(`a|ab||\x00|\x00\x00|a\x00|\xFF|\xC3\xA9|\x01\xFFa`),
	plan.JSON: words(`1|"a"|null|true|[1,2,3]|[]|{}|{"a":1,"b":"x"}|{"a":{"b":[1,2.5,null]},"c":[{"a":2}]}|[[1],[2,"é"]]|{ "b" : "q\"\u00e9" }|-2.5`),
}

const beforeChrist = "0044-03-15 (BC)"

// wildValues are the edges of each type.
var wildValues = map[plan.Kind][]string{
	plan.Float32: words("nan|inf|-inf|-0.0|0.1|16777216|16777218|3.4e38|-3.4e38|1e-38|0.5|2.5|-1.5|2147483648"),
	plan.Float64: words("nan|inf|-inf|-0.0|0.1|0.5|2.5|-1.5|1e308|-1e308|5e-324|1e-7|123456.789|9007199254740992|9223372036854775808|-2147483648.5|1e15|1e21"),
	plan.String: append(words("| | a |A|ß|ǅ|İ|Σας|日本語|👍🏽|e\u0301|👩‍👩‍👧x|a%|_|a_c|a\\b|it's|\"q\"|a,b,,c|a\nb|\tx|NULL|null|true|-7|1e3|0x1F| 42 |1.50|nan|"+
		"2024-02-29|2024-02-29 13:05:00|13:05|1 day|[1, 2]|{\"a\": 1}|/usr/lib/a.txt|%41+b|abcdefgh|abcdefghi|abcdefghijkl|abcdefghijklm|abcdefghijklmnopq"),
		strings.Repeat("ab", 40), strings.Repeat("ab", 40)+"c", strings.Repeat("né ", 100), strings.Repeat("x", 1100)),
	plan.Date: words("1970-01-01|1969-12-31|0001-01-01|9999-12-31|1582-10-10|1900-02-28|2000-02-29|2021-01-03|2020-12-31|12345-06-07|infinity|-infinity|" + beforeChrist),
	plan.Timestamp: words("1970-01-01 00:00:00|1969-12-31 23:59:59.999999|0001-01-01 00:00:00|9999-12-31 23:59:59.5|2262-04-12 00:00:00|" +
		"1900-01-31 12:00:00|2021-01-03 00:00:00.001|infinity|-infinity"),
	plan.TimestampTZ: words("1970-01-01 00:00:00+00|1969-12-31 23:59:59.5+00|2100-01-31 12:00:00-08|1950-06-30 23:00:00+00|infinity|-infinity"),
	plan.Time:        words("24:00:00|23:59:59.999999|00:00:00.000001|12:00:00"),
	plan.Interval:    words("0 days|-1 month|1 microsecond|-25 hours|1000 years|100000 days|1 month -1 day|-1 day 1 hour|1000000 hours|45 days"),
}

// value draws the text of a value that is not NULL.
func (g *generator) value(t plan.Type, wild bool) string {
	wild = wild && g.chance(0.6)
	switch {
	case t.IsNested():
		return g.nestedValue(t, wild)
	case wild && t.IsExact():
		return withPoint(g.edge(t.Range()).String(), int(t.Scale))
	case wild && wildValues[t.Kind] != nil:
		return pick(g, wildValues[t.Kind]...)
	case !t.IsNumber():
		return pick(g, tameValues[t.Kind]...)
	}
	n := float64(g.IntN(pick(g, 4, 4, 10, 10, tameBound-1)))
	if t.Kind == plan.Decimal {
		n = math.Mod(n, math.Pow10(int(t.Precision-t.Scale)))
	}
	if (t.Scale > 0 || t.IsFloat()) && g.chance(0.4) {
		n += pick(g, 0.5, 0.5, 0.25, 0.75)
	}
	if n != 0 && (t.IsFloat() || t.Range().Has(wide.From(-1))) && g.chance(0.2) {
		n = -n
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// edge draws an integer at an end of a range, or beside a power of two or ten, where widths of storage change.
func (g *generator) edge(r wide.Range) wide.Int {
	for {
		n := pick(g, r.Lo, r.Hi, wide.Pow10(g.IntN(pick(g, 6, 20, 38))), wide.From(g.Int64()>>g.IntN(63)),
			wide.FromUint(1<<pick(g, 7, 8, 15, 16, 31, 32, 53, 63)), wide.FromUint(math.MaxUint64))
		if n != r.Lo && n != r.Hi && g.chance(0.4) {
			n = n.Neg()
		}
		if n = n.Add(wide.From(pick[int64](g, 0, 0, 1, -1))); r.Has(n) {
			return n
		}
	}
}

func withPoint(digits string, scale int) string {
	if scale == 0 {
		return digits
	}
	size := strings.TrimPrefix(digits, "-")
	sign := digits[:len(digits)-len(size)]
	size = strings.Repeat("0", max(0, scale+1-len(size))) + size
	return sign + size[:len(size)-scale] + "." + size[len(size)-scale:]
}

func (g *generator) nestedValue(t plan.Type, wild bool) string {
	part := func(t plan.Type) string {
		switch {
		case g.chance(0.15):
			return "NULL"
		case t.IsNested() || t.IsNumber():
			return g.value(t, wild)
		}
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(g.value(t, wild)) + `"`
	}
	var parts []string
	switch t.Kind {
	case plan.List:
		for range pick(g, 0, 1, 1, 2, 2, 3, 4) {
			parts = append(parts, part(t.Element()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case plan.Struct:
		for _, m := range t.Members() {
			parts = append(parts, fmt.Sprintf(`"%s": %s`, m.Name, part(m.Type)))
		}
	default:
		entry := t.Element().Members()
		if g.chance(0.8) {
			parts = append(parts, fmt.Sprintf(`"%s"=%s`, g.value(entry[0].Type, false), part(entry[1].Type)))
		}
		if entry[0].Type == varchar && g.chance(0.5) {
			parts = append(parts, "k="+part(entry[1].Type))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// literal draws a constant of a type.
func (g *generator) literal(t plan.Type) expr {
	wild := g.chance(g.wildness)
	e := expr{typ: t, constant: true, tied: t.IsNested() && holdsFloat(t)}
	if !wild && t.IsNumber() {
		e.bound = tameBound
	}
	if g.chance(0.03) || t.IsNested() && (strings.Contains(t.String(), "TUPLE") || holds(t, plan.JSON, plan.Blob)) {
		return e.spelled(cat("null::", t))
	}
	return e.spelled(spell(g.value(t, wild), t))
}

func spell(value string, t plan.Type) *node {
	switch {
	case t == boolean, t == integer && value[0] != '-':
		return cat(value)
	case t == varchar:
		return cat(quote(value))
	}
	return cat(quote(value), "::", t)
}

// word is a constant that is written as it is, and never shrunk.
func word(text string) expr { return expr{node: cat(text), constant: true} }
