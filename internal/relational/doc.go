// Package relational builds set operations, grouping sets and the other compound operators out of plan's nodes, for
// every front end. It is one of the engine's insides.
//
// Unless it says otherwise, a builder reads its input once, so the input may be correlated. Builders take over the nodes
// that they are given. The package owns no buffers, and one goroutine at a time may build in a plan.Query.
package relational
