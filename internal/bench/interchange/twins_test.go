package interchange

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/bench/workload"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// samples has, for each type of a signature, its name in SQL and some values. No exact divisor is zero.
var samples = map[string][2]string{
	"i8": {"tinyint", "-7 3"}, "i16": {"smallint", "-7 3"}, "i32": {"integer", "-7 3"}, "i64": {"bigint", "-7 3"},
	"fp32": {"float", "-2.5 0 0.5 nan inf"}, "fp64": {"double", "-2.5 0 0.5 3 nan -inf"}, "dec": {"decimal(9,2)", "-1.25 7"},
	"any": {"integer", "1 2"}, "bool": {"boolean", "true false"}, "str": {"varchar", "aBé a% É _"},
	"date": {"date", "2021-01-03 2024-12-30"}, "pts": {"timestamp", "1969-12-28T23:59:58.75 2024-12-30T04:05:06"},
	"list": {"integer[]", "[] [1,null]"},
}

// TestTwins holds the table of standard functions that are written to the ones that are read: each row must be written
// for its own function, and must come back meaning the same.
func TestTwins(t *testing.T) {
	s := open(t, 0.01, engine.Options{})
	for _, twin := range extension.Twins {
		for takes := range strings.SplitSeq(twin.Takes, " ") {
			t.Run(twin.Own+":"+takes, func(t *testing.T) {
				sql := callOf(twin.Own, takes)
				data := s.plan(t, sql, "substrait-json")
				if twin.Takes = strings.TrimSuffix(takes, "*"); !bytes.Contains(data, fmt.Appendf(nil, "%q", twin.Compound())) {
					t.Errorf("the plan of %s lacks %s", sql, twin.Compound())
				}
				rows, err := s.QuerySubstrait(t.Context(), data)
				s.compare(t, workload.Query{SQL: sql}, table(t, rows, err))
			})
		}
	}
}

// callOf applies a function to every combination of samples and NULLs.
func callOf(name, takes string) string {
	if param, repeats := strings.CutSuffix(takes, "*"); repeats {
		takes = param + "_" + param
	}
	var args []string
	from := []string{"range(1)"}
	for i, param := range strings.FieldsFunc(takes, func(r rune) bool { return r == '_' }) {
		typ, values := samples[param][0], strings.ReplaceAll(samples[param][1], " ", "'), ('")
		args, from = append(args, fmt.Sprintf("t%d.x::%s", i, typ)), append(from, fmt.Sprintf("(values ('%s'), (null)) t%d(x)", values, i))
		if i == 1 && (name == plan.OpQuo || name == plan.OpRem) { // only a constant divisor binds to these
			args[1] = "2"
		}
		if name == "ntile" || i > 0 && (functions.IsWindow(name) || name == "string_agg") {
			args[i], from = map[bool]string{true: "'-'", false: "2"}[param == "str"], from[:len(from)-1]
		}
	}
	over := ""
	if functions.IsWindow(name) {
		from, over = append(from, "(values (1), (1), (2)) w(k)"), " over (order by k"+strings.Repeat(", t0.x", len(from)-1)+")"
	}
	return fmt.Sprintf("select %q(%s)%s as v from %s", name, strings.Join(args, ", "), over, strings.Join(from, ", "))
}
