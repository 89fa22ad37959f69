// Package gqe runs SQL over Arrow records and data files, on an NVIDIA GPU where there is one and on the CPU otherwise.
//
// [Open] an [Engine], register tables with it, and read each query's [Rows] as Arrow records. SQL means what it means in
// DuckDB, result types included.
//
// An Engine is safe to use concurrently, and its queries share its memory budgets. It owns its tables until Close. A
// result record lies in the Go heap, and stays valid after its Rows and its Engine are gone if it is retained.
//
// [Connect] gives an Engine whose queries run on a server. The package also registers the database/sql driver "gqe", which
// [Driver] describes.
//
// Every error is an [*Error], unless it is that of a context that ended.
package gqe
