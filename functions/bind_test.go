package functions

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// shortNames are the names of types in testdata/result_types.txt, where a decimal is "precision.scale".
var shortNames = []string{
	plan.Null: "NULL", plan.Bool: "bool", plan.Int8: "i8", plan.Int16: "i16", plan.Int32: "i32", plan.Int64: "i64", plan.Int128: "i128",
	plan.Uint8: "u8", plan.Uint16: "u16", plan.Uint32: "u32", plan.Uint64: "u64", plan.Float32: "f32", plan.Float64: "f64",
	plan.String: "str", plan.Date: "date", plan.Timestamp: "ts", plan.Interval: "span", plan.Time: "time", plan.TimestampTZ: "tz",
}

func shortName(t plan.Type) string {
	if t.Kind == plan.Decimal {
		return fmt.Sprintf("%d.%d", t.Precision, t.Scale)
	}
	if int(t.Kind) >= len(shortNames) || shortNames[t.Kind] == "" {
		return "other"
	}
	return shortNames[t.Kind]
}

// sample is a literal, or a column of the named type.
func sample(word string) *plan.Expr {
	if n, err := strconv.Atoi(word); err == nil {
		return held(integer, wide.From(int64(n)))
	}
	t := plan.Of(plan.Kind(slices.Index(shortNames, word)))
	switch precision, scale, isDecimal := strings.Cut(word, "."); {
	case word == "NULL":
		return plan.NullOf(t)
	case word[0] == '\'':
		return plan.StringLit(strings.Trim(word, "'"))
	case isDecimal:
		t = plan.DecimalOf(must(strconv.Atoi(precision)), must(strconv.Atoi(scale)))
	}
	return plan.Ref(plan.Column{ID: 1, Type: t})
}

const somewhere fault.Pos = 7

// bindSamples binds a call, and decomposes it if it is an aggregate or a window function.
func bindSamples(name string, words ...string) (*plan.Expr, error) {
	var args []*plan.Expr
	for _, word := range words {
		args = append(args, sample(word))
	}
	if !IsAggregate(name) && !IsWindow(name) {
		return Bind(name, args, somewhere)
	}
	w := &plan.Window{Order: ascending(sample("i32"))}
	c, err := BindWindow(plan.WindowCall{Agg: plan.Agg{Func: name, Args: args, Pos: somewhere}}, w.Order)
	if err != nil {
		return nil, err
	}
	return DecomposeWindow(w, c, func(_ *plan.Window, part plan.WindowCall) *plan.Expr {
		return plan.Ref(plan.Column{ID: 2, Type: part.Col.Type})
	}), nil
}

func TestResultTypesAreDuckDBs(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/result_types.txt")))), "\n")
	samples, checked := strings.Fields(lines[0]), 0
	for _, line := range lines[1:] {
		fields := strings.Split(line, "\t")
		for i, want := range strings.Fields(fields[2]) {
			name, words, got := fields[0], append(strings.Fields(fields[1]), samples[i]), "-"
			e, err := bindSamples(name, words...)
			if err == nil {
				got = shortName(e.Type)
				checkExpansion(t, e, map[*plan.Expr]bool{})
				checked++
			}
			if got != want && !knownDifference(name, words, got, want) {
				t.Errorf("%s%v gives %s, but in DuckDB %s", name, words, got, want)
			}
		}
	}
	if checked < 5000 {
		t.Errorf("only %d calls were bound", checked)
	}
}

func knownDifference(name string, args []string, got, duckDB string) bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(a string) bool { return slices.Contains(words, a) })
	}
	switch {
	case duckDB == "other": // a type that gqe lacks
		return true
	case duckDB == "-": // DuckDB finds some untyped arguments ambiguous, among more overloads than gqe has
		return has("NULL", "'day'") || name == "weighted_avg" && has("38.20") || has("tz") && (name == "add" || name == "subtract") // and has these only as operators
	case got != "-":
		return false
	case textRefuses(name, args):
		return true
	}
	switch name {
	case "=", "in", "is not distinct from", "nullif", "if", "not", "date": // DuckDB fails at the first row instead
		return has("date", "ts", "span", "time", "tz") || name == "date" && !has("str")
	case "ago", "cast_to_type", "lag": // likewise
		return true
	case "dayofweek", "dayofyear", "era", "isodow", "isoyear", "week", "yearweek", "timezone_hour", "timezone_minute": // likewise
		return has("span")
	case "timezone", "time_bucket", "date_diff", "date_sub": // likewise: 'day' is no zone, and no unit of a TIME
		return has("'day'") || has("span") && len(args) == 1
	case "contains", "strftime", "divide": // an untyped first argument is taken for a list, a format or a float
		return args[0] == "NULL" || args[0] == "'day'" || name == "strftime" && has("str")
	}
	return false
}

