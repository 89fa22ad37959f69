package bench

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/bench/answer"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/screen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan/explain"
)

// Report is what a benchmark found.
type Report struct {
	// For TPC-H alone.
	Scale    float64 `json:"sf,omitempty"`
	Scramble bool    `json:"scramble,omitempty"`
	Seed     uint64  `json:"seed,omitempty"`

	Device       string        `json:"device"` // gpu, cpu or mixed
	Hardware     string        `json:"hardware"`
	Runs         int           `json:"runs"` // the warm passes
	LoadSeconds  float64       `json:"load_seconds"`
	TotalSeconds float64       `json:"total_seconds"`       // the sum of the queries' Seconds
	PeakBytes    engine.Peaks  `json:"peak_bytes"`          // during any query, with the loaded tables
	PeakResident int64         `json:"peak_resident_bytes"` // of the whole process, loading included
	Queries      []QueryReport `json:"queries"`
	SetUp        []QueryReport `json:"set_up,omitempty"` // whose time is in LoadSeconds
}

// Check is the verdict on a query's results.
type Check string

// The verdicts. A query is Wrong if it failed or gave a wrong answer in any pass.
const (
	OK        Check = "ok"
	Wrong     Check = "wrong"
	Unchecked Check = "unchecked"
)

// QueryReport is what a benchmark found of one query.
type QueryReport struct {
	Name         string           `json:"name"`
	Seconds      float64          `json:"seconds"` // the median of the warm passes; 0 if it failed
	FirstSeconds float64          `json:"first_seconds"`
	Runs         []float64        `json:"all_seconds"` // of every pass, from the first
	Rows         int              `json:"rows"`
	Check        Check            `json:"check"`
	Difference   string           `json:"difference,omitempty"` // from the right answer
	Error        string           `json:"error,omitempty"`
	Refused      bool             `json:"refused,omitempty"` // the Error is that gqe does not support the query
	Device       string           `json:"device,omitempty"`  // of the last pass
	Fallbacks    []Fallback       `json:"fallbacks"`
	engine.Usage                  // of the last pass
	Ranks        []RankTraffic    `json:"ranks,omitempty"` // likewise, if there were several
	Profile      *explain.Profile `json:"time,omitempty"`  // of a pass of its own

	failure error
	devices []engine.Device
}

// RankTraffic is what one rank exchanged with the others.
type RankTraffic struct {
	Sent     int64 `json:"sent_bytes"`
	Received int64 `json:"received_bytes"`
	Messages int64 `json:"sent_messages"`
}

// Fallback is work that ran on the CPU in place of the GPU.
type Fallback struct {
	Step   string `json:"step"`
	Reason string `json:"reason"`
}

func (q *QueryReport) add(o Outcome, check func(*answer.Table) error) {
	q.Runs, q.devices = append(q.Runs, o.Seconds), append(q.devices, o.Device)
	q.FirstSeconds, q.Seconds, q.Rows = q.Runs[0], WarmMedian(q.Runs), int(o.Rows)
	q.Device, q.Usage, q.Ranks = string(o.Device), o.Usage(), nil
	for _, rank := range o.Ranks {
		q.Ranks = append(q.Ranks, RankTraffic{rank.Sent, rank.Received, rank.Messages})
	}
	for _, f := range o.Fallbacks {
		if !slices.Contains(q.Fallbacks, Fallback(f)) {
			q.Fallbacks = append(q.Fallbacks, Fallback(f))
		}
	}
	if check == nil || q.Check == Wrong {
		return
	}
	q.Check = OK
	if err := check(o.Result); err != nil {
		q.Check, q.Difference = Wrong, strings.ReplaceAll(err.Error(), "\n", "; ")
		if len(q.Runs) > 1 {
			q.Difference += fmt.Sprintf(" (in pass %d, though right before)", len(q.Runs))
		}
	}
}

func (r *Report) sum(preferred engine.Device) {
	var used []engine.Device
	for _, q := range r.Queries {
		r.TotalSeconds += q.Seconds
		used = append(used, q.devices...)
	}
	switch used = slices.Compact(used); len(used) {
	case 0:
		r.Device = string(preferred)
	case 1:
		r.Device = string(used[0])
	default:
		r.Device = "mixed"
	}
}

