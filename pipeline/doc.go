// Package pipeline is the small step language that operators lower to, and the Device interface that runs it.
// It is one of the engine's insides and may change in any release.
//
// A Program is a list of steps that each source row passes through, and a sink. Steps know classes of value, but no
// logical types, dictionaries or NULLs: operators spell those out with integer codes and Bool values, once for both back
// ends. Every integer step has a Range that holds for every row, even one that is NULL or that a Guard excludes, so a
// back end may pick its arithmetic and index arrays by it.
//
// A Program borrows the columns, indexes and sets that it names. Running one changes nothing but its Mark columns, so a
// device may run any rows again. A Builder belongs to one goroutine; a Device may be used by many.
package pipeline
