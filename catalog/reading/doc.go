// Package reading says how files are to be read: their format, and the options of read_csv and its kin. It is one of the
// engine's insides.
//
// A table of files is known everywhere by a list of paths: to the binder, in the catalog and in a plan's stages. Options
// travel as one more item of that list, which no path can be mistaken for. The package keeps nothing.
package reading
