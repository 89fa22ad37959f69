package shuffling

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/memory"
)

const gib = 1 << 30

// Report is the figures of a benchmark whose rows all came out right.
type Report struct {
	Device       engine.Device `json:"device"`
	Hardware     string        `json:"hardware"`
	Communicator Communicator  `json:"communicator"`
	Workload
	InputBytes int64    `json:"input_bytes"` // for each rank
	Warmups    int      `json:"warmups"`
	Runs       int      `json:"runs"`
	Limits     []Result `json:"limits"`
}

// Result is the run of median time under one limit. Peaks are the largest on any rank, and other bytes are sums over ranks.
type Result struct {
	LimitBytes int64         `json:"limit_bytes"`
	Allocator  gpu.Allocator `json:"allocator"`
	// Throughput is all ranks' input over the slowest rank's time.
	Throughput   float64   `json:"gib_per_second"`
	Seconds      float64   `json:"seconds"`
	RunSeconds   []float64 `json:"run_seconds"`
	PeakBytes    int64     `json:"peak_bytes"`    // in the tier that ranks compute in
	SpilledBytes int64     `json:"spilled_bytes"` // out of that tier
	// Of what left that tier or never entered it, EvictedBytes made room, and DivertedBytes were received lower down.
	EvictedBytes  int64 `json:"evicted_bytes"`
	DivertedBytes int64 `json:"received_lower_bytes"`
	// ThroughHost says that some pair of processes sent its chunks over a socket.
	ThroughHost   bool             `json:"through_host"`
	ShuffledBytes int64            `json:"shuffled_bytes"`
	Forecast      Forecast         `json:"forecast_per_rank"`
	Copies        Copies           `json:"copies"`
	Reservations  map[string]int64 `json:"reservations"` // the peak of each that grew while the clock ran
}

// Copies is what moved between tiers while the clock ran.
type Copies struct {
	ToHost   Flow `json:"to_host"`
	ToDevice Flow `json:"to_device"`
	ToDisk   Flow `json:"to_disk"`
	FromDisk Flow `json:"from_disk"`
}

// Flow is the copies in one direction. Their time may overlap other work.
type Flow struct {
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

func (w Workload) summarise(result Result, ranks []measurement) Result {
	result.Reservations = map[string]int64{}
	var traffic memory.Traffic
	for _, m := range ranks {
		result.ThroughHost = result.ThroughHost || m.ThroughHost
		result.Seconds, result.PeakBytes = max(result.Seconds, m.Time.Seconds()), max(result.PeakBytes, m.Peak)
		result.ShuffledBytes, traffic = result.ShuffledBytes+m.Sent, traffic.Plus(m.Traffic)
		for name, bytes := range m.Reservations {
			result.Reservations[name] = max(result.Reservations[name], bytes)
		}
	}
	flow := func(f memory.Flow) Flow { return Flow{f.Bytes, f.Time.Seconds()} }
	result.Copies = Copies{flow(traffic.ToHost), flow(traffic.ToDevice), flow(traffic.ToDisk), flow(traffic.FromDisk)}
	// Where the host is short too, rows may skip it or pass through it, and the two cannot be told apart.
	result.SpilledBytes = max(traffic.ToHost.Bytes, traffic.ToDisk.Bytes)
	result.EvictedBytes, result.DivertedBytes = traffic.Evicted, traffic.Diverted
	result.Throughput = float64(w.Bytes()) * float64(len(ranks)) / gib / result.Seconds
	return result
}

func limitName(limit int64) string {
	if limit == 0 {
		return "none"
	}
	return memory.FormatBytes(limit)
}

func (f Flow) cell() string {
	if f.Bytes == 0 {
		return "-"
	}
	return fmt.Sprintf("%s %.0f ms", memory.FormatBytes(f.Bytes), f.Seconds*1000)
}

func (r *Report) title() string {
	form := "contiguous"
	if r.Chunked {
		form = "chunked"
	}
	return fmt.Sprintf("%d x %s in %d columns, into %d %s partitions", r.Ranks, memory.FormatBytes(r.InputBytes), r.Columns, r.partitions(), form)
}

// WriteTable writes the figures for people; with profile, the peak of each reservation too.
func (r *Report) WriteTable(w io.Writer, profile bool) error {
	var rows strings.Builder
	size, clock := memory.FormatBytes, "inside"
	if r.Partitioned {
		clock = "before"
	}
	fmt.Fprintf(&rows, "Device: %s (%s)\nShuffling %s, with partitioning %s the clock\n\n", r.Device, r.Hardware, r.title(), clock)
	rows.WriteString("limit\tGiB/s\tms\tpeak\tforecast\tspilled\tforecast\tto host\tto device\tto disk\tfrom disk\t\n")
	for _, l := range r.Limits {
		fmt.Fprintf(&rows, "%s\t%.2f\t%.1f\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t\n", limitName(l.LimitBytes), l.Throughput, l.Seconds*1000,
			size(l.PeakBytes), size(l.Forecast.PeakBytes), size(l.SpilledBytes), size(l.Forecast.SpilledBytes*int64(r.Ranks)),
			l.Copies.ToHost.cell(), l.Copies.ToDevice.cell(), l.Copies.ToDisk.cell(), l.Copies.FromDisk.cell())
	}
	if r.Ranks > 1 {
		rows.WriteString("\nlimit\tchanged rank\treceived into a lower tier\tevicted\tby\t\n")
		for _, l := range r.Limits {
			by := r.Communicator
			if l.ThroughHost {
				by = Flight
			}
			fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\t%s\t\n", limitName(l.LimitBytes), size(l.ShuffledBytes), size(l.DivertedBytes), size(l.EvictedBytes), by)
		}
	}
	for _, l := range r.Limits {
		if profile {
			fmt.Fprintf(&rows, "\nPeak of each reservation with limit %s:\n", limitName(l.LimitBytes))
			for _, name := range slices.Sorted(maps.Keys(l.Reservations)) {
				fmt.Fprintf(&rows, "%s\t%s\t\n", name, size(l.Reservations[name]))
			}
		}
	}
	fmt.Fprintf(&rows, "\nEach row is the median of %d runs. Counts, checksums and routing are right.\n", r.Runs)
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := io.WriteString(aligned, rows.String()); err != nil {
		return err
	}
	return aligned.Flush()
}
