// Package stages carries a plan's physical stages as Substrait, from one rank to another. It is one of the engine's
// insides.
//
// Each stage is one of the plan's relations, with an exchange on top, and a stage reads another through a reference.
// The relations are standard, and what they have no field for is in an extension.Node. Every call is of a function in
// gqe.yaml, since it must keep the engine's own meaning. Nothing is bound or optimised again: ReadStaged gives what
// WriteStaged took.
//
// ReadStaged refuses damaged bytes, but does not check that the stages make sense. It is for plans from a peer of the same
// version; package substrait reads those of clients. The package owns no buffers, and calls may run concurrently.
package stages

import (
	"context"

	"github.com/gqe/gqe/plan"
)

// producer tells these plans from logical ones.
const producer = "gqe stages"

// TableRef is how a stored table travels.
type TableRef struct {
	Name string
	// Paths are those that the query named the table by, if it has a method Paths() []string that lists any.
	Paths []string
	// Snapshot is what the table's Snapshot method gave, if it is a Snapshotter.
	Snapshot []byte
}

// Snapshotter is a table that can describe its present state, such as its files and their sizes, so that another rank
// can read the same rows or refuse.
type Snapshotter interface {
	Snapshot() ([]byte, error)
}

// Resolver finds a table on the rank that reads a plan. It is asked once for each different TableRef.
type Resolver func(context.Context, TableRef) (plan.Table, error)
