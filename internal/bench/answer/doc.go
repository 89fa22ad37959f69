// Package answer compares a query's result with the right one, given whole or as a digest.
//
// Values must be equal, but for floats, which may differ by a relative 1e-9. Rows must come in the same order, but for
// those that tie on the sort keys. Columns must hold the same kind of value, and decimals the same scale; names, integer
// widths and precisions do not count, since they follow the files that the data came from.
//
// Tables lie in the Go heap, and one goroutine at a time may change one. The package is one of the engine's insides.
package answer
