// Package listing finds the files that paths, globs and folders name. It is one of the engine's insides, keeps nothing, and is
// safe to use concurrently.
package listing
