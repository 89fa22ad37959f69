// Package records shuffles Arrow records by hash or by range, on a GPU or the CPU, within hard budgets of device memory,
// host memory and disk. It can be used without the engine, and is covered by gqe's promise of compatibility.
//
// Every rank opens a Rank and starts the same shuffles in the same order. It inserts its records into each, finishes, and
// extracts the partitions that it owns: partition p belongs to rank p modulo the number of ranks.
//
// Records are copied both ways. Insert borrows its record, and those that Extract gives lie in the Go heap, outside the
// budgets. A Shuffle's methods are safe to call concurrently.
//
// Columns may be of any Arrow type that is not nested. They come out bit for bit as they went in, except that a dictionary
// comes out as its values, and a view as a plain string or binary column.
package records
