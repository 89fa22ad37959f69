// Package clocktext writes and reads moments by the formats of Rust's chrono, and reads lengths of time such as "1mo2d".
// It is one of the engine's insides, and the twin of the clock_ headers in functions/cuda.
//
// A format is taken as it is, with no compiling, and any bytes are safe. Its directives are chrono's, less those that
// are short for several others, such as %F: a client spells those out. An unknown directive writes nothing and matches
// nothing.
//
// The package keeps nothing, so all may run concurrently.
package clocktext
