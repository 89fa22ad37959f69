package engine

import (
	"context"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait"
)

// QuerySubstrait starts a Substrait plan, binary or JSON. The caller must release the Result.
func (e *Engine) QuerySubstrait(ctx context.Context, data []byte) (*Result, error) {
	return e.launch(ctx, time.Now(), func(ctx context.Context) (*plan.Staged, error) { return e.planSubstrait(ctx, data) })
}

func (e *Engine) planSubstrait(ctx context.Context, data []byte) (_ *plan.Staged, err error) {
	defer fault.Recover(&err)
	query, err := substrait.Read(ctx, data, substrait.Env{Tables: resolverOf(ctx), Evaluate: e.evaluate})
	if err != nil {
		return nil, err
	}
	return e.optimize(ctx, query)
}
