package syntax

import (
	"errors"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestExpressions(t *testing.T) {
	for _, c := range [][2]string{
		{"1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"},
		{"-a ^ 2 ** b", "(((-(a)) ^ 2) ** b)"},
		{"-1::int", "(-(CAST(1 AS INTEGER)))"},
		{"a or not b = 1 and c and (d and e)", "(a OR ((NOT (b = 1)) AND c AND d AND e))"},
		{"a || b like c is null", "(((a || b) ~~ c) IS NULL)"},
		{"a not between 1 and 2 and b", "((NOT (a BETWEEN 1 AND 2)) AND b)"},
		{"a<>-1", "(a != -1)"},
		{"a not ilike b escape c", "(NOT ilike_escape(a, b, c))"},
		{"a is not distinct from b + 1", "(a IS NOT DISTINCT FROM (b + 1))"},
		{"a in (1, 2,)", "(a IN (1, 2))"},
		{"a in ((select 1) union all select 2)", "(a = ANY((SELECT 1) UNION ALL (SELECT 2)))"},
		{"a in ((select 1), 2)", "(a IN ((SELECT 1), 2))"},
		{"((select 1) + 1)", "((SELECT 1) + 1)"},
		{"case a when 1 then 2 end", "CASE  WHEN ((a = 1)) THEN (2) ELSE NULL END"},
		{"COUNT(*) filter (where x)", "count_star() FILTER (WHERE x)"},
		{"left(s, 1)", `"left"(s, 1)`},
		{"substring(s for 2 from 3)", `"substring"(s, 3, 2)`},
		{"trim(trailing 'x' from s)", "rtrim(s, 'x')"},
		{"interval - 1", `("interval" - 1)`},
		{`t."a ""b""".year`, `t."a ""b"""."year"`},
		{"'a''b' /* x /* y */ */ -- z\n", "'a''b'"},
		{"'a'\n  'b'", "'ab'"},
		{`e'\x41\101\n\''`, "'AA\n'''"},
		{"$q$a$$'$q$", "'a$$'''"},
		{"\u00a0größe", `"größe"`},
		{"exists (from a, b left join c using (k) where x order by 1 desc limit 2)",
			"EXISTS(SELECT * FROM a , (b LEFT JOIN c USING (k)) WHERE x ORDER BY 1 DESC LIMIT 2)"},
	} {
		statements, err := Parse("select " + c[0])
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if got := Format(statements[0].Query.Body.(*Select).Items[0].Expr); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestScript(t *testing.T) {
	statements, err := Parse("\ufeff; select ';' -- a;\n;; from t /* b */")
	if err != nil || len(statements) != 2 || statements[0].Text != "select ';'" || statements[1].Text != "from t" {
		t.Errorf("got %+v, %v", statements, err)
	}
}

// checkErrors takes texts in which § marks the place that the error must name.
func checkErrors(t *testing.T, kind fault.Kind, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		before, after, _ := strings.Cut(c[0], "§")
		_, err := Parse(before + after)
		e, ok := errors.AsType[*fault.Error](err)
		if !ok || e.Kind != kind || int(e.Pos) != len(before)+1 || !strings.Contains(e.Error(), c[1]) {
			t.Errorf("%s\n got %#v: %v\nwant kind %d at %d: %s", c[0], e, err, kind, len(before)+1, c[1])
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	checkErrors(t, fault.Query, [][2]string{
		{"§selct 1", "expected a statement"},
		{"select 1 +§ ", "at the end of the text: expected an expression"},
		{"select (1§", `expected ")"`},
		{"select a b §c", "expected the end of the statement"},
		{"select 1; select §from t", "expected an expression"},
		{"select §'a", "never closed"},
		{"select §$$a", "never closed"},
		{"select 1 §/* /* */", "never closed"},
		{`select §""`, "cannot be empty"},
		{"select §`a`", `quote a name as "name"`},
		{"select '§\xff'", "not valid UTF-8"},
		{"select 1 < 2 §< 3", "do not chain"},
		{"from §order", "put it in double quotes"},
		{"from a join b §where x", "expected ON or USING"},
		{"select case when a then b§", "expected END"},
		{"from t order by a nulls §low", "FIRST or LAST"},
		{"select * exclude (a) rename (§A as b) from t", "named twice"},
		{"select #§a", "a column's number"},
		{"select a like §any (select 1)", "can only follow"},
		{"select a = any (1, §2)", "square brackets"},
		{"from t using sample §101%", "more than 100%"},
		{"from t tablesample §bernoulli(3)", "takes a percentage"},
		{"from t using sample 1% (§bernouli)", "reservoir, bernoulli or system"},
		{"from t using sample 1% (system, §1.5)", "whole number"},
		{"from t using sample §-1", "a number of rows"},
		{"pivot t§", "ON, USING or GROUP BY"},
		{"unpivot t on a into name k§", "expected VALUE"},
	})
}

func TestRefusals(t *testing.T) {
	checkErrors(t, fault.Unsupported, [][2]string{
		{"§alter table t add a int", "ALTER statement"},
		{"with recursive r §using key (a) as (select 1) from r", "USING KEY"},
		{"from t group by §cube (a, b, c, d, e, f, g, h, i, j, k, l, m)", "a GROUP BY with more than 4096 grouping sets"},
	})
}

func TestDepthLimit(t *testing.T) {
	const n = 500_000
	many := func(s string) string { return strings.Repeat(s, n) }
	for _, text := range []string{
		"select " + many("(") + "1" + many(")"),
		many("("),
		"from " + many("("),
		many("from ("),
		many("select ("),
		many("with c as ("),
		"select " + many("f("),
		"select " + many("["),
		"select " + many("not "),
		"select " + many("- "),
		"select " + many("case "),
		"select " + many("interval ("),
		"select 1" + many("+1"),
		"select 1" + many("::int"),
		"select 1" + many(" is null"),
		"from t" + many(",t"),
		"from t" + many(" cross join t"),
		"from t" + many(" join t"),
		"from t" + many(" union from t union all from t"),
		// No one chain is too long, but each is the first operand of the next.
		"select " + strings.Repeat("(", 100) + "1" + strings.Repeat(strings.Repeat("+1", 100)+")", 100),
	} {
		_, err := Parse(text)
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Pos == 0 || !strings.Contains(e.Error(), "1000 levels deep") {
			t.Errorf("%.40s: got %v", text, err)
		}
	}
}
