// Package bench times queries on an engine, checks their results and reports both.
//
// It borrows the engine, and runs one query at a time. Subpackage workload has the queries, and answer the comparison.
// The package is one of the engine's insides; only the JSON form of a Report is promised.
package bench
