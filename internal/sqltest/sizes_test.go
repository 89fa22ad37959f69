package sqltest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/cputime"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

// chain joins n copies of a term. In each, # is its number from 1, and @ the number before.
func chain(n int, term, separator string) string {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(term)
	}
	return strings.Join(terms, separator)
}

func wide(n int) string {
	return "create table w as select " + chain(n, "i + @ as c#", ", ") + " from range(100) t(i);"
}

// shape is a script that grows with n, and whose last result is one row that ends in n.
type shape struct {
	name string
	n    int // the largest that is tried
	sql  func(n int) string
}

func counting(rows, format, term, separator string) func(int) string {
	return func(n int) string {
		return "select count(*) from " + strings.ReplaceAll(rows, "$", fmt.Sprint(n)) + fmt.Sprintf(format, chain(n, term, separator))
	}
}

var shapes = []shape{
	{"IN list", 100_000, counting("range(10 * $) t(i)", " where i in (%s)", "#", ", ")},
	{"IN list whose operand can fail", 100_000, counting("range(10 * $) t(i)", " where i::varchar::integer in (%s)", "#", ", ")},
	{"IN list of pairs", 20_000, counting("range(10 * $) t(i)", " where (i, i - 1) in (%s)", "(#, @)", ", ")},
	{"OR chain", 100_000, counting("range(10 * $) t(i)", " where %s", "i = #", " or ")},
	{"AND chain", 20_000, func(n int) string {
		return fmt.Sprintf("select max(i) - 1 from range(%d - 98, %[1]d + 2) t(i) where %s", n, chain(n, "i <> #", " and "))
	}},
	{"CASE", 20_000, func(n int) string {
		return fmt.Sprintf("select max(case %s end) from range(%d - 99, %[2]d + 1) t(i)", chain(n, "when i = # then #", " "), n)
	}},
	{"VALUES", 100_000, counting("", "(values %s)", "(#, 'row #', #.5)", ", ")},
	{"UNION ALL", 10_000, counting("", "(%s)", "select #", " union all ")},
	{"EXCEPT", 4000, counting("(from range(2 * $) except ", "%s)", "select #", " except ")},
	{"joined tables", 64, func(n int) string {
		return fmt.Sprintf("select count(*) from range(%d) t0(i) %s", n, chain(n-1, "join range(100) t#(i) on t#.i = t@.i", " "))
	}},
	{"CTEs that each read the last twice", 100, func(n int) string {
		return fmt.Sprintf("with c0 as (select 0 as i), %s from c%d", chain(n, "c# as (select i + 1 as i from c@ join c@ again using (i))", ", "), n)
	}},
	{"columns, joined and sorted", 5000, func(n int) string {
		return wide(n) + "select * from w left join (select 1 as c1) using (c1) order by c1 limit 1 offset 1"
	}},
	{"columns, each named and summed", 5000, func(n int) string { return wide(n) + "select " + chain(n, "sum(c#)", ", ") + " from w where c1 = 1" }},
	{"columns, distinct", 5000, func(n int) string { return wide(n) + "select distinct * from w order by c1 limit 1 offset 1" }},
	{"columns, each with a median", 2000, func(n int) string {
		return wide(n) + "select (median(columns(*)) - 48.5)::integer from w"
	}},
	{"columns, each counted distinct in groups", 2000, func(n int) string {
		return wide(n) + fmt.Sprintf("select count(distinct columns(*)) + %d - 50 from w group by c1 %% 2 limit 1", n)
	}},
	{"columns, summarized", 1000, func(n int) string { return wide(n) + "select max(min::integer) + 1 from (summarize w)" }},
	{"columns, unpivoted", 5000, func(n int) string {
		return wide(n) + "select count(distinct name) from (unpivot w on columns(*)) where value = name[2:]::integer + 7"
	}},
	{"bytes of a string, grouped", 100_000_000, func(n int) string {
		return "select length(upper(s)) from (values ('" + strings.Repeat("x", n) + "'), ('y')) t(s) group by s order by s limit 1"
	}},
}

