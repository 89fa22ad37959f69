// Package cli is the gqe command. cmd/gqe runs it, and so does libgqe, so that a wheel holds the engine only once. It is one of
// the engine's insides. Main owns the process: its arguments, its signals and its exit.
package cli
