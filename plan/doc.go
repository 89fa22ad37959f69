// Package plan holds types, expressions, relational nodes and stages: what a query means, with no word on how it runs.
// It is one of the engine's insides and may change in any release.
//
// A column is named by a ColumnID that one node defines, so moving a node never renumbers anything. Expressions are
// immutable and may be shared. Nodes form a tree that the optimizer rewrites in place; only a CTE is shared. A finished
// plan is read-only and safe to use concurrently. The package owns no buffers.
package plan