// lastValue runs a script on a fresh engine, and gives the end of its one row and the CPU time that it took.
func lastValue(t *testing.T, script string) (string, time.Duration) {
	o := optionsFor(t, onCPU)
	o.Verify = false
	e, before := openEngine(t, o), cputime.Used(t)
	first, last, hasTwo := strings.Cut(script, ";")
	if !hasTwo {
		last = first
	} else if _, err := query(t.Context(), e, first); err != nil {
		t.Fatal(describe(err))
	}
	got, err := query(t.Context(), e, last)
	if err != nil {
		t.Fatal(describe(err))
	}
	spent, rows := cputime.Used(t)-before, got.cells(func(_ int, text []byte) string { return string(text) })
	if len(rows) != 1 {
		t.Fatalf("got %d rows", len(rows))
	}
	return rows[0][len(rows[0])-1], spent
}

// TestLargeQueries only checks answers, at a small size, unless GQE_FULL=1. It is not parallel, since it reads the process's CPU time.
func TestLargeQueries(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			sizes, times := []int{min(s.n, 300)}, []time.Duration{}
			if full() {
				sizes = []int{s.n / 4, s.n}
			}
			for _, n := range sizes {
				got, spent := lastValue(t, s.sql(n))
				if times = append(times, spent.Round(10*time.Millisecond)); got != fmt.Sprint(n) {
					t.Errorf("got %s, want %d", got, n)
				}
			}
			// Four times is linear, and sixteen quadratic.
			if t.Logf("%v take %v", sizes, times); full() && times[1] > 8*times[0]+500*time.Millisecond {
				t.Error("the time grows too fast")
			}
		})
	}
}

func TestMoreRowsThanAnIntegerCounts(t *testing.T) {
	if !full() {
		t.Skip("it needs GQE_FULL=1")
	}
	const rows = "range(2200000000) t(i)"
	for name, c := range map[string][2]string{
		"sum":        {"select sum(i) + count(*) from " + rows, "2420000001100000000"},
		"group":      {"select count(*) from " + rows + " group by i = 5 order by 1 desc limit 1", "2199999999"},
		"join":       {"select count(*) from range(70000), range(70000)", "4900000000"},
		"offset":     {"from " + rows + " limit 1 offset 2199999998", "2199999998"},
		"limit":      {"select count(*) from (from range(4400000000) limit 4300000000)", "4300000000"},
		"row_number": {"select max(n) from (select row_number() over () as n from " + rows + ")", "2200000000"},
	} {
		t.Run(name, func(t *testing.T) {
			got, spent := lastValue(t, c[0])
			if t.Log(spent.Round(time.Second)); got != c[1] {
				t.Errorf("got %s, want %s", got, c[1])
			}
		})
	}
}

func TestPastTheLimits(t *testing.T) {
	if !full() {
		t.Skip("it needs GQE_FULL=1")
	}
	e := openEngine(t, optionsFor(t, onCPU))
	relations := func(n int) engine.Request { return engine.Request{Plan: []byte(strings.Repeat("\x1a\x00", n))} }
	sql := func(parts ...string) engine.Request { return engine.Request{SQL: strings.Join(parts, "")} }
	for _, c := range []struct {
		want    string
		request func() engine.Request
	}{
		{"longer than 256 MiB", func() engine.Request { return sql("select 1", strings.Repeat(" ", limit.Text)) }},
		{"10000000 words", func() engine.Request { return sql("select 1 in (1", strings.Repeat(",1", limit.Tokens), ")") }},
		{"5000000 expressions", func() engine.Request {
			return sql("select length('", strings.Repeat(" ", 1<<20), "') as x0, ", chain(60, "x@ + x@ as x#", ", "))
		}},
		{"longer than 256 MiB", func() engine.Request { return relations(limit.Text/2 + 1) }},
		{"10000000 fields", func() engine.Request { return relations(limit.Tokens + 1) }},
		{"10000000 fields", func() engine.Request {
			return engine.Request{Plan: []byte(`{"relations":[{}` + strings.Repeat(",{}", limit.Tokens) + "]}")}
		}},
	} {
		request, before := c.request(), cputime.Used(t)
		rows, err := e.Start(t.Context(), request)
		if err == nil {
			rows.Release()
		}
		if t.Logf("%s: %v", c.want, cputime.Used(t)-before); fault.KindOf(err) != fault.Query || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %.300v, want %q", err, c.want)
		}
	}
}
