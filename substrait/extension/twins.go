package extension

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

// Twin is a standard function that, with these options and on these types, means what one of gqe's does.
type Twin struct {
	Own     string // the name in gqe's plans
	Family  string // such as "arithmetic", for functions_arithmetic.yaml
	Name    string
	Takes   string // signatures, separated by spaces; a last parameter that repeats ends in *
	Enums   string // leading arguments that are words, separated by spaces
	Options string // name=VALUE, separated by spaces
}

const (
	integers     = "i8 i16 i32 i64"
	integerPairs = "i8_i8 i16_i16 i32_i32 i64_i64"
	floats       = "fp32 fp64"
	floatPairs   = "fp32_fp32 fp64_fp64"
	moments      = "date pts"
	checked      = "overflow=ERROR"
	nanOutside   = "on_domain_error=NAN"
	sensitive    = "case_sensitivity=CASE_SENSITIVE"
)

// Twins lists the functions that have a twin. The first row that takes a call's types is written.
var Twins = slices.Concat([]Twin{
	{Own: plan.OpAnd, Family: "boolean", Name: "and", Takes: "bool*"},
	{Own: plan.OpOr, Family: "boolean", Name: "or", Takes: "bool*"},
	{Own: plan.OpEq, Family: "comparison", Name: "equal", Takes: "any_any"},
	{Own: plan.OpNe, Family: "comparison", Name: "not_equal", Takes: "any_any"},
	{Own: plan.OpLt, Family: "comparison", Name: "lt", Takes: "any_any"},
	{Own: plan.OpLe, Family: "comparison", Name: "lte", Takes: "any_any"},
	{Own: plan.OpGt, Family: "comparison", Name: "gt", Takes: "any_any"},
	{Own: plan.OpGe, Family: "comparison", Name: "gte", Takes: "any_any"},
	{Own: plan.OpSame, Family: "comparison", Name: "is_not_distinct_from", Takes: "any_any"},
	{Own: plan.OpIsNull, Family: "comparison", Name: "is_null", Takes: "any"},
	{Own: plan.OpCoalesce, Family: "comparison", Name: "coalesce", Takes: "any*"},
	{Own: "least", Family: "comparison", Name: "least_skip_null", Takes: "any*"},
	{Own: "greatest", Family: "comparison", Name: "greatest_skip_null", Takes: "any*"},
	{Own: "isnan", Family: "comparison", Name: "is_nan", Takes: floats},
	{Own: "isinf", Family: "comparison", Name: "is_infinite", Takes: floats},
	{Own: "isfinite", Family: "comparison", Name: "is_finite", Takes: floats},

	{Own: plan.OpDiv, Family: "arithmetic", Name: "divide", Takes: floatPairs, Options: nanOutside + " on_division_by_zero=IEEE"},
	{Own: plan.OpQuo, Family: "arithmetic", Name: "divide", Takes: integerPairs, Options: checked},
	{Own: "divide", Family: "arithmetic", Name: "divide", Takes: integerPairs, Options: checked + " on_division_by_zero=ERROR"},
	{Own: plan.OpRem, Family: "arithmetic", Name: "modulus", Takes: integerPairs, Options: "division_type=TRUNCATE"},
	{Own: "mod", Family: "arithmetic", Name: "modulus", Takes: integerPairs, Options: "division_type=TRUNCATE on_domain_error=ERROR"},
	{Own: "pow", Family: "arithmetic", Name: "power", Takes: "fp64_fp64"},
	{Own: "&", Family: "arithmetic", Name: "bitwise_and", Takes: integerPairs},
	{Own: "|", Family: "arithmetic", Name: "bitwise_or", Takes: integerPairs},
	{Own: "xor", Family: "arithmetic", Name: "bitwise_xor", Takes: integerPairs},
	{Own: "~", Family: "arithmetic", Name: "bitwise_not", Takes: integers},

	{Own: "||", Family: "string", Name: "concat", Takes: "str*", Options: "null_handling=ACCEPT_NULLS"},
	{Own: "concat", Family: "string", Name: "concat", Takes: "str*", Options: "null_handling=IGNORE_NULLS"},
	{Own: "ilike", Family: "string", Name: "like", Takes: "str_str", Options: "case_sensitivity=CASE_INSENSITIVE"},
	{Own: "length", Family: "string", Name: "char_length", Takes: "str"},
	{Own: "length", Family: "list", Name: "cardinality", Takes: "list"},
	{Own: "strlen", Family: "string", Name: "octet_length", Takes: "str"},

	{Own: "year", Family: "datetime", Name: "extract", Takes: moments, Enums: "YEAR"},
	{Own: "isoyear", Family: "datetime", Name: "extract", Takes: moments, Enums: "ISO_YEAR"},
	{Own: "quarter", Family: "datetime", Name: "extract", Takes: moments, Enums: "QUARTER ONE"},
	{Own: "month", Family: "datetime", Name: "extract", Takes: moments, Enums: "MONTH ONE"},
	{Own: "week", Family: "datetime", Name: "extract", Takes: moments, Enums: "ISO_WEEK ONE"},
	{Own: "day", Family: "datetime", Name: "extract", Takes: moments, Enums: "DAY ONE"},
	{Own: "dayofyear", Family: "datetime", Name: "extract", Takes: moments, Enums: "DAY_OF_YEAR ONE"},
	{Own: "isodow", Family: "datetime", Name: "extract", Takes: moments, Enums: "MONDAY_DAY_OF_WEEK ONE"},
	{Own: "dayofweek", Family: "datetime", Name: "extract", Takes: moments, Enums: "SUNDAY_DAY_OF_WEEK ZERO"},
	{Own: "hour", Family: "datetime", Name: "extract", Takes: "pts", Enums: "HOUR"},
	{Own: "minute", Family: "datetime", Name: "extract", Takes: "pts", Enums: "MINUTE"},
	{Own: "second", Family: "datetime", Name: "extract", Takes: "pts", Enums: "SECOND"},
},
	arithmetic(plan.OpAdd, "add"), arithmetic(plan.OpSub, "subtract"), arithmetic(plan.OpMul, "multiply"),
	alike("boolean", "not bool_and bool_or", "bool", ""),
	alike("arithmetic", "abs", integers, checked),
	alike("arithmetic", "abs min max", floats, ""),
	alike("arithmetic", "min max", integers, ""),
	alike("arithmetic", "exp sin cos tan atan sinh cosh tanh asinh radians degrees sum avg", "fp64", ""),
	alike("arithmetic", "sqrt asin acos acosh atanh", "fp64", nanOutside),
	alike("arithmetic", "atan2", "fp64_fp64", ""),
	alike("arithmetic_decimal", "abs min max", "dec", ""),
	alike("arithmetic_decimal", "sum", "dec", checked),
	alike("logarithmic", "ln log2 log10", "fp64", nanOutside+" on_log_zero=MINUS_INFINITY"),
	alike("rounding", "ceil floor", floats, ""),
	alike("string", "like contains starts_with ends_with strpos", "str_str", sensitive),
	alike("string", "replace", "str_str_str", sensitive),
	alike("string", "lower upper bit_length", "str", ""),
	alike("string", "trim ltrim rtrim", "str_str", ""),
	alike("datetime", "min max", moments, ""),
	alike("arithmetic", "row_number rank dense_rank percent_rank cume_dist", "", ""),
	alike("arithmetic", "ntile", "i64", ""),
	alike("arithmetic", "first_value last_value", "any", ""),
	alike("arithmetic", "nth_value", "any_i32", ""),
	alike("arithmetic", "lead lag", "any any_i32 any_i32_any", ""),
	alike("arithmetic", "corr", "fp64_fp64", ""),
	alike("arithmetic", "mode", integers+" "+floats, ""),
	alike("string", "string_agg", "str_str", ""),
	alike("aggregate_generic", "count", "any ", ""), // the second signature is empty
)

