// Package jsonl reads JSON records: one to a line, in one array, or one after another. It is one of the engine's insides.
//
// A parallel survey validates every record and finds the shape that holds them all. Package blocks owns the buffers. A Layout
// is read-only once prepared, and may be used concurrently.
package jsonl
