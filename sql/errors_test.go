package sql_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// In these tables, § marks the place that the error must name.

var mistakes = [][2]string{
	{"select sum(§o_prcie) from orders", `no column "o_prcie" in orders; did you mean "o_price"?`},
	{"select §price from orders", `did you mean "o_price"?`},
	{"select §zebra from t, u", `no column "zebra" in t, u; the columns are a, b, s, a, c`},
	{"select t.§c from t, u", `no column "c" in t`},
	{"select 1 from t where exists (select §o_dya from u, orders)", `did you mean "o_day"?`},
	{"select a as total from t order by §totl", `did you mean "total"?`},
	{"select §a", `no column "a": SELECT reads no table here`},
	{"select a from t union all select a from u order by §zebra", `no column "zebra" in the result; the columns are a`},
	{"select §ordrs.o_key from orders", `no table "ordrs" in FROM; did you mean "orders"?`},
	{"select §t.a from t x", `no table "t" in FROM; the tables are x`},
	{"select §v.* from t", `no table "v" in FROM`},
	{"select 1;\nfrom §Ordres", `no table "Ordres"; did you mean "orders"?`},
	{"with recent as (from t) from §recnt", `did you mean "recent"?`},
	{"from §elsewhere.t", `no table "elsewhere.t"`},
	{"from §'missing.parquet'", "no file missing.parquet"},
	{"from read_parquet(§'missing.parquet')", "no file missing.parquet"},
	{"from read_parquet(§1)", "must be a string"},
	{"from §read_parquet([])", "takes a path"},
	{"from §rnage(3)", `did you mean "range"?`},
	{"from §range()", "takes (stop)"},
	{"from range(§1.5)", "must be BIGINT, not DECIMAL(2,1)"},
	{"from §generate_series(9223372036854775807)", "more than a BIGINT counts"},
	{"select §uper(s) from t", `did you mean "upper"?`},
	{"select §abs(distinct a) from t", "not an aggregate"},
	{"select 1::§intger", `did you mean "integer"?`},
	{"select 1::§decimal(39)", "precision from 1 to 38"},
	{"select 1::§date(1)", "no parameters"},
	{"select o_day §* 2 from orders", "no function matches"},
	{"select 1 from orders where §o_day", "cannot cast DATE to BOOLEAN"},
	{"select §a from t, u", "ambiguous; write t.a or u.a"},
	{"select §t.a from t, t", `two tables are called "t"`},
	{"select §*", "needs a FROM"},
	{"select abs(§*) from t", "only as a whole item"},
	{"from t join u using (§b)", `no column "b" on the right side`},
	{"from t x(p, q, r, §z)", "has 3 columns, but is given 4"},
	{"select a, §b + 1 from t group by a", `"b" must be in GROUP BY`},
	{"select §* from t group by a", `"b" must be in GROUP BY`},
	{"select (select §b), (select sum(a)) from t", `"b" must be in GROUP BY`},
	{"select §a from t full join u using (a) group by b", `"a" must be in GROUP BY`},
	{"from t join u on §count(*) > 1", "not allowed in a join condition"},
	{"select 1 from t where (select §max(b)) > 1", "not allowed in WHERE"},
	{"select §sum(a) as x from t where x > 1", "not allowed in WHERE"},
	{"values (§count(*))", "not allowed in VALUES"},
	{"select a from t group by §0", "GROUP BY 0 is out of range"},
	{"select a from t limit §a", `no column "a": LIMIT reads no table here`},
	{"values (1), §(1, 2)", "has 2 values, but the first has 1"},
	{"select o_day from orders union all §select 1", "mixes DATE and INTEGER"},
	{"select (1, 2) in (§select 1)", "must give 2 columns, not 1"},
	{"select (1, 2) = §(1, 2, 3)", "has 3 values"},
	{"select * exclude (§o_prcie) from orders", `no column "o_prcie" for EXCLUDE; did you mean "o_price"?`},
	{"select u.* replace (1 as §b) from t, u", `no column "b" for REPLACE`},
	{"select §* exclude (a, c) from u", "finds no columns"},
	{"select §a.* from t", "only a table or a struct"},
	{"select §#4 from t", "FROM has 3 columns"},
	{"select columns(§'z') from t", "finds no columns among a, b, s"},
	{"select columns(§'(') from t", "not a regular expression"},
	{"select columns(§1) from t", "COLUMNS takes"},
	{"select columns('a') + §columns('b') from t", "two different"},
	{`select columns('a') as §"\1" from t`, "no such group"},
	{"select §*columns(*) from t", "several arguments"},
	{"select 1 from t group by §columns(*)", "allowed only in"},
	{"from t union by name §select 1 x, 2 x", `two columns called "x"`},
	{"from t §right join (select b) on true", "reads the left"},
	{"from t §asof join (select b as c) on b > c", "reads the left"},
	{"from t, (select §sum(b))", "not allowed in FROM"},
	{"from t §asof join u on t.a = u.a", "needs an inequality"},
	{"from t asof join u on t.a > u.a and b §< c", "only one inequality"},
	{"select unnest(§a) from t", "a list or a struct"},
	{"from unnest(§1)", "takes a list"},
	{"select unnest(§unnest([[1]]))", "recursive := true"},
	{"select unnest([1], §recursiv := 1::bigint)", `did you mean "recursive"?`},
	{"select §unnest({'a': 1}) + 1", "whole item"},
	{"from t where §unnest([a]) = 1", "not allowed in WHERE"},
	{"select §unnest([1]) as x from t having x > 1", "not allowed in HAVING"},
	{"select §unnest([1]) as x, rank() over () qualify x > 1", "not allowed in QUALIFY"},
	{"select sum(§unnest([1])) over ()", "not allowed in a window function"},
	{"from §range(date '2020-01-01', date '2020-01-02')", "step is an INTERVAL"},
	{"with recursive r as (select 1 union §select 1, 2 from r) from r", "has 2 columns, but the first has 1"},
	{"with recursive r as (select 1 §union from r limit 1) from r", "cannot have ORDER BY, LIMIT"},
	{"with recursive r as (§select null union select 1 from r) from r", "write NULL::INTEGER"},
	{"pivot t on s in ('x') using §a", "needs an aggregate"},
	{"pivot t on s in ('x', §x)", "twice"},
	{"pivot t on (a, s) in (§'x')", "is on 2"},
	{"unpivot t on §(a, b)", "names 1 value, but this has 2"},
	{"§unpivot t on a, s", "cannot mix"},
}

