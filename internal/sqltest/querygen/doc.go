// Package querygen draws random tables and queries from a seed, and shrinks those that show a fault. It is one of the
// engine's insides; docs/fuzzing.md says how to run it.
//
// A query's answer is determined by construction, so that any difference between two engines is a fault:
//
//   - LIMIT, ROWS frames and aggregates that depend on order come with an order that leaves no ties.
//   - An expression that may fail is put in TRY, since which rows reach it is the optimizer's choice. Otherwise the query
//     is marked as one that may fail.
//   - Values that are equal but spelled differently, and floats whose last digits are the engine's choice, are kept from
//     whatever could tell them apart.
//
// The package owns no buffers. A Case is for one goroutine, and different ones may be used at once.
package querygen
