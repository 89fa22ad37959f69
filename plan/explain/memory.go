package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/memory"
)

// Memory is what a plan is expected to need under its budgets and, if it has run, what it used.
type Memory struct {
	Tiers []Tier `json:"tiers"` // from the top down
	// LeastBudget is the smallest budget for the first tier under which nothing is expected to spill.
	LeastBudget int64           `json:"least_budget_bytes"`
	Copies      map[string]Copy `json:"copies,omitempty"` // by direction
}

// Tier is one kind of memory.
type Tier struct {
	Name         string           `json:"tier"`
	Flag         string           `json:"flag"`
	Budget       int64            `json:"budget_bytes"`
	Predicted    Use              `json:"predicted"`
	Actual       *Use             `json:"actual,omitempty"`
	Reservations map[string]int64 `json:"reservation_bytes,omitempty"` // the peak of each
}

// Use is the most that a tier has at once, and all that is spilled into it.
type Use struct {
	Peak    int64 `json:"peak_bytes"`
	Spilled int64 `json:"spilled_bytes"`
}

// Copy is what moved in one direction.
type Copy struct {
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

func (m *Memory) lines() (lines []string) {
	size := memory.FormatBytes
	for i, t := range m.Tiers {
		use := func(u Use) string {
			if i == 0 {
				return "peak " + size(u.Peak)
			}
			return fmt.Sprintf("peak %s, spilled %s", size(u.Peak), size(u.Spilled))
		}
		line := fmt.Sprintf("%s: budget %s; predicted %s", t.Name, size(t.Budget), use(t.Predicted))
		if t.Predicted.Peak > t.Budget {
			line += " (too much for " + t.Flag + ")"
		}
		if t.Actual != nil {
			line += "; actual " + use(*t.Actual)
		}
		lines = append(lines, line)
		names := slices.SortedFunc(maps.Keys(t.Reservations), func(a, b string) int {
			return cmp.Or(cmp.Compare(t.Reservations[b], t.Reservations[a]), cmp.Compare(a, b))
		})
		for _, name := range names {
			lines = append(lines, fmt.Sprintf("  %s: %s", name, size(t.Reservations[name])))
		}
	}
	for _, direction := range slices.Sorted(maps.Keys(m.Copies)) {
		if c := m.Copies[direction]; c.Bytes > 0 {
			lines = append(lines, fmt.Sprintf("copied %s: %s in %.3f ms", strings.ReplaceAll(direction, "_", " "), size(c.Bytes), c.Seconds*1000))
		}
	}
	return append(lines, fmt.Sprintf("no spill is predicted from %s %s", m.Tiers[0].Flag, size(m.LeastBudget)))
}
