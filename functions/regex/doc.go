// Package regex compiles regular expressions, with RE2's syntax and meaning, to a string of tables that both back ends
// run: here in Go, and in cuda/regex.cuh. It is one of the engine's insides.
//
// Characters that a pattern does not tell apart form a class. A pattern becomes an automaton whose nodes each consume one
// character, with every path between them worked out beforehand. A search keeps the nodes that it may be at in order of
// preference, as a Pike machine does, so it takes time linear in the text and memory that depends on the pattern alone.
// Where those lists are few, all are enumerated as the states of a DFA, and a character costs one look-up.
//
// A search follows one group at a time. Those who need several search again from the start of the match.
//
// Programs are immutable, and Compile may be called concurrently. A Matcher owns its scratch and serves one goroutine.
package regex
