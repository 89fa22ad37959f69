// Package mixed runs programs on a card, but for the calls that have no device code, which alone run on the host. It is
// one of the engine's insides.
//
// A program is cut at such a call. The card runs the steps before it and collects, for each row that gets that far, the
// call's arguments and the row numbers that the row is made of. The host computes the results. The card then runs the
// steps after the call over those rows, and reads any column that they need by its row number. A call in a join's
// condition is made for each pair of a row and a candidate, and the host then applies the join's mode to those that match.
//
// Rows go in pieces, which get smaller when either pool has no room. A run frees all that it allocates, but for the
// strings that its output pins. A Runner may be used by several goroutines at once.
package mixed