var refusals = [][2]string{
	{"select §o_tags from orders", `"o_tags" is not supported: it is a LIST`},
	{"select o_key, §* from orders", `"o_tags" is not supported: it is a LIST`},
	{"select §y from orders o(x, y)", "it is a LIST"},
	{"from orders §natural join orders o", "it is a LIST"},
	{"select count(§t.*) from t", "inside an expression"},
	{"select (1, 2) §< any (from u)", "a row of values"},
	{"from t asof full join u on t.a > u.a and b + c §= 1", "ASOF RIGHT or FULL"},
	{"select (pivot (select b) on §b) from t", "list them with IN"},
	{"from §'a.xlsx'", ".xlsx file"},
	{"from §read_text('a')", "read_text"},
	{"from read_csv('a', §comment := '#')", "option comment"},
	{"from read_csv('a', types = {'a': §'INT[]'})", "INTEGER[] in types"},
	{"select '1'::§varint", "VARINT"},
	{"select §170141183460469231731687303715884105728", "beyond HUGEINT"},
}

func TestErrors(t *testing.T) {
	for kind, cases := range map[fault.Kind][][2]string{fault.Query: mistakes, fault.Unsupported: refusals} {
		for _, c := range cases {
			before, after, _ := strings.Cut(c[0], "§")
			_, err := bind(t.Context(), tables, before+after)
			e, ok := errors.AsType[*fault.Error](err)
			if !ok || e.Kind != kind || int(e.Pos) != len(before)+1 || !strings.Contains(e.Error(), c[1]) {
				t.Errorf("%s\n got %#v: %v\nwant kind %d at %d: %s", c[0], e, err, kind, len(before)+1, c[1])
			}
		}
	}
}

