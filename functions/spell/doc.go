// Package spell writes values as text and reads them back, as DuckDB's casts to and from VARCHAR do. It is one of the
// engine's insides, and the twin of the format and parse headers of package functions.
//
// It keeps no buffers, does not allocate beyond growing the slice that it is given, and is safe to use concurrently.
package spell
