// Package remote is the client of a gqe server, and what the two add to Flight SQL: an error's kind and place, a query's
// report, and the action that explains. It is one of the engine's insides.
//
// A Client is safe to use concurrently; each Result is read by one goroutine at a time. Records lie in the Go heap.
package remote
