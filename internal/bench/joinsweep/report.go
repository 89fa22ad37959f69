package joinsweep

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
)

// Report is the figures of one Run. Its JSON is what scripts are promised.
type Report struct {
	Scale        float64       `json:"sf"`
	Scramble     bool          `json:"scramble"`
	Device       engine.Device `json:"device"`
	Hardware     string        `json:"hardware"`
	Runs         int           `json:"runs"`
	LoadSeconds  float64       `json:"load_seconds"`
	CheckSeconds float64       `json:"check_seconds"` // to work out the expected answers
	Sweep        []Point       `json:"sweep"`
	Cliff        *Cliff        `json:"cliff"` // nil if the whole build side does not fit the budget that was given
}

// Cliff compares the join of every order under two budgets.
type Cliff struct {
	Fits     Point   `json:"fits"`
	Tight    Point   `json:"tight"`
	Slowdown float64 `json:"slowdown"`
}

// Point is the join at one cut-off under one budget.
type Point struct {
	CutOff string `json:"cut_off"`
	Budget int64  `json:"budget_bytes"` // of the device, without the tables

	Rows        int64   `json:"build_rows"`
	Bytes       int64   `json:"build_bytes"` // columns, index and key filter, over all partitions
	BytesPerRow float64 `json:"bytes_per_build_row"`
	// Need is what the engine sets aside to hold the build side at once, and Allowance the part of the budget that it may.
	Need       int64   `json:"need_bytes"`
	Allowance  int64   `json:"allowance_bytes"`
	Ratio      float64 `json:"need_over_allowance"`
	Partitions int     `json:"partitions"`
	Strategy   string  `json:"strategy"`

	ToDevice int64 `json:"to_device_bytes"`
	ToHost   int64 `json:"to_host_bytes"`
	ToDisk   int64 `json:"to_disk_bytes"`
	FromDisk int64 `json:"from_disk_bytes"`

	Seconds float64   `json:"seconds"` // the median of the warm runs
	All     []float64 `json:"all_seconds"`
	Right   bool      `json:"right"` // in every run
}

func (p *Point) add(r engine.Report) {
	p.All = append(p.All, r.Seconds)
	p.Seconds = bench.WarmMedian(p.All)
	t := r.Traffic
	p.ToDevice, p.ToHost, p.ToDisk, p.FromDisk = t.ToDevice.Bytes, t.ToHost.Bytes, t.ToDisk.Bytes, t.FromDisk.Bytes
	for _, j := range r.Joins {
		p.Rows, p.Bytes, p.BytesPerRow = j.Rows, j.Bytes, float64(j.Bytes)/float64(max(j.Rows, 1))
		p.Need, p.Allowance, p.Ratio = j.Need, j.Allowance, float64(j.Need)/float64(max(j.Allowance, 1))
		p.Partitions, p.Strategy = j.Partitions, j.Strategy.String()
	}
}

// points is every one that was measured.
func (r *Report) points() []Point {
	if r.Cliff == nil {
		return r.Sweep
	}
	all := slices.Clone(r.Sweep)
	if !slices.ContainsFunc(all, func(p Point) bool { return p.Budget == r.Cliff.Tight.Budget }) {
		all = append(all, r.Cliff.Tight)
	}
	return append(all, r.Cliff.Fits)
}

// Err says whether an answer was wrong.
func (r *Report) Err() error {
	for _, p := range r.points() {
		if !p.Right {
			return fmt.Errorf("the answer for the orders before %s in %s is wrong", p.CutOff, memory.FormatBytes(p.Budget))
		}
	}
	return nil
}

// WriteTable writes the report for people.
func (r *Report) WriteTable(w io.Writer) error {
	var b strings.Builder
	scrambled := map[bool]string{true: ", scrambled"}[r.Scramble]
	fmt.Fprintf(&b, "lineitem join orders at scale factor %v%s, on %s; loaded in %.1f s\n\n", r.Scale, scrambled, r.Hardware, r.LoadSeconds)
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "orders before\tbudget\tbuild rows\tbytes a row\tneed/allowance\tpartitions\tcopied\tms\tanswer\t  strategy")
	for _, p := range r.points() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.2f\t%d\t%s\t%.1f\t%s\t  %s\n",
			p.CutOff, memory.FormatBytes(p.Budget), p.Rows, p.BytesPerRow, p.Ratio, p.Partitions,
			memory.FormatBytes(p.ToDevice+p.ToHost+p.ToDisk+p.FromDisk), 1000*p.Seconds, map[bool]string{true: "ok", false: "WRONG"}[p.Right], p.Strategy)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	if c := r.Cliff; c != nil {
		fmt.Fprintf(&b, "\nWith the build side at %.1f times its allowance, the join takes %.2f times as long as when it fits.\n", c.Tight.Ratio, c.Slowdown)
	} else {
		b.WriteString("\nThe whole build side does not fit this budget; leave the budget out to compare with a join that fits.\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