func TestEvaluationErrorHasAPlace(t *testing.T) {
	statements, _ := sql.Parse("from t limit 'ten'")
	failing := func(*plan.Expr) (plan.Value, error) { return plan.Value{}, errors.New("not a number") }
	_, err := sql.Bind(t.Context(), statements[0], sql.Env{Tables: tables, Evaluate: failing})
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Pos != 14 {
		t.Errorf("got %#v", err)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bind(ctx, tables, "select 1"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// numbered joins format(i, i-1) for i from 1 to n.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, format, i, i-1)
	}
	return b.String()
}

func nested(n int, before, middle, after string) string {
	return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
}

// The parser passes all of these: they grow only when names and operands are written out.
func TestRunawayPlans(t *testing.T) {
	const deep, large = "levels deep", "too large"
	for _, c := range [][2]string{
		{"select a as x0" + numbered(600, ", x%[2]d + 1 as x%[1]d") + " from t where x600 > 0", deep},
		{"with c0 as (from t)" + numbered(2000, ", c%d as (from c%d)") + " from c2000", deep},
		{"with c0 as (from t)" + numbered(20, ", c%d as "+nested(30, "(from ", "c%d", ")")) + numbered(20, "from c%[1]d union all ") + "from t", deep},
		{"select a as x0" + numbered(60, ", x%[2]d + x%[2]d as x%[1]d") + " from t", large},
		{"from " + nested(5, "(select *"+strings.Repeat(", *", 200)+" from ", "t", ")"), large},
		{"select " + nested(60, "nullif(", "a", ", 1)") + " as x from t", large},
		{"select " + nested(60, "(", "a", " between false and true)") + " as x from t", large},
		{"select " + nested(60, "((select ", "true", ") between false and true)") + " as x", large},
		{"select " + nested(60, "case ", "a", " when 1 then 2 when 2 then 1 end") + " from t", large},
		{"select (with c0 as (select a)" + numbered(60, ", c%[1]d as (from c%[2]d union all from c%[2]d)") + " from c60) from t", large},
		{"select 0" + strings.Repeat(", 1", limit.Columns), "more than 20000 columns"},
		{"values (0" + strings.Repeat(", 1", limit.Columns) + ")", "more than 20000 columns"},
	} {
		_, err := bind(t.Context(), tables, c[0])
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Pos == 0 || !strings.Contains(e.Error(), c[1]) {
			t.Errorf("%.100s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestLongExpressionsThatBeginAlikeAreNotTakenForEachOther(t *testing.T) {
	long := "(select 1) + length('" + strings.Repeat("x", 1<<20) + "')"
	for query, want := range map[string]string{
		"select list(distinct # + 1 + a order by # + 1 - a) from t":          "only by its arguments",
		"select # + 1 + a from t group by # + 1 - a":                         "GROUP BY",
		"select # + 1 + a as x from t union all select 1 order by # + 1 - a": `"a"`,
		"select columns(lambda c: # > 1) + columns(lambda c: # > 2) from t":  "two different COLUMNS",
	} {
		if _, err := bind(t.Context(), tables, strings.ReplaceAll(query, "#", long)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %.200v, want %s", query, err, want)
		}
	}
	mustBind(t, "select "+long+" + a, count(*) from t group by 1")
}

func TestWideAndFairlyDeepQueriesBind(t *testing.T) {
	for _, text := range []string{
		"from t where a = 0" + numbered(5000, " or a = %d and b = %d"),
		"from t where a in (0" + numbered(5000, ", %d, %d") + ")",
		"select 0, 0" + numbered(5000, " union all select %d, %d"),
		"values (0, 0)" + numbered(5000, ", (%d, %d)"),
		"select case a" + numbered(5000, " when %d then %d") + " end from t",
		"select a" + strings.Repeat(" + 1", 900) + " from t",
		"from " + nested(150, "(from ", "t", ")"),
		"with c0 as (from t)" + numbered(400, ", c%d as (from c%d)") + " from c400",
		"with c0 as (from t)" + numbered(60, ", c%[1]d as (from c%[2]d union all from c%[2]d)") + " from c60",
		"select t0.a from t t0" + numbered(200, " join t t%[1]d on t%[1]d.a = t%[2]d.b"),
	} {
		mustBind(t, text)
	}
}
