package substrait

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// Resolver finds the tables that a plan names.
type Resolver interface {
	// Table finds a table by its name, without regard to case.
	Table(name string) (plan.Table, bool)
	// TableNames lists the names that Table knows.
	TableNames() []string
	// File opens files, globs and folders as one table.
	File(ctx context.Context, paths ...string) (plan.Table, error)
}

// Env is what a plan is read against.
type Env struct {
	Tables Resolver
	// Evaluate computes the constants that a plan holds as values: a fetch's bounds and the cells of a virtual table.
	Evaluate plan.Evaluator
}

// Read translates a Substrait plan, binary or JSON.
func Read(ctx context.Context, data []byte, env Env) (*plan.Query, error) {
	return nil, fault.New(fault.Unsupported, "reading Substrait is not supported")
}
