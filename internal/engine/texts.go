package engine

import (
	"context"
	"strings"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// texts is sql.Env.Texts. The query runs in the turn of the statement that is being bound.
func (e *Engine) texts(ctx context.Context) func(*plan.Query) ([]string, error) {
	return func(query *plan.Query) (texts []string, err error) {
		err = e.run(ctx, query, &Report{}, func(b *memory.Batch) error {
			for i := range b.Rows {
				texts = append(texts, strings.Clone(b.Columns[0].Str(i)))
			}
			return nil
		})
		return texts, err
	}
}
