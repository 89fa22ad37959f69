package workload

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/fault"
)

// PlanSuffix ends the name of a query that WithPlans adds.
const PlanSuffix = ".plan"

// WithPlans puts after each query its Substrait plan from dir, NAME.pb or NAME.json. A plan's result is checked against
// that of its SQL, so the queries must run in order.
func WithPlans(queries []Query, dir string) (both []Query, _ error) {
	for _, q := range queries {
		data, err := os.ReadFile(filepath.Join(dir, q.Name+".pb"))
		if errors.Is(err, fs.ErrNotExist) {
			data, err = os.ReadFile(filepath.Join(dir, q.Name+".json"))
		}
		if err != nil {
			return nil, fault.New(fault.Query, "cannot read %s.pb or %[1]s.json in %s: %w", q.Name, dir, err)
		}
		var want *answer.Table
		sql, plan := q, Query{Name: q.Name + PlanSuffix, SQL: q.SQL, Plan: data}
		sql.Check = func(got *answer.Table) error {
			want = got.Clone()
			return q.Check(got)
		}
		plan.Check = func(got *answer.Table) error {
			if want == nil {
				return errors.New("its SQL failed, so there is nothing to compare with")
			}
			return want.CompareValues(got, q.SortedBy)
		}
		if q.Check == nil {
			return nil, fault.New(fault.Query, "plans need known answers; use a scale factor that has them, or --answers")
		}
		both = append(both, sql, plan)
	}
	return both, nil
}