// alike is the functions whose standard names are gqe's.
func alike(family, names, takes, options string) (twins []Twin) {
	for name := range strings.FieldsSeq(names) {
		twins = append(twins, Twin{Own: name, Family: family, Name: name, Takes: takes, Options: options})
	}
	return twins
}

func arithmetic(operator, name string) []Twin {
	return []Twin{
		{Own: operator, Family: "arithmetic", Name: name, Takes: integerPairs, Options: checked},
		{Own: operator, Family: "arithmetic", Name: name, Takes: floatPairs},
		{Own: operator, Family: "arithmetic_decimal", Name: name, Takes: "dec_dec", Options: checked},
	}
}

// URN names the file that declares the standard function.
func (t Twin) URN() string { return "extension:io.substrait:functions_" + t.Family }

// FindTwin gives the twin of a call on these kinds of argument, with Takes cut down to the signature that fits.
func FindTwin(own string, kinds []plan.Kind) (Twin, bool) {
	for _, t := range Twins {
		if t.Own != own {
			continue
		}
		for takes := range strings.SplitSeq(t.Takes, " ") {
			if fits(takes, kinds) {
				t.Takes = strings.TrimSuffix(takes, "*")
				return t, true
			}
		}
	}
	return Twin{}, false
}

// Compound is the name that a plan declares, for a Twin with one signature.
func (t Twin) Compound() string {
	return t.Name + ":" + strings.Repeat("req_", len(strings.Fields(t.Enums))) + t.Takes
}

func fits(takes string, kinds []plan.Kind) bool {
	takes, repeats := strings.CutSuffix(takes, "*")
	params := strings.FieldsFunc(takes, func(r rune) bool { return r == '_' })
	if len(kinds) != len(params) && (!repeats || len(kinds) < len(params)) {
		return false
	}
	for i, kind := range kinds {
		if short, _ := spell(kind); !slices.Contains([]string{"any", short}, params[min(i, len(params)-1)]) {
			return false
		}
	}
	return true
}
