package sqltest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/internal/sqltest/querygen"
)

// answer is a result as text, from either engine. A NULL is nil.
type answer struct {
	Types []string
	Rows  [][]*string
}

func (r *result) answer() *answer {
	a := &answer{}
	for _, t := range r.types {
		a.Types = append(a.Types, t.String())
	}
	for _, cells := range r.cells(func(_ int, text []byte) string { return "=" + string(text) }) {
		row := make([]*string, len(cells))
		for i, cell := range cells {
			if text, ok := strings.CutPrefix(cell, "="); ok {
				row[i] = &text
			}
		}
		a.Rows = append(a.Rows, row)
	}
	return a
}

// line spells a row as a test file does.
func (a *answer) line(row []*string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		switch {
		case cell == nil:
			cells[i] = "NULL"
		case a.Types[i] == "VARCHAR":
			cells[i] = string(output.AppendQuoted(nil, []byte(*cell)))
		default:
			cells[i] = *cell
		}
	}
	return strings.Join(cells, separator)
}

// digest is a row, or some of its columns, taken apart into what must be the same and the floats that must be near.
type digest struct {
	row    int
	exact  string
	floats []slack
}

// slack is a float, and by how much another may differ from it.
type slack struct{ value, within float64 }

var (
	floatText    = regexp.MustCompile(`-?\b(?:\d+\.\d+(?:e[-+]?\d+)?|\de[-+]?\d+|inf|nan)\b`)
	intervalText = regexp.MustCompile(`(-?\d+) (year|month|day)|(-?)(\d+):(\d+):([\d.]+)`)
)

func (a *answer) digests(columns []querygen.Column, sortedOnly bool) (digests []digest) {
	for place, row := range a.Rows {
		d := digest{row: place}
		var exact strings.Builder
		for i, cell := range row {
			switch single := strings.Contains(a.Types[i], "FLOAT"); {
			case sortedOnly && !columns[i].Sorted:
			case cell == nil:
				exact.WriteString("\x01")
			case single || strings.Contains(a.Types[i], "DOUBLE"):
				exact.WriteString(floatText.ReplaceAllStringFunc(*cell, func(text string) string { return d.take(text, single, columns[i].Rough) }))
			case a.Types[i] == "INTERVAL" && columns[i].Tied:
				exact.WriteString(intervalLength(*cell))
			default:
				exact.WriteString(*cell)
			}
			exact.WriteString("\x00")
		}
		d.exact = exact.String()
		digests = append(digests, d)
	}
	return digests
}

// take notes a finite float, and gives what stands for it in the exact part.
func (d *digest) take(text string, single, rough bool) string {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return strings.Replace(text, "-nan", "nan", 1)
	}
	within := tolerance * math.Abs(value)
	if single {
		within = 1e-6 * math.Abs(value)
	}
	if rough {
		within += 1e-7
	}
	d.floats = append(d.floats, slack{value, within})
	return "#"
}

func (d digest) matches(e digest) bool {
	return d.exact == e.exact && slices.EqualFunc(d.floats, e.floats, func(a, b slack) bool { return math.Abs(a.value-b.value) <= a.within })
}

// intervalLength is an interval in seconds, with 30 days to a month.
func intervalLength(text string) string {
	number := func(text string) float64 {
		n, _ := strconv.ParseFloat(text, 64) // zero for a part that is absent
		return n
	}
	seconds := 0.0
	for _, m := range intervalText.FindAllStringSubmatch(text, -1) {
		seconds += number(m[1])*86400*map[string]float64{"year": 360, "month": 30, "day": 1}[m[2]] +
			number(m[3]+"1")*(number(m[4])*3600+number(m[5])*60+number(m[6]))
	}
	return strconv.FormatFloat(seconds+0, 'f', 6, 64)
}

