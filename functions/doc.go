// Package functions declares every operator, cast, scalar function and aggregate once: its names, its types as DuckDB
// has them, one line of documentation, and how it is computed. It is one of the engine's insides.
//
// A front end calls Bind, BindCast, BindAggregate and BindWindow, which give logical expressions. While lowering, Expand
// rewrites a logical call in terms of the engine's own operators and of kernels. A Kernel has a Go loop and a device function, in
// the cuda folder, that compute the same thing.
//
// An aggregate or window function is declared with its decomposition into the few that the engine knows. The optimizer
// applies that with DecomposeAggregate or DecomposeWindow.
//
// docs/contributing.md walks through adding a function.
//
// The package owns no buffers: a kernel writes to its Call's vectors and to what Call.Alloc gives. The declarations do
// not change after start-up, so everything may run concurrently.
package functions
