// Package shell is the interactive shell, and runs scripts that have its dot commands. docs/shell.md is its manual.
// It is one of the engine's insides.
//
// It borrows the engine, and holds no rows but those that a table is about to show. A Shell is for one goroutine, and a
// process may have only one that interacts, since that takes over the terminal and Ctrl-C.
package shell
