// Package explain prints plans as text, JSON, Graphviz or a web page, with what really happened if they have run.
// It is one of the engine's insides, though the JSON that it writes is part of the command line's promise.
//
// It only reads plans, owns no buffers, and is safe to use concurrently.
package explain

// Figures is what is shown beside a plan. Any part may be nil.
type Figures struct {
	Stages  []StageStats // by stage ID, if the plan has run
	Profile *Profile     // likewise
	Memory  *Memory
	Ranks   *Ranks // if the plan ran on several
	// These are for HTML alone.
	SQL string
	Run *Run
}

// StageStats is what happened in one stage.
type StageStats struct {
	Rows, Bytes int64 // of the stage's output
	Seconds     float64
	Notes       []string // the strategies chosen at run time
	Joins       []Join   // in the order in which they ended
}

// Join is what one join did.
type Join struct {
	Kind       string `json:"kind"`
	Rows       int64  `json:"build_rows"`
	Bytes      int64  `json:"build_bytes"`
	Partitions int    `json:"partitions"`
	Strategy   string `json:"strategy"`
}
