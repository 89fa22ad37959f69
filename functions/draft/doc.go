// Package draft writes a string whose size is not known beforehand, without memory that no budget counts: the text is
// written once into whatever room there is, which measures it, and again if that was too little. It is the twin of
// cuda/draft.cuh, and one of the engine's insides.
//
// The caller owns a Writer's room. A Writer serves one goroutine.
package draft
