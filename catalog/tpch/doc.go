// Package tpch generates the eight TPC-H tables, with rows equal to those of the TPC's dbgen.
//
// Each column draws from a random stream of its own, in which every row owns a fixed number of draws. So any column of any
// rows can be made alone: a part is cut into small chunks of rows, and a column is a function from a chunk to its values.
// Scrambled tables use the same functions on chunks of scattered rows.
//
// The caller of a Source's Read owns the column. The Generator owns the text that comments are cut from, until Trim or
// Close. Everything but Close is safe to call concurrently. The package is one of the engine's insides.
package tpch
