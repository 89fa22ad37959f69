package engine

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan/explain"
)

// Usage is a query's use of memory, under the names that statistics, benchmarks and plans give it in JSON.
type Usage struct {
	Peak           Peaks                       `json:"peak_bytes"`
	Spilled        Spills                      `json:"spilled_bytes"`
	PredictedSpill Spills                      `json:"predicted_spill_bytes"`
	Copies         map[string]explain.Copy     `json:"copies"`            // by direction
	Reservations   map[string]map[string]int64 `json:"reservation_bytes"` // by tier and name
}

// Peaks is a size for each tier.
type Peaks struct {
	GPU  int64 `json:"gpu"`
	Host int64 `json:"host"`
	Disk int64 `json:"disk"`
}

// Spills is a size for each tier that rows can go down to.
type Spills struct {
	Host int64 `json:"host"`
	Disk int64 `json:"disk"`
}

// Total is the bytes that went down a tier.
func (s Spills) Total() int64 { return s.Host + s.Disk }

var tierNames = [...]string{memory.Device: "gpu", memory.Host: "host", memory.Disk: "disk"}

// Usage is the report's figures of memory.
func (r Report) Usage() Usage {
	t := r.Traffic
	copied := func(f memory.Flow) explain.Copy { return explain.Copy{Bytes: f.Bytes, Seconds: f.Time.Seconds()} }
	u := Usage{
		Peak: Peaks{r.PeakGPU, r.PeakHost, r.PeakDisk}, Spilled: Spills{t.ToHost.Bytes, t.ToDisk.Bytes},
		PredictedSpill: Spills{r.Forecast.Spilled[memory.Host], r.Forecast.Spilled[memory.Disk]},
		Copies: map[string]explain.Copy{
			"gpu_to_host": copied(t.ToHost), "host_to_gpu": copied(t.ToDevice), "to_disk": copied(t.ToDisk), "from_disk": copied(t.FromDisk),
		},
		Reservations: map[string]map[string]int64{},
	}
	for tier, name := range tierNames {
		if u.Reservations[name] = r.Reservations[memory.Tier(tier)]; u.Reservations[name] == nil {
			u.Reservations[name] = map[string]int64{}
		}
	}
	return u
}
