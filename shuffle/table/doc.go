// Package table shuffles batches of rows: it routes them by hash or by range on either device, packs each partition's
// share into chunks, and puts them together again. It is one of the engine's insides and may change in any release.
//
// Every chunk carries its own encodings. Insert takes its batch, and Rows own their pieces until they are read or released.
// A Shuffle's Insert and Finish belong to one goroutine.
package table
