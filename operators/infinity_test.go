package operators

import (
	"slices"
	"testing"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

func TestOnlyDatesThatMayBeInfiniteAreTested(t *testing.T) {
	column := plan.Column{ID: 1, Type: plan.Of(plan.Date)}
	day, end := plan.Ref(column), column.Type.Infinity()
	for name, args := range map[string][]*plan.Expr{
		"year": {day}, "+": {day, plan.Lit(plan.Of(plan.Int32), plan.IntValue(1))}, "date_trunc": {plan.StringLit("month"), day},
	} {
		e, err := functions.Bind(name, args, 0)
		if err != nil {
			t.Fatal(err)
		}
		for r, want := range map[wide.Range]bool{wide.Between(0, 20000): false, wide.Between(0, end): true, wide.Between(-end, 0): true} {
			err := new(Runner).with(1, func(f *flow) error {
				stored := &memory.Column{Storage: memory.I32, Data: new(memory.Buffer), Range: r}
				f.columns[column.ID] = func() datum { return f.read(stored, f.Row()) }
				f.eval(e, pipeline.True)
				if got := slices.ContainsFunc(f.Shape().Steps, func(s pipeline.Step) bool { return s.Op == pipeline.Eq }); got != want {
					t.Errorf("%s of dates in %v: compares them is %t, want %t", name, r, got, want)
				}
				return f.err
			})
			if err != nil {
				t.Error(err)
			}
		}
	}
}
