// Package arrowio brings Arrow records in as a catalog.Source, and takes batches out as Arrow records.
// It is one of the engine's insides.
//
// Both ways it copies: a Source borrows its records and decodes into the caller's reservation, and an exported record
// owns its memory and outlives the batch. Everything here may run concurrently.
package arrowio
