package explain

import (
	"fmt"

	"github.com/gqe/gqe/memory"
)

// Profile is where a query's time went. All but its first two fields are a GPU's.
type Profile struct {
	Planning float64 `json:"planning_seconds"` // with loading any columns that were not in memory
	Running  float64 `json:"running_seconds"`  // which includes the rest

	Compiling   float64 `json:"compiling_seconds,omitempty"` // or finding compiled kernels
	Launching   float64 `json:"launching_seconds,omitempty"`
	Computing   float64 `json:"kernel_seconds,omitempty"`
	Copying     float64 `json:"copying_seconds,omitempty"` // between host and card; it may overlap with the others
	Host        float64 `json:"host_seconds,omitempty"`    // what remains
	Launches    int     `json:"launches,omitempty"`
	CopiedBytes int64   `json:"copied_bytes,omitempty"`
	// Ceiling is the least time that these kernels and copies could take.
	Ceiling  float64   `json:"ceiling_seconds,omitempty"`
	Ceilings *Ceilings `json:"ceilings,omitempty"`
	Kernels  []Kernel  `json:"kernels,omitempty"`
}

// Ceilings is what a card can do in a second. Only Bandwidth and CacheBytes come from its driver.
type Ceilings struct {
	Bandwidth  float64 `json:"bytes_per_second"`
	CacheBytes int64   `json:"cache_bytes"`
	Link       float64 `json:"reckoned_link_bytes_per_second"`
	Reads      float64 `json:"reckoned_random_reads_per_second"` // beyond the cache
	Updates    float64 `json:"reckoned_random_updates_per_second"`
}

// Kernel is all the launches of one kernel in one stage.
type Kernel struct {
	Stage    int     `json:"stage"`
	Name     string  `json:"name"`
	Steps    string  `json:"steps,omitempty"` // of a pipeline, in outline
	Launches int     `json:"launches"`
	Rows     int64   `json:"rows,omitempty"`      // that enter a pipeline
	Kept     int64   `json:"kept_rows,omitempty"` // and that reach its end
	Seconds  float64 `json:"seconds"`
	Bytes    int64   `json:"bytes"` // read or written in order
	Accesses int64   `json:"random_accesses"`
	Ceiling  float64 `json:"ceiling_seconds"`
}

// Add adds other's counts and times.
func (k *Kernel) Add(other Kernel) {
	k.Launches, k.Rows, k.Kept = k.Launches+other.Launches, k.Rows+other.Rows, k.Kept+other.Kept
	k.Seconds, k.Ceiling = k.Seconds+other.Seconds, k.Ceiling+other.Ceiling
	k.Bytes, k.Accesses = k.Bytes+other.Bytes, k.Accesses+other.Accesses
}

// Sum fills in the fields that follow from the others.
func (p *Profile) Sum() {
	if p.Ceilings == nil {
		return
	}
	var all Kernel
	for _, k := range p.Kernels {
		all.Add(k)
	}
	p.Launches, p.Computing, p.Ceiling = all.Launches, all.Seconds, max(all.Ceiling, float64(p.CopiedBytes)/p.Ceilings.Link)
	p.Host = max(0, p.Running-p.Compiling-p.Launching-p.Computing-p.Copying)
}

func ms(seconds float64) string { return fmt.Sprintf("%.3f ms", seconds*1000) }

func (p *Profile) lines() []string {
	lines := []string{"planning and loading: " + ms(p.Planning), "running: " + ms(p.Running)}
	c := p.Ceilings
	if c == nil {
		return lines
	}
	lines = append(lines,
		"  compiling: "+ms(p.Compiling),
		fmt.Sprintf("  launching: %s for %d", ms(p.Launching), p.Launches),
		"  kernels: "+ms(p.Computing),
		fmt.Sprintf("  copies: %s for %s", ms(p.Copying), memory.FormatBytes(p.CopiedBytes)),
		"  on the host: "+ms(p.Host),
		fmt.Sprintf("ceiling: %s, at %.0f GB/s and, as reckoned, %.0f G random reads or %.0f G updates a second, and %.0f GB/s from the host",
			ms(p.Ceiling), c.Bandwidth/1e9, c.Reads/1e9, c.Updates/1e9, c.Link/1e9))
	const row = "%5v %9v %9v %10v %14v %8v  %s"
	lines = append(lines, fmt.Sprintf(row, "stage", "ms", "ceiling", "in order", "at random", "launches", "kernel"))
	for _, k := range p.Kernels {
		what := k.Name
		if k.Rows > 0 {
			what += fmt.Sprintf(", %s to %s", rows(k.Rows), thousands(k.Kept))
		}
		if k.Steps != "" {
			what += ": " + k.Steps
		}
		lines = append(lines, fmt.Sprintf(row, k.Stage, fmt.Sprintf("%.3f", k.Seconds*1000), fmt.Sprintf("%.3f", k.Ceiling*1000),
			memory.FormatBytes(k.Bytes), thousands(k.Accesses), k.Launches, what))
	}
	return asText(lines)
}
