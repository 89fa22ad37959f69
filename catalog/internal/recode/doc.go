// Package recode holds the inner loops that measure a host column and move it between layouts: wide and narrow integers,
// plain strings and dictionary codes. It is one of the engine's insides.
//
// Columns are borrowed, and a returned column belongs to the caller. A Sketch or a StringSet serves one goroutine.
package recode
