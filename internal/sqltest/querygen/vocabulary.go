package querygen

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
)

// What the declarations do not say about functions.
var (
	leftOut = slices.Concat(
		// These read the clock, the session or chance.
		strings.Fields(`ago current_database current_date current_localtime current_localtimestamp current_schema current_user
			now random uuid uuidv7`),
		// These are drawn as syntax, or inside what puts their results in order.
		strings.Fields(`and or not case in try printf format struct_insert struct_update list_distinct list_intersect`),
		[]string{"is null"},
		[]string{"interval_from_rank"}, // which DuckDB lacks
		[]string{"make_timestamp_ns"},  // whose type gqe lacks
		// These are approximate in DuckDB, or always fail.
		strings.Fields(`approx_count_distinct approx_quantile approx_top_k reservoir_quantile error`),
	)
	// inexact functions of floats may differ in their last digits.
	inexact = strings.Fields(`acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot exp gamma lgamma ln log log10 log2 pow sin sinh
		tan tanh list_avg list_sum list_cosine_distance list_cosine_similarity list_distance list_inner_product
		list_negative_inner_product degrees radians epoch julian date_part`)
	// infallible functions need no TRY, which would hide them from the optimizer.
	infallible = strings.Fields(`upper lower length strlen trim ltrim rtrim reverse replace concat contains starts_with ends_with strpos
		substring left right split_part md5 year month day quarter dayofweek isodow week dayname monthname isfinite isinf isnan floor ceil
		sign & | xor ~ bit_count regexp_matches list_contains list_extract list_value list_sort list_reverse string_split row typeof`)
	// seeSigns tell 0.0 from -0.0, or one NaN from another.
	seeSigns = strings.Fields(`/ divide fdiv fmod pow atan2 cot signbit nextafter gamma hash`)
	// sized functions take time or memory that grows with their integers, or in DuckDB refuse those beyond 32 bits.
	sized = strings.Fields(`repeat lpad rpad range generate_series list_resize to_base substring substring_grapheme left right
		left_grapheme right_grapheme overlay list_extract`)

	operators = map[string]string{"add": "+", "subtract": "-", "multiply": "*", "divide": "//", "mod": "%", "~~~": "glob", "like": "like", "ilike": "ilike"}

	likePatterns = quoted(`a%|%a|%a%|_|a_|%b_|%|a%c|_%_|%é%|ab||A%|%an%a%|%1|a\%|__|%ab%ab%c`)
	patterns     = quoted(`a|^a|b$|a+|[a-c]+|(a)(b)?|\d+|\s|.|^$|(?i)A|\w+ \w+|é|(ab)*|b*|[^a]|\b|(.)(.)|^.{2,3}$|\pL+`)
	units        = quoted("year|quarter|month|week|day|hour|minute|second|millisecond|microsecond|decade|century|millennium|isoyear")
	parts        = append(quoted("dow|isodow|doy|epoch|era|yearweek|julian"), units...)
	timeFormats  = quoted("%Y-%m-%d|%Y-%m-%d %H:%M:%S|%d/%m/%y|%a %b %-d|%A %B|%I:%M %p|%j %U %W|%G-%V-%u|%f %g|%H:%M|%c|%w%%")
	zones        = quoted("UTC|America/New_York|Asia/Kolkata|Australia/Lord_Howe|Europe/London")
	jsonPaths    = quoted(`a|$.a|$.a.b|$.a.b[1]|$[0]|$[#-1]|$|/a/b/0|$.c[*].a|$.*|$[*]|b|$..a`)
	separators   = quoted("system|both_slash|forward_slash|backslash")
	orders       = quoted("ASC|DESC")
	nullOrders   = quoted("NULLS FIRST|NULLS LAST")
	fractions    = words("0|0.25|0.5|0.75|1|0.1|[0.25, 0.5]")
)

func quoted(text string) (literals []string) {
	for _, w := range words(text) {
		literals = append(literals, quote(w))
	}
	return literals
}

// vocabulary lists the constants for a parameter that would refuse nearly any random value, and is nil for the others.
func vocabulary(name string, place int, kind plan.Kind) []string {
	is := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	text := kind == plan.String
	switch {
	case is("date_part") && place == 0 && text:
		return parts
	case is("date_part") && place == 0:
		return []string{"['year', 'month']", "['hour', 'minute']"}
	case is("date_diff date_sub date_trunc") && place == 0:
		return units
	case is("strftime") && text, is("strptime try_strptime") && place == 1 && text:
		return timeFormats
	case is("strptime try_strptime") && place == 1:
		return []string{"['%Y-%m-%d', '%H:%M']"}
	case is("timezone time_bucket make_timestamptz") && text:
		return zones
	case is("range generate_series") && kind == plan.Interval:
		return words("interval 400 years|interval '-700 years'")
	case is("like ilike not_like_escape not_ilike_escape") && place == 2:
		return quoted(`\|!`)
	case is("like ilike not_like_escape not_ilike_escape") && place == 1:
		return likePatterns
	case is("~~~") && place == 1:
		return quoted("a*|?|*[a-c]|[!a]*|*|a?c")
	case is("regexp_replace") && place == 2:
		return quoted(`|x|<\0>|\1`)
	case strings.HasPrefix(name, "regexp_") && place == 1:
		return patterns
	case strings.HasPrefix(name, "regexp_") && place > 1:
		return map[plan.Kind][]string{plan.String: quoted("i|c|s|l|g"), plan.Int32: words("0|1|2"), plan.List: {"['x']"}}[kind]
	case is("from_json from_json_strict") && place == 1:
		return quoted(`"INTEGER"|["INTEGER"]|{"a": "INTEGER", "b": "VARCHAR"}|"VARCHAR"`)
	case strings.HasPrefix(name, "json_") && place == 1 && text:
		return jsonPaths
	case strings.HasPrefix(name, "json_") && place == 1 && kind == plan.List:
		return []string{"['a', '$.b']"}
	case strings.HasPrefix(name, "parse_") && place > 0 && text:
		return separators
	case is("list_sort list_grade_up") && place == 1:
		return orders
	case is("list_sort list_grade_up list_reverse_sort") && place > 0:
		return nullOrders
	case is("list_slice") && place == 3:
		return words("-2|-1|1|2|3")
	case is("list_slice list_resize") && place == 1, is("list_slice") && place > 1, is("round round_even trunc") && place == 1:
		return words("-3|-2|-1|0|1|1|2|2|3|5")
	case is("struct_extract struct_extract_at list_extract") && place == 1 && text:
		return quoted("a|b")
	case is("struct_extract struct_extract_at array_length") && place == 1:
		return words("1|1|2")
	case strings.HasPrefix(name, "list_") && slices.Contains(inexact, name) && !is("list_sum list_avg"):
		// In DuckDB, one row's NULL element fails other rows too.
		return words("[1.5, 2, -3]|[0, 0, 0]|[0.25, 1e10, 7]|[1, 1, 1]::float[]")
	case is("decode") && place == 1:
		return quoted("ignore")
	case is("bar") && place == 3:
		return words("1|10|33.5")
	case is("string_agg list_string_agg array_to_string") && place == 1:
		return quoted(",||, |é")
	case is("quantile_cont quantile_disc") && place == 1:
		return fractions
	case is("min max") && place == 1, strings.HasPrefix(name, "arg_") && place == 2:
		return words("1|2|3")
	}
	return nil
}
