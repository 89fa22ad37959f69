package functions

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// absent are the functions of DuckDB's that gqe lacks, so that a query with one is not taken for a misspelling. A name
// that ends with * stands for all that start so. docs/functions.md lists them.
var absent = strings.Fields(`
	bitstring_agg histogram_exact lttb equi_width_bins is_histogram_other_bin decimal_average sum_no_overflow
	combine combine_aggr finalize to_aggregate_state
	array_value array_cosine_* array_cross_product array_distance array_dot_product array_inner_product array_negative_*
	json_deep_merge json_group_structure json_insert json_merge_patch_diff json_normalize json_remove json_replace json_set json_strip_nulls
	json_serialize_* json_deserialize_sql
	remap_struct unpivot_list invoke switch
	union_* enum_* variant_* st_* bitstring bit_position get_bit set_bit
	decimal_division setseed
	md5_number parse_formatted_bytes path_join hive_partition_component collate_* icu_* create_sort_key
	alias assert_true constant_or_null get_type make_type replace_type stats vector_type sleep_ms write_log
	currval nextval setval getvariable
	version current_query current_schemas current_connection_id current_query_id current_transaction_id txid_current in_search_path
	pg_* has_* inet_* format_type format_pg_type col_description obj_description shobj_description`)

// unknownFunction is the error for a name that is not declared.
func unknownFunction(name string, pos fault.Pos) error {
	if isAbsent(strings.ToLower(name)) {
		return fault.At(fault.Unsupported, pos, "the function %s is not supported; docs/functions.md lists those that are", name)
	}
	var callable []string
	for known := range declared {
		keyword := slices.Contains([]string{plan.OpAnd, plan.OpOr, plan.OpNot, plan.OpIn, plan.OpCase}, known)
		if unicode.IsLetter(rune(known[0])) && !strings.Contains(known, " ") && !keyword {
			callable = append(callable, known)
		}
	}
	return fault.At(fault.Query, pos, "no function %q%s", name, suggest(name, callable))
}

// suggest ends a message about an unknown function or date part.
func suggest(name string, known []string) string {
	return cmp.Or(fault.DidYouMean(name, slices.Sorted(slices.Values(known))), "; docs/functions.md lists those there are")
}

func isAbsent(name string) bool {
	return slices.ContainsFunc(absent, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, prefix)
	})
}