// WriteTable writes the report for people to read.
func (r *Report) WriteTable(w io.Writer) error {
	var b strings.Builder
	if r.Scale != 0 {
		fmt.Fprintf(&b, "TPC-H at scale factor %v", r.Scale)
		if r.Scramble {
			b.WriteString(", scrambled")
		}
		if r.Seed != 0 {
			fmt.Fprintf(&b, ", parameters from seed %d", r.Seed)
		}
		b.WriteString(" (not comparable to official TPC results)\n")
	}
	fmt.Fprintf(&b, "Device: %s (%s)\nLoaded in %.2f s\n\n", r.Device, r.Hardware, r.LoadSeconds)

	width, first, verdicts := len("query"), 0.0, map[string]int{}
	var allSpilled, allPredicted int64
	for _, q := range r.Queries {
		allSpilled, allPredicted = allSpilled+q.Spilled.Total(), allPredicted+q.PredictedSpill.Total()
		width, first = max(width, screen.Width(screen.Line(q.Name))), first+q.FirstSeconds
		verdicts[q.outcome()]++
	}
	row := func(name, first, warm, rows, spilled, predicted, device, verdict string) {
		name = screen.Line(name)
		fmt.Fprintf(&b, "%s%*s %10s %10s %9s", name, width-screen.Width(name), "", first, warm, rows)
		if allSpilled+allPredicted > 0 {
			fmt.Fprintf(&b, " %10s %10s", spilled, predicted)
		}
		if r.Scale == 0 { // all of TPC-H runs on one device
			fmt.Fprintf(&b, "  %-6s", device)
		}
		fmt.Fprintf(&b, "  %s\n", verdict)
	}
	size := memory.FormatBytes
	ms := func(seconds float64) string { return fmt.Sprintf("%.1f", seconds*1000) }
	warm := func(seconds float64) string {
		if r.Runs == 0 {
			return "-"
		}
		return ms(seconds)
	}
	row("query", "first ms", "median ms", "rows", "spilled", "predicted", "device", "check")
	for _, q := range r.Queries {
		if q.Error != "" {
			row(q.Name, "-", "-", "-", "-", "-", "-", q.Verdict())
		} else {
			row(q.Name, ms(q.FirstSeconds), warm(q.Seconds), fmt.Sprint(q.Rows), size(q.Spilled.Total()), size(q.PredictedSpill.Total()), q.Device, q.Verdict())
		}
	}
	var counts []string
	for _, check := range []string{"ok", "wrong", "refused", "failed", "unchecked"} {
		if verdicts[check] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", verdicts[check], check))
		}
	}
	row("total", ms(first), warm(r.TotalSeconds), "", size(allSpilled), size(allPredicted), "", strings.Join(counts, ", "))
	b.WriteString("\n")
	if r.Runs > 1 {
		fmt.Fprintf(&b, "Medians are of %d passes after the first.\n", r.Runs)
	}
	if extra := r.firstPassExtras(); r.Runs > 0 && r.Device != "cpu" && len(extra) > 0 {
		fmt.Fprintf(&b, "The first pass, which compiles any kernel that is not cached, added %s ms to the median query.\n", ms(median(extra)))
	}
	fmt.Fprintf(&b, "Peak memory: %s.\n", r.peakMemory())
	for _, q := range r.SetUp {
		if q.Error != "" {
			fmt.Fprintf(&b, "The %s %s\n", q.Name, q.Verdict())
		}
	}
	r.writeFallbacks(&b)
	r.writeProfiles(&b, width)
	_, err := io.WriteString(w, b.String())
	return err
}

// firstPassExtras is how much longer each query that ran took the first time.
func (r *Report) firstPassExtras() (seconds []float64) {
	for _, q := range r.Queries {
		if q.Error == "" {
			seconds = append(seconds, q.FirstSeconds-q.Seconds)
		}
	}
	return seconds
}

// peakMemory is the peaks in words.
func (r *Report) peakMemory() string {
	text := memory.FormatBytes(r.PeakResident) + " in the process"
	if r.PeakBytes.GPU > 0 {
		text += ", " + memory.FormatBytes(r.PeakBytes.GPU) + " on the GPU"
	}
	if r.PeakBytes.Disk > 0 {
		text += ", " + memory.FormatBytes(r.PeakBytes.Disk) + " on disk"
	}
	return text
}
