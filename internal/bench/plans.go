package bench

import (
	"fmt"
	"io"

	"github.com/gqe/gqe/internal/bench/workload"
)

// WritePlanRatio says how long the Substrait plans took beside their SQL. It writes nothing if none ran.
func (r *Report) WritePlanRatio(w io.Writer) error {
	var plans, sql, worst float64
	var worstName string
	for i := 1; i < len(r.Queries); i++ {
		text, plan := r.Queries[i-1], r.Queries[i]
		if plan.Name != text.Name+workload.PlanSuffix || text.Seconds == 0 || plan.Seconds == 0 {
			continue
		}
		plans, sql = plans+plan.Seconds, sql+text.Seconds
		if ratio := plan.Seconds / text.Seconds; ratio > worst {
			worst, worstName = ratio, text.Name
		}
	}
	if sql == 0 {
		return nil
	}
	_, err := fmt.Fprintf(w, "Plans took %.3f s and their SQL %.3f s: %.2f times. The worst is %s, at %.2f times.\n", plans, sql, plans/sql, worstName, worst)
	return err
}
