package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// setting is one name that SET and current_setting know.
type setting struct {
	kind plan.Kind
	get  func(Settings) plan.Value
	set  func(s *Settings, v plan.Value, pos fault.Pos)
}

var settings = map[string]setting{
	"timezone": {
		plan.String, func(s Settings) plan.Value { return plan.Value{Str: s.Zone()} },
		func(s *Settings, v plan.Value, pos fault.Pos) {
			name, err := zone.Canonical(v.Str)
			check(fault.Place(err, pos))
			s.TimeZone = name
		},
	},
	"integer_division": {
		plan.Bool, func(s Settings) plan.Value { return plan.BoolLit(s.IntegerDivision).Value },
		func(s *Settings, v plan.Value, _ fault.Pos) { s.IntegerDivision = v.Int.Lo != 0 },
	},
	"default_order": choice(
		func(s *Settings) []*bool { return []*bool{&s.Descending} }, "ASCENDING asc", "DESC descending"),
	"default_null_order": nullOrder,
	"null_order":         nullOrder,
}

var nullOrder = choice(
	func(s *Settings) []*bool { return []*bool{&s.NullsFirstAscending, &s.NullsFirstDescending} },
	"NULLS_LAST last", "NULLS_FIRST_ON_ASC_LAST_ON_DESC sqlite mysql", "NULLS_LAST_ON_ASC_FIRST_ON_DESC postgres", "NULLS_FIRST first")

// choice is a setting whose option i has the bits of i as its flags. Each option is its name and then its other spellings.
func choice(flags func(*Settings) []*bool, options ...string) setting {
	names := mapped(options, func(option string) string { return strings.Fields(option)[0] })
	get := func(s Settings) plan.Value {
		i := 0
		for bit, flag := range flags(&s) {
			if *flag {
				i |= 1 << bit
			}
		}
		return plan.Value{Str: names[i]}
	}
	return setting{plan.String, get, func(s *Settings, v plan.Value, pos fault.Pos) {
		word := strings.ReplaceAll(syntax.Fold(v.Str), " ", "_")
		i := slices.IndexFunc(options, func(option string) bool { return slices.Contains(strings.Fields(syntax.Fold(option)), word) })
		if i < 0 {
			fail(pos, "no option %q%s", v.Str, suggest(v.Str, names, "options"))
		}
		for bit, flag := range flags(s) {
			*flag = i>>bit&1 == 1
		}
	}}
}

// startingFlags has the settings of DuckDB that gqe takes only when it starts.
var startingFlags = map[string]string{
	"threads": "--threads", "worker_threads": "--threads", "memory_limit": "--host-memory", "max_memory": "--host-memory",
	"temp_directory": "--spill-dir", "max_temp_directory_size": "--spill-limit",
}

// otherSettings are those of DuckDB's that scripts often set.
var otherSettings = strings.Fields(`calendar default_collation enable_external_access enable_profiling enable_progress_bar
	error_on_division_by_zero explain_output ieee_floating_point_ops max_expression_depth order_by_non_integer_literal pivot_limit
	preserve_identifier_case preserve_insertion_order scalar_subquery_error_on_multiple_rows schema search_path`)

func settingNamed(name string, pos fault.Pos) setting {
	key := syntax.Fold(name)
	s, known := settings[key]
	switch names := slices.Sorted(maps.Keys(settings)); {
	case known:
	case startingFlags[key] != "":
		refuse(pos, "the setting %s is not supported; start gqe with %s", key, startingFlags[key])
	case slices.Contains(otherSettings, key):
		refuse(pos, "the setting %s is not supported; the settings are %s", key, someOf(names))
	default:
		fail(pos, "no setting %q%s", name, suggest(name, names, "settings"))
	}
	return s
}

func (b *binder) set(c *syntax.Set) *Configure {
	s, out := settingNamed(c.Name.Text, c.Name.Pos()), &Configure{b.env.Settings}
	v, pos := s.get(Settings{HomeZone: b.env.Settings.HomeZone}), c.Pos()
	if c.Value != nil {
		pos = c.Value.Pos()
		if v = b.constant(cast(b.expr(c.Value, scope{}.inner("SET")), plan.Of(s.kind), pos), "SET", pos); v.Null {
			fail(pos, "a setting cannot be NULL; RESET gives it its default")
		}
	}
	s.set(&out.Settings, v, pos)
	return out
}

func (b *binder) settingValue(name string, pos fault.Pos) *plan.Expr {
	s := settingNamed(name, pos)
	return plan.Lit(plan.Of(s.kind), s.get(b.env.Settings)).At(pos)
}

func (b *binder) currentSetting(e *syntax.Call, s scope) *plan.Expr {
	if checkPlain(e); len(e.Args) != 1 {
		fail(e.Pos(), "current_setting takes the name of one setting")
	}
	pos := e.Args[0].Pos()
	return b.settingValue(b.constant(cast(b.expr(e.Args[0], s), plan.Of(plan.String), pos), "current_setting", pos).Str, pos)
}
