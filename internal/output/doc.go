// Package output writes a query's Arrow records as a table, CSV, JSON, Arrow IPC or Parquet: to a writer, or to the file or
// folder of a COPY. It is one of the engine's insides, though the formats are part of the command line's promise.
//
// Every format streams: it borrows each record, and holds back a bounded number of rows. Nothing is shared between calls,
// so they may run concurrently.
package output
