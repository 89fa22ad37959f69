// Package csv reads delimited text as people and spreadsheets save it. It is one of the engine's insides.
//
// The first rows of a file give its dialect and its header. A parallel survey of all the rest then checks each row's width and
// finds each column's type, so a table that opens will also read. Package blocks owns the buffers. A Layout is read-only once
// prepared, and may be used concurrently.
package csv
