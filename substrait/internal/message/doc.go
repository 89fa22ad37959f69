// Package message makes the pieces of Substrait that logical and physical plans share: declarations, types, literals,
// references and the plainest relations. It is one of the engine's insides.
//
// It owns no buffers. A Builder serves one plan, on one goroutine.
package message
