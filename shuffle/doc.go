// Package shuffle moves opaque chunks from the producers of a stage to the consumers of its partitions.
//
// Its calls are Insert, Finish and Extract. It holds chunks in memory on one rank, where they stay charged to the
// reservations that made them; it knows nothing of plans or tables. A Shuffle owns a chunk from Insert until Extract
// hands it on, and is safe to use concurrently.
package shuffle