// checkExpansion expands e all the way, and checks what lowering relies on.
func checkExpansion(t *testing.T, e *plan.Expr, seen map[*plan.Expr]bool) {
	t.Helper()
	if seen[e] {
		return
	}
	seen[e] = true
	for _, a := range e.Args {
		checkExpansion(t, a, seen)
	}
	switch {
	case expansionOf(e) != nil:
		expanded := Expand(e)
		if expanded.Type != e.Type {
			t.Errorf("%s of %s expands to %s, not %s", e.Name, e.Args[0].Type, expanded.Type, e.Type)
		}
		checkExpansion(t, expanded, seen)
	case e.Kind == plan.ExprKernel:
		k := LookupKernel(e.Name)
		if !slices.EqualFunc(k.Args, e.Args, func(c Class, a *plan.Expr) bool { return classHolds(c, a.Type) }) {
			t.Errorf("the kernel %s is given arguments that its classes do not hold, the first %s", e.Name, e.Args[0].Type)
		}
	case e.Kind == plan.ExprCall && !slices.Contains(lowered, e.Name):
		t.Errorf("nothing computes %s of %s", e.Name, e.Args[0].Type)
	}
}

var lowered = []string{
	plan.OpAdd, plan.OpSub, plan.OpMul, plan.OpDiv, plan.OpQuo, plan.OpRem, plan.OpEq, plan.OpNe, plan.OpLt, plan.OpLe, plan.OpGt, plan.OpGe,
	plan.OpSame, plan.OpAnd, plan.OpOr, plan.OpNot, plan.OpIsNull, plan.OpIn, plan.OpCase, plan.OpCoalesce, plan.OpFail, Retype,
	plan.OpTry, plan.OpRandom,
}

func classHolds(c Class, t plan.Type) bool {
	return [...]bool{
		Bool: t == boolean, Int: t.HeldAsInteger() && t.Range().Within(wide.Range64), Wide: t.HeldAsInteger(), Float: t.IsFloat(), Str: t.HeldAsBytes(),
	}[c]
}

func TestEveryCastExpands(t *testing.T) {
	words := append(slices.DeleteFunc(slices.Clone(shortNames[1:]), func(s string) bool { return s == "" }), "4.1", "18.18", "38.0", "38.20")
	for _, from := range words {
		for _, to := range words {
			e, err := BindCast(sample(from), sample(to).Type, somewhere)
			if err == nil {
				checkExpansion(t, e, map[*plan.Expr]bool{})
			} else if from == "str" || to == "str" || sample(from).Type.IsNumber() && sample(to).Type.IsNumber() {
				t.Error(err)
			}
		}
	}
}

func TestBadCallsSayWhatToDo(t *testing.T) {
	for call, want := range map[string]string{
		"lenght str":             `did you mean "length"?`,
		"zzzzzzzzzzzzzzzz":       "docs/functions.md",
		"setseed f64":            "setseed is not supported",
		"PATH_join str str":      "is not supported",
		"casee bool":             `did you mean "lcase"?`,
		"length i32":             "no function matches length(INTEGER): it takes (VARCHAR) or (LIST); add a cast",
		"substring str":          "it takes (VARCHAR, BIGINT) or (VARCHAR, BIGINT, BIGINT)",
		"sum str":                "no function matches sum(VARCHAR)",
		"year 'x'":               "ambiguous",
		"< date i32":             "cannot compare values of types DATE and INTEGER",
		"coalesce date i32":      "cannot mix",
		"* 38.20 38.20":          "needs a scale of 40",
		"round 4.1 i32":          "constant number of places",
		"date_part 'yeer' date":  `did you mean "year"?`,
		"timezone 'Mars' ts":     `no time zone "Mars"`,
		"date_trunc 'era' date":  "needs a unit of time",
		"strftime date '%Q'":     "no field %Q",
		"strftime date '%Y%'":    "ends with %",
		"strftime date str":      "constant format",
		"case bool i32 bool i32": "pairs",
	} {
		words := strings.Fields(call)
		_, err := bindSamples(words[0], words[1:]...)
		if e, ok := err.(*fault.Error); !ok || e.Pos != somewhere || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a placed error with %q", call, err, want)
		}
	}
}

func TestAbsentFunctionsAreNotDeclared(t *testing.T) {
	for name := range declared {
		if isAbsent(name) {
			t.Errorf("%s is declared, so take it out of absent", name)
		}
	}
	if _, err := bindSamples("union_tag", "f64"); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("got %v, want an error of the kind Unsupported", err)
	}
}

// The optimizer moves a call past a filter or a join only if it cannot fail.
func TestCanFail(t *testing.T) {
	for call, want := range map[string]bool{
		"+ i32 i32": true, "+ 4.1 4.1": false, "* 18.3 18.3": true, "// i32 i32": true, "// i32 300": false, "% i64 i64": true,
		"/ f64 f64": false, "abs i8": true, "abs u8": false, "like str '%a%b%'": false, "like str str": false, "like str str str": true,
		"substring str 1 300": false, "year date": false, "quarter ts": false, "repeat str i32": true, "upper str": false, "+ ts span": true,
	} {
		words := strings.Fields(call)
		if got := CanFail(must(bindSamples(words[0], words[1:]...))); got != want {
			t.Errorf("CanFail(%s) = %v", call, got)
		}
	}
}
