// Package shuffling is the benchmark of the shuffle: it makes a table of 32-bit integers on each rank, hashes its rows into
// partitions and makes each partition whole, under one memory limit or a series of them. It is one of the engine's insides
// and may change in any release.
//
// Run owns every buffer and device that it uses, but for a driver that the caller lends. Each rank is a goroutine or a process.
package shuffling
