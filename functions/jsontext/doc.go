// Package jsontext validates, searches and rewrites JSON where it lies, without building a tree, so that a thread of the
// GPU can do the same: it is the twin of the json headers in cuda/. It is one of the engine's insides.
//
// It accepts what DuckDB does: RFC 8259, and also trailing commas, NaN and infinities. A value is a part of a valid
// document with no space around it, and the empty string stands for no value. Text that is not valid gives no
// meaningful result, but no panic or hang either.
//
// The package keeps no state. Results are parts of the arguments, or go to the caller's Writer.
package jsontext
