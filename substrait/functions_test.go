package substrait_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/substrait"
)

// mistaken has, by the name and the wrong answer of one of the specification's cases, the right answer. The variances can be
// checked by hand, and the days of the week contradict the definition of extract, as the replacements do that of regexp_replace.
var mistaken = map[string]string{
	"shift_left 19791209299968::i64":                                                             "77309411328::i64",
	"multiply(-13::i8, -10::i8) -128::i8":                                                        "127::i8",
	`regexp_replace('a bcdef'::str, '\S'::str, ','::str, 1::i64, 0::i64) ', bcdef'::str`:         "', ,,,,,'::str",
	`regexp_replace(' abcdef'::str, '\w'::str, '1'::str, 1::i64, 0::i64) ' 1bcdef'::str`:         "' 111111'::str",
	`regexp_replace('abcabcabc'::str, '[bc]'::str, 'dd'::str, 1::i64, 0::i64) 'addcabcabc'::str`: "'addddaddddadddd'::str",

	"extract 7::i64":                     "1::i64",
	"extract 0::i64":                     "7::i64",
	"variance 15.166667::fp32?":          "14::fp32",
	"variance 15.166666666666666::fp64?": "14::fp64",
	"variance 3.03::fp32?":               "3.025::fp32",
	"variance 1681.25::fp32?":            "1562.5::fp32",
	"variance 1345.0::fp64?":             "1250::fp64",
	"std_dev 3.8944404::fp32?":           "3.7416574::fp32",
	"std_dev 3.8944404818493075::fp64?":  "3.7416573867739413::fp64",
	"std_dev 1.7406897::fp32?":           "1.7392527::fp32",
	"std_dev 41.010193::fp32?":           "39.528471::fp32",
	"std_dev 36.66060555964672::fp64?":   "35.35533905932738::fp64",
}

// unclaimed picks out the cases with a type or an option that the reference page does not list.
func unclaimed(line string) bool {
	return strings.Contains(line, "null::func") || strings.Contains(line, "lookaround:TRUE") || strings.Contains(line, "rounding:TRUNCATE")
}

func TestSpecificationFunctions(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(conformance(t), "functions", "*", "*.test"))
	must(t, err)
	e, counts := open(t), map[string]int{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			m := specCase.FindStringSubmatch(strings.ReplaceAll(line, " -> ", arrow))
			if m == nil {
				t.Errorf("cannot read %s", line)
				continue
			}
			if !substrait.Knows(m[2]) {
				counts["of other functions"]++
				continue
			}
			verdict, result := "passed", m[5]
			if right := cmp.Or(mistaken[m[2]+" "+result], mistaken[m[2]+"("+m[3]+") "+result]); right != "" {
				verdict, result = "corrected", right
			}
			rows, err := query(t, e, specPlan(strings.Contains(string(text), "AGGREGATE_TEST"), m[1], m[2], m[3], m[4], result))
			var ok bool
			switch {
			case unclaimed(line):
				verdict, ok = "refused", fault.KindOf(err) == fault.Unsupported
			case result == "<!ERROR>":
				ok = fault.KindOf(err) == fault.Query && !strings.Contains(err.Error(), "(at ")
			case result == "<!UNDEFINED>":
				ok = err == nil || fault.KindOf(err) == fault.Query
			default:
				ok = err == nil && len(rows) == 1 && agree(rows[0][0], rows[0][1], result)
			}
			if counts[verdict]++; !ok {
				t.Errorf("%s\n\tgot and want are %q; error %v", line, rows, err)
			}
		}
	}
	if t.Log(counts); counts["passed"] < 1258 {
		t.Error("too few cases ran")
	}
}

func agree(got, want, result string) bool {
	if got == want || !strings.Contains(result, "::fp") {
		return got == want
	}
	tolerance := 1e-9
	if strings.Contains(result, "::fp32") {
		tolerance = 1e-6
	}
	a, err := strconv.ParseFloat(got, 64)
	b, other := strconv.ParseFloat(want, 64)
	return err == nil && other == nil && !math.IsInf(b, 0) && math.Abs(a-b) <= tolerance*math.Abs(b)
}

func query(t testing.TB, e *engine.Engine, plan string) (rows [][]string, err error) {
	result, err := e.QuerySubstrait(t.Context(), []byte(plan))
	if err != nil {
		return nil, err
	}
	defer result.Release()
	for result.Next() {
		record := result.RecordBatch()
		for i := range int(record.NumRows()) {
			var row []string
			for _, column := range record.Columns() {
				row = append(row, strings.Clone(strings.Replace(column.ValueStr(i), "(null)", "null", 1)))
			}
			rows = append(rows, row)
		}
	}
	return rows, result.Err()
}
