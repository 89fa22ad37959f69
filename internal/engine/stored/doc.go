// Package stored holds the rows of the tables that statements and uploads make. It is one of the engine's insides.
//
// Rows are a list of parts, whose columns lie on a Shelf, which keeps them within the budgets. A part never changes, and is
// shared by every version of its table, so a query keeps the rows that it began with, and adding rows copies few others.
//
// Each Rows owns a reference to its parts until Close, and is safe to read concurrently. A Builder belongs to one goroutine.
// Calls of MayRepeat on versions of one table must not overlap.
package stored
