package explain

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/gqe/gqe/plan"
)

func twoStages() *plan.Staged {
	n := plan.Column{ID: 1, Name: "n", Type: plan.Of(plan.Int64)}
	first := &plan.Stage{Root: &plan.Series{Col: n, Step: 1, Count: 1500}, Exchange: plan.RangeExchange, Rows: 1500}
	sorted := &plan.Sort{
		Input: &plan.StageInput{Stage: first, From: []plan.ColumnID{1}, Cols: []plan.Column{n}},
		Keys:  []plan.SortKey{{Expr: plan.Ref(n), Desc: true}, {Expr: plan.StringLit(`"\`)}}, Top: 1,
	}
	return &plan.Staged{Stages: []*plan.Stage{first, {ID: 1, Root: sorted, Ordered: true, Rows: 1}}, Names: []string{"n"}}
}

func written(t *testing.T, write func(io.Writer, *plan.Staged, Figures) error) string {
	var b strings.Builder
	if err := write(&b, twoStages(), Figures{Stages: []StageStats{{Rows: 1500, Bytes: 3000, Seconds: 0.002, Notes: []string{"a note"}}}}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextAndDot(t *testing.T) {
	text, dot := written(t, Text), written(t, Dot)
	for want, got := range map[string]string{
		"stage 0: range, about 1,500 rows\n  # actual: 1,500 rows": text,
		"2.000 ms\n  # a note\n  series":                           text,
		"(top 1)\n    read stage 0 [n]\n":                          text,
		`[label="sort n desc, '\"\\' (top 1)"]`:                    dot,
		`n0 -> n2 [style=dashed, label="range"]`:                   dot,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestJSON(t *testing.T) {
	var got struct{ Stages []stage }
	text := written(t, JSON)
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	if s := got.Stages; len(s) != 2 || s[0].Actual.Rows != 1500 || s[1].Actual != nil || *s[1].Root.Inputs[0].Stage != 0 {
		t.Errorf("got %s", text)
	}
}

func TestBrackets(t *testing.T) {
	one, number := plan.IntLit(1), plan.Of(plan.Int64)
	difference := plan.Call(plan.OpSub, number, one, one)
	for want, e := range map[string]*plan.Expr{
		"1 - 1 - (1 - 1)": plan.Call(plan.OpSub, number, difference, difference),
		"(1 - 1) * 1":     plan.Call(plan.OpMul, number, difference, one),
	} {
		if got := (namer{}).expr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
