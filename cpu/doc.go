// Package cpu is the pipeline.Device that runs on the host's cores. It is one of the engine's insides and may change in
// any release.
//
// A program's source rows are cut into morsels, which workers take in turn and pass through the steps a vector at a time.
// Each worker compiles the steps into loops over vectors of its own. A filter or join starts a new level, whose selection
// vector names the rows that go on; a value is computed at the first level that needs it, so a column is read only for
// the rows that get that far. The leading filters are the exception: they test every row of their narrow columns, with the
// SIMD loops of cpu/internal/simd.
//
// Each worker groups into a table of its own, addressed by the key's offset, by runs of a sorted key or by hash, and the
// tables are merged in parallel. Collected rows always come out in source order.
//
// Everything that grows with the data comes from the pool, under the program's name. Only the vectors, a few kilobytes for
// each step and worker, are on the Go heap. A Device keeps no state between calls, and may be used by many goroutines.
package cpu
