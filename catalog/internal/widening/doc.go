// Package widening brings columns of several files to one type, and never changes a value in doing so. It is one of the engine's
// insides.
//
// It borrows the columns that it is given, and the caller owns those that it makes. It keeps no state.
package widening
