package optimizer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/optimizer"
	"github.com/gqe/gqe/plan"
)

func optimize(t *testing.T, ts tables, text string) (*plan.Staged, error) {
	t.Helper()
	evaluate := evaluator(t)
	return optimizer.Optimize(t.Context(), bind(t, ts, evaluate, text), optimizer.Options{Evaluate: evaluate, Verify: true})
}

// Asking for statistics loads a column.
func TestOnlyColumnsThatAreReadAreDescribed(t *testing.T) {
	ts := readTables(t, false)
	_, err := optimize(t, ts, "select item from (select *, amount + 1 from fact) f join shops on shop = shops.id where exists (from items)")
	must(t, err)
	for name, read := range map[string][]string{"fact": {"item", "shop"}, "shops": {"id"}, "items": nil} {
		for _, asked := range ts[name].asked {
			if !slices.Contains(read, asked) {
				t.Errorf("%s.%s was described, and is not read", name, asked)
			}
		}
	}
	if len(ts["fact"].asked) == 0 {
		t.Error("the join was planned without statistics")
	}
}

func TestFailuresEndPlanning(t *testing.T) {
	const query = "select amount from fact, shops where shop = shops.id"
	ts := readTables(t, false)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optimizer.Optimize(ctx, bind(t, ts, nil, query), optimizer.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled planning gave %v", err)
	}
	ts["shops"].err = errors.New("the file is truncated")
	if _, err := optimize(t, ts, query); err == nil || !strings.Contains(err.Error(), "truncated") {
		t.Errorf("planning over an unreadable table gave %v", err)
	}
}

func TestVerifierFindsBrokenPlans(t *testing.T) {
	for want, damage := range map[string]func(*plan.Project){
		"does not exist": func(p *plan.Project) { p.Values[0] = plan.Ref(plan.Column{ID: 99, Type: p.Cols[0].Type}) },
		"its value is":   func(p *plan.Project) { p.Values[0] = plan.StringLit("") },
		"defined twice":  func(p *plan.Project) { p.Input = &plan.Join{Left: p.Input, Right: p.Input} },
		"condition is":   func(p *plan.Project) { p.Input = &plan.Filter{Input: p.Input, Cond: plan.IntLit(1)} },
	} {
		q := bind(t, readTables(t, false), nil, "select id from shops")
		damage(q.Root.(*plan.Project))
		if _, err := optimizer.Optimize(t.Context(), q, optimizer.Options{Verify: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// each formats i and i-1, for i from 1 to n.
func each(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		b.WriteString(strings.NewReplacer("$i", fmt.Sprint(i), "$p", fmt.Sprint(i-1)).Replace(format))
	}
	return b.String()
}

func nested(n int, open string) string {
	return "select id from shops t0 where true" + each(n, open) + strings.Repeat(")", n)
}

func TestAPlanThatDoublesAtEachLevelIsRefused(t *testing.T) {
	_, err := optimize(t, readTables(t, false), nested(30, " and size not in (select size from shops t$i where t$i.id < t$p.id"))
	if err == nil || !strings.Contains(err.Error(), "too deeply nested") {
		t.Errorf("got %v", err)
	}
}

// A pass that is exponential in any of these would never finish.
func TestLargeQueries(t *testing.T) {
	from := func(n int) string { return "select t0.id from shops t0" + each(n, ", shops t$i") + " where true" }
	for name, c := range map[string]struct {
		text  string
		keyed bool // no join may lack a key
	}{
		"clique":        {from(9) + each(9, " and t$i.id = t$p.id"), true},
		"star":          {from(40) + each(40, " and t$i.id = t0.id + $i"), true},
		"chain":         {from(63) + each(63, " and t$i.id = t$p.size"), true},
		"long chain":    {from(80) + each(80, " and t$i.id = t$p.size"), true},
		"product":       {from(30), false},
		"left joins":    {"select t70.id from shops t0" + each(70, " left join shops t$i on t$i.id = t$p.size"), true},
		"list":          {"select id from fact where item in (0" + each(20000, ", $i") + ")", true},
		"or":            {"select id from fact where false" + each(900, " or item = $i and shop = $p"), true},
		"unions":        {"select id from (from shops" + each(300, " union all from shops") + ") where size = 1", true},
		"projections":   {each(60, "select x + x as x from (") + "select id::double as x from shops" + each(60, ") where x > $i"), true},
		"exists":        {nested(30, " and exists (from shops t$i where t$i.size = t$p.id"), true},
		"not in":        {nested(30, " and size not in (select size from shops t$i where true"), false},
		"correlated in": {nested(5, " and size not in (select size from shops t$i where t$i.id < t$p.id"), false},
		"scalars":       {nested(30, " and size < (select count(*) from shops t$i where t$i.id < t0.id"), false},
		"many scalars":  {"select 0" + each(40, ", (select max(kind) from items where id < shops.id + $i)") + " from shops", false},
		"ctes":          {"with c0 as (from shops)" + each(40, ", c$i as (select a.* from c$p a join c$p b using (id))") + " from c40", true},
	} {
		t.Run(name, func(t *testing.T) {
			staged, err := optimize(t, readTables(t, false), c.text)
			must(t, err)
			for _, s := range staged.Stages {
				if s.Rows < 0 || c.keyed && s.Exchange == plan.BroadcastExchange {
					t.Fatalf("stage %d is a %s of %d rows", s.ID, s.Exchange, s.Rows)
				}
			}
		})
	}
}
