// Package syntax turns SQL text into a tree, and prints a tree the way DuckDB names result columns.
// It is one of the engine's insides and may change in any release.
//
// The parser descends recursively and never backtracks, so its time is linear in the text. No tree that it returns is
// higher than limit.Depth. It knows nothing of tables, types or functions. Where it meets valid SQL for which the tree has
// no node, it says so with an Unsupported error: to add a construct, replace that refusal with a node.
//
// A tree is read-only once parsed, and safe to use concurrently. The package owns no buffers.
package syntax
