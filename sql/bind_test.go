package sql_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/plan"
)

// results are queries with the names and types that DuckDB gives their columns.
var results = [][2]string{
	{"select 1, 2147483648, -9223372036854775809, 00.50, 1e0, 'a', true",
		"1 INTEGER; 2147483648 BIGINT; -9223372036854775809 HUGEINT; 00.50 DECIMAL(4,2); 1e0 DOUBLE; 'a' VARCHAR; true BOOLEAN"},
	{"select O_KEY, o_price * 2, o_day + interval '1 day' as Next from orders",
		"o_Key BIGINT; (o_price * 2) DECIMAL(18,2); Next TIMESTAMP"},
	{"select count(*), sum(a), avg(b), min(s) filter (where a > 1) from t",
		"count_star() BIGINT; sum(a) HUGEINT; avg(b) DOUBLE; min(s) FILTER (WHERE (a > 1)) VARCHAR"},
	{"from t, u", "a INTEGER; b INTEGER; s VARCHAR; a BIGINT; c INTEGER"},
	{"from (from t, u)", "a INTEGER; b INTEGER; s VARCHAR; a_1 BIGINT; c INTEGER"},
	{"from t natural join u", "a INTEGER; b INTEGER; s VARCHAR; c INTEGER"},
	{"from t full join u using (a)", "a BIGINT; b INTEGER; s VARCHAR; c INTEGER"},
	{"from u anti join t on b = c", "a BIGINT; c INTEGER"},
	{"select a as x, b from t union select 1.5, 'z' order by 1", "x DECIMAL(11,1); b VARCHAR"},
	{"select distinct s from t order by a + b limit 3", "s VARCHAR"},
	{"with c(x) as (from u) select c.*, (select max(b) from t where a = x) as m from c", "x BIGINT; c INTEGER; m INTEGER"},
	{"values (1, 'a'), (2147483648, null)", "col0 BIGINT; col1 VARCHAR"},
	{"from range(3), range(3) i, generate_series(3) g(j)", "range BIGINT; i BIGINT; j BIGINT"},
	{"select k from orders o(k, tags) where exists (select * from orders where o_key > k)", "k BIGINT"},
	{"select a from t group by a having a in (select c from u where c < sum(b))", "a INTEGER"},
}

func TestNamesAndTypes(t *testing.T) {
	for _, c := range results {
		q := mustBind(t, c[0])
		var got []string
		for i, col := range q.Root.Columns() {
			got = append(got, q.Names[i]+" "+col.Type.String())
		}
		if got := strings.Join(got, "; "); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
		if err := verify(t.Context(), q); err != nil {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}

func TestFiles(t *testing.T) {
	for text, want := range map[string]string{
		"select day.x from 'logs/day.1.parquet'":                      "logs/day.1.parquet",
		`from "logs/*.parquet"`:                                       "logs/*.parquet",
		"from 'logs/'":                                                "logs/",
		"select day.x from day.parquet":                               "day.parquet",
		"select read_parquet.x from read_parquet('a')":                "a",
		"select f.y from parquet_scan(['a.pq', 'b.parquet']) f(y)":    "a.pq+b.parquet",
		`with "a.parquet" as (from t) from read_parquet('a.parquet')`: "a.parquet",
		"from 't'": "t",
	} {
		if got := find[*plan.Scan](mustBind(t, text).Root)[0].Table.Name(); got != want {
			t.Errorf("%s reads %s, want %s", text, got, want)
		}
	}
}

func TestScanLeavesOutWhatItCannotRead(t *testing.T) {
	scan := find[*plan.Scan](mustBind(t, "select count(*) from orders").Root)[0]
	if want := []int{0, 2, 3}; !slices.Equal(scan.Fields, want) {
		t.Errorf("got fields %v, want %v", scan.Fields, want)
	}
}

func TestUsesOfACTEShareIt(t *testing.T) {
	uses := find[*plan.CTERef](mustBind(t, "with c as (from t) from c x join c y on x.a = y.b").Root)
	if len(uses) != 2 || uses[0].CTE != uses[1].CTE || uses[0].Cols[0].ID == uses[1].Cols[0].ID {
		t.Errorf("got %+v", uses)
	}
}

func TestCorrelatedCTEIsCopied(t *testing.T) {
	q := mustBind(t, "select (with c as (select c from u where c < b), d as (from u) select count(*) from c x, c y, d) from t")
	sub := q.Root.(*plan.Project).Values[0].Subquery.Root
	if scans, uses := find[*plan.Scan](sub), find[*plan.CTERef](sub); len(scans) != 2 || len(uses) != 1 {
		t.Errorf("got %d scans and %d references, want 2 and 1", len(scans), len(uses))
	}
}

func TestEqualAggregatesAreComputedOnce(t *testing.T) {
	q := mustBind(t, "select sum(b) as x, x + 1, sum(distinct b) from t group by a, t.a having SUM(t.b) > 1 order by x * 2")
	if g := find[*plan.Aggregate](q.Root)[0]; len(g.Keys) != 1 || len(g.Aggs) != 2 {
		t.Errorf("got %d keys and %d aggregates, want 1 and 2", len(g.Keys), len(g.Aggs))
	}
}

func TestSeriesLength(t *testing.T) {
	for call, want := range map[string]int64{
		"range(0)": 0, "range(-1)": 0, "generate_series(0)": 1, "range(1, 10, 3)": 3, "generate_series(1, 10, 3)": 4,
		"range(10, 1, -3)": 3, "range(1, 10, -3)": 0, "range(null)": 0, "range(9223372036854775807)": math.MaxInt64,
		"range(9223372036854775807, -9223372036854775808, -9223372036854775808)": 2,
	} {
		if got := find[*plan.Series](mustBind(t, "from "+call).Root)[0].Count; got != want {
			t.Errorf("%s has %d rows, want %d", call, got, want)
		}
	}
}
