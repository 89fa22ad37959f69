// Package memory keeps gqe within its budgets, and defines the buffers, columns and batches that hold its data.
//
// A Pool is one tier of memory under one hard budget. It takes slabs from an Allocator, charges each whole, and cuts
// Buffers from them, each under the name of a Reservation. Buffers lie outside the Go heap and are counted by reference:
// whoever is handed a Buffer, Column or Batch owns one reference and must Release it, unless the callee's comment says
// that it is borrowed. Pools and reference counts are safe to use concurrently; a Column is read-only once published.
package memory
