package gqe

import (
	"context"

	"github.com/gqe/gqe/internal/engine"
)

// QuerySubstrait starts a Substrait plan, binary or JSON, as Query does a statement. An error in the plan names the path
// to the message at fault. The caller must release the Rows.
func (e *Engine) QuerySubstrait(ctx context.Context, plan []byte) (*Rows, error) {
	result, err := e.inner.start(ctx, engine.Request{Plan: append([]byte{}, plan...)}) // never nil, which would mean SQL
	return newRows(result, err, "")
}
