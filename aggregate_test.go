package gqe_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/output"
)

// Beside a median, an aggregate may be computed by the median's window and not by the grouping.
func TestAMedianChangesNoOtherAggregate(t *testing.T) {
	e := open(t, gqe.Options{})
	_, err := e.Exec(t.Context(), `create table t as select i // 4 as k, -i as y, n::tinyint as small, n * 1000003 as int, n > 1 as flag,
		9223372036854775807 - n as large, n::hugeint * 17014118346046923173168730371588410572 as huge, (n / 4)::decimal(38, 3) as exact,
		case i when 9 then 'nan'::double when 10 then '-inf'::double else n / 4 end as real, (n / 2)::float as single,
		date '2024-02-27' + n::int as day, timestamp '2024-02-27' + to_hours(n) as moment, to_months(n) as span, 'x' || n as text
		from (select i, case when i // 4 != 1 and i != 2 then i * 7 % 10 end as n from range(13) r(i))`)
	check(t, err)
	compared := 0
	for _, name := range slices.DeleteFunc(functions.Names(), func(name string) bool { return !functions.IsAggregate(name) }) {
		for _, arguments := range strings.Fields("* small int flag large huge exact real single day moment span text real,int") {
			for _, form := range []string{
				"select %s(%s) as a%s from t group by k order by k", "select %s(%s) filter (y < -2) as a%s from t", "select %s(%s) as a%s from t where y > k",
			} {
				want, wantErr := write(t, e, output.CSV, fmt.Sprintf(form, name, arguments, ", 0 as b"))
				sql := fmt.Sprintf(form, name, arguments, ", coalesce(median(-y) < 0, false)::int as b")
				got, err := write(t, e, output.CSV, sql)
				if (err == nil) != (wantErr == nil) || err == nil && !nearlyEqual(got, want) {
					t.Errorf("%s: got %q, %v; want %q, %v", sql, got, err, want, wantErr)
				} else if err == nil {
					compared++
				}
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d queries had an answer", compared)
	}
}

// nearlyEqual compares CSV, and lets the last digits of a number with a fraction differ.
func nearlyEqual(a, b string) bool {
	cells := func(csv string) []string { return strings.Split(strings.ReplaceAll(csv, "\n", ","), ",") }
	return slices.EqualFunc(cells(a), cells(b), func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return a == b || strings.Contains(a, ".") && math.Abs(x-y) < 1e-9*math.Abs(y)
	})
}
