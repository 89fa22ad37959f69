// Package optimizer rewrites a bound query by a table of passes, and cuts it into stages.
// It is one of the engine's insides and may change in any release. docs/optimizer.md describes the passes.
//
// Optimize takes over the query that it is given and rewrites it in place. It owns no buffers, and may run
// concurrently on different queries.
package optimizer