// differs says how an answer differs from the wanted one, beyond what its columns allow. It is empty if it does not.
func (a *answer) differs(want *answer, columns []querygen.Column) string {
	// DuckDB forgets the type of some calls that it folds to NULL.
	sameType := func(got, want string) bool {
		return got == want || want == "STRUCT" || strings.Contains(want, `"NULL"`)
	}
	if !slices.EqualFunc(a.Types, want.Types, sameType) {
		return fmt.Sprintf("types differ\ngot  %s\nwant %s", strings.Join(a.Types, separator), strings.Join(want.Types, separator))
	}
	unmatched := map[string][]digest{}
	for _, d := range want.digests(columns, false) {
		unmatched[d.exact] = append(unmatched[d.exact], d)
	}
	var extra, missing []string
	for _, d := range a.digests(columns, false) {
		others := unmatched[d.exact]
		if i := slices.IndexFunc(others, d.matches); i >= 0 {
			others[i] = others[0]
			unmatched[d.exact] = others[1:]
		} else {
			extra = append(extra, "got  "+a.line(a.Rows[d.row]))
		}
	}
	for _, others := range unmatched {
		for _, d := range others {
			missing = append(missing, "want "+want.line(want.Rows[d.row]))
		}
	}
	if extra != nil || missing != nil {
		slices.Sort(extra)
		slices.Sort(missing)
		return fmt.Sprintf("rows differ\n%s\ngot %d rows, want %d",
			strings.Join(slices.Concat(extra[:min(3, len(extra))], missing[:min(3, len(missing))]), "\n"), len(a.Rows), len(want.Rows))
	}
	if !slices.ContainsFunc(columns, func(c querygen.Column) bool { return c.Sorted }) {
		return ""
	}
	wanted := want.digests(columns, true)
	for i, d := range a.digests(columns, true) {
		if !d.matches(wanted[i]) {
			return fmt.Sprintf("orders differ\nrow %d: got  %s\nrow %[1]d: want %[3]s", i+1, a.line(a.Rows[i]), want.line(want.Rows[i]))
		}
	}
	return ""
}

func TestAnswersDifferOnlyAsTheirColumnsAllow(t *testing.T) {
	parse := func(typ, rows string) *answer {
		a := &answer{Types: []string{typ}}
		for cell := range strings.SplitSeq(rows, ";") {
			if a.Rows = append(a.Rows, []*string{&cell}); cell == "null" {
				a.Rows[len(a.Rows)-1][0] = nil
			}
		}
		return a
	}
	type column = querygen.Column
	for _, c := range []struct {
		typ, got, want string
		column         column
		same           bool
	}{
		{"INTEGER", "1;2;2", "2;1;2", column{}, true},
		{"INTEGER", "1;2;2", "2;1;1", column{}, false},
		{"INTEGER", "1;2", "1;2;2", column{}, false},
		{"INTEGER", "1;2", "2;1", column{Sorted: true}, false},
		{"VARCHAR", "null", "", column{}, false},
		{"VARCHAR", "1.0", "1.0000000000001", column{Rough: true}, false},
		{"DOUBLE", "1.0;-0.0;-nan", "nan;0.0;1.0000000000001", column{}, true},
		{"DOUBLE", "1.0", "1.000001", column{}, false},
		{"DOUBLE", "inf", "-inf", column{Rough: true}, false},
		{"DOUBLE", "0.0", "1e-12", column{}, false},
		{"DOUBLE[]", "[0.0, NULL]", "[1e-12, NULL]", column{Rough: true}, true},
		{"INTERVAL", "1 month -01:00:00", "29 days 23:00:00", column{Tied: true}, true},
		{"INTERVAL", "1 month", "30 days", column{}, false},
		{"INTERVAL", "1 month", "31 days", column{Tied: true}, false},
	} {
		if problem := parse(c.typ, c.got).differs(parse(c.typ, c.want), []column{c.column}); (problem == "") != c.same {
			t.Errorf("%+v gave %q", c, problem)
		}
	}
	if parse("INTEGER", "1").differs(parse("BIGINT", "1"), []column{{}}) == "" {
		t.Error("types need not agree")
	}
}
