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
// To add a function, declare it in the file for its topic. If the operators can express it, that is all; otherwise add
// a kernel and its device function. Then call it in a testdata/sql/functions*.test file, and renew docs/functions:
//
//	go test ./functions -run TestReference -update
//	python functions/testdata/result_types.py
//
// The second command asks DuckDB for the types that the tests expect. Every kernel is tested against its device function
// on random arguments; if it takes only certain values, say which in argumentsFor.
//
// The package owns no buffers: a kernel writes to its Call's vectors and to what Call.Alloc gives. The declarations do
// not change after start-up, so everything may run concurrently.
package functions
