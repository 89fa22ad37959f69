// Package explain prints plans as text, JSON or Graphviz, with what really happened if they have run.
// It is one of the engine's insides, though the JSON that it writes is part of the command line's promise.
//
// It only reads plans, owns no buffers, and is safe to use concurrently.
package explain

// StageStats is what happened in one stage. A slice of them is indexed by stage ID.
type StageStats struct {
	Rows, Bytes int64 // of the stage's output
	Seconds     float64
	Notes       []string // the strategies chosen at run time
}
