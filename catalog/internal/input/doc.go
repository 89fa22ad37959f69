// Package input gives the bytes of a file, a pipe or what either decompresses to, so that they can be read anywhere and
// again. It is one of the engine's insides.
//
// A plain file is read where it lies. Anything else is kept in parcels, which go to the spill folder as the host's budget
// runs short, until it is closed. A File may be read concurrently.
package input
