// Package produce writes a bound query as a Substrait plan that other engines can run. It is one of the engine's insides.
//
// The plan is the query's meaning before it is optimised: subqueries stay in their expressions, and a comma join is a
// cross product under a filter. A call becomes a standard function where extension.Twins has one for its types, and a
// function of gqe.yaml otherwise.
//
// The package owns no buffers and does not change the query. Calls may run concurrently.
package produce
