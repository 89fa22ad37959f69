// Package operators gives each relational node its strategy and lowers it to pipeline steps. It says what to do, never
// how a device does it. It is one of the engine's insides and may change in any release.
//
// A source batch starts a flow: a program in the making, with the columns that its rows have so far. Each node adds its
// steps and passes the flow on, until a sink runs it. Programs are thus made for the batch in hand, from its real
// encodings and ranges, and columns are read only where they are first used.
//
// A flow borrows its batch. A Runner owns its joins' build sides until their stage ends, and belongs to one goroutine.
package operators
