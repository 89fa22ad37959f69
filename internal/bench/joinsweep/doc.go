// Package joinsweep measures a large join as its build side outgrows its memory: TPC-H's lineitem joined to orders, through
// ordinary SQL, with a sliding cut-off on the order date.
//
// Run opens an engine of its own, loads the tables once, and lowers the budget between queries. On a GPU the tables stay
// in host memory and stream in under every budget, so that only the join's own memory differs. Every answer is compared
// with counts taken straight from the generator's rows. The package is one of the engine's insides.
package joinsweep
