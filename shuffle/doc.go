// Package shuffle moves chunks of bytes to the partitions that they belong in, between ranks and down the tiers of memory,
// within hard budgets. It knows nothing of what chunks hold; package shuffle/table puts rows in them. It can be used
// without the engine, and is covered by gqe's promise of compatibility.
//
// Every rank makes a Shuffle with the same partitions and channel, inserts its chunks, finishes, and extracts the
// partitions that it owns. Insert takes its chunk and never waits for another rank. Extract hands over Pieces, which may
// lie in any tier until they are opened. All methods are safe to call concurrently.
package shuffle
