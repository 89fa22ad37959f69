package explain

import (
	"fmt"

	"github.com/gqe/gqe/memory"
)

// Ranks is how a run was divided.
type Ranks struct {
	Retries int    `json:"retries"`
	Each    []Rank `json:"each"`
}

// Rank is what one rank did.
type Rank struct {
	Address  string      `json:"address"`
	Device   string      `json:"device"`
	Seconds  float64     `json:"seconds"`
	Sent     int64       `json:"sent_bytes"`
	Received int64       `json:"received_bytes"`
	Messages int64       `json:"messages"`
	Peak     int64       `json:"peak_bytes"` // on its device
	Spilled  int64       `json:"spilled_bytes"`
	Stages   []RankStage `json:"stages"`
}

// RankStage is one rank's part of a stage.
type RankStage struct {
	Rows    int64   `json:"rows"`
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

// Skew is the largest of the ranks' figures over their mean: 1 if they are even.
type Skew struct {
	Seconds  float64   `json:"seconds"`
	Received float64   `json:"received_bytes"`
	Stages   []float64 `json:"stage_rows"`
}

func (r *Ranks) skewOf(figure func(Rank) float64) float64 {
	var most, sum float64
	for _, rank := range r.Each {
		most, sum = max(most, figure(rank)), sum+figure(rank)
	}
	if sum == 0 {
		return 1
	}
	return most * float64(len(r.Each)) / sum
}

func (r Rank) stage(i int) RankStage {
	if i < len(r.Stages) {
		return r.Stages[i]
	}
	return RankStage{}
}

func (r *Ranks) skew() *Skew {
	if r == nil {
		return nil
	}
	s := &Skew{Seconds: r.skewOf(func(r Rank) float64 { return r.Seconds }), Received: r.skewOf(func(r Rank) float64 { return float64(r.Received) })}
	for i := range r.Each[0].Stages {
		s.Stages = append(s.Stages, r.skewOf(func(r Rank) float64 { return float64(r.stage(i).Rows) }))
	}
	return s
}

func (r *Ranks) lines() (lines []string) {
	for i, rank := range r.Each {
		lines = append(lines, fmt.Sprintf("rank %d (%s, %s): %.3f ms, sent %s in %s, received %s, peak %s, spilled %s",
			i, rank.Address, rank.Device, rank.Seconds*1000, memory.FormatBytes(rank.Sent), counted(rank.Messages, "message"),
			memory.FormatBytes(rank.Received), memory.FormatBytes(rank.Peak), memory.FormatBytes(rank.Spilled)))
	}
	skew := r.skew()
	lines = append(lines, fmt.Sprintf("skew, the most over the mean: time %.2f, bytes received %.2f", skew.Seconds, skew.Received))
	for i := range max(len(skew.Stages)-1, 0) { // the last stage's rows are all on rank 0
		var counts, times string
		for _, rank := range r.Each {
			counts, times = counts+fmt.Sprint(" ", rank.stage(i).Rows), times+fmt.Sprintf(" %.1f", rank.stage(i).Seconds*1000)
		}
		lines = append(lines, fmt.Sprintf("stage %d: skew %.2f; rows%s; ms%s", i, skew.Stages[i], counts, times))
	}
	if r.Retries > 0 {
		lines = append(lines, "started again after losing "+counted(int64(r.Retries), "rank"))
	}
	return lines
}
