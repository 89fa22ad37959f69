// Package parquet reads Parquet files as a catalog.Source, and writes a Source as a Parquet file.
// It is one of the engine's insides.
//
// A Source holds the files' footers and no descriptor, so it needs no closing. Its Read decodes into the caller's
// reservation, and may run concurrently.
package parquet
