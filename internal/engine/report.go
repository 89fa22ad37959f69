package engine

import (
	"time"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/exec/forecast"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan/explain"
)

// Report says what one query did.
type Report struct {
	exec.Stats
	Seconds   float64 // from the SQL text to the last record
	Device    Device  // GPU, CPU or Mixed
	Fallbacks []Fallback
	// The most bytes in use at once, with resident tables and whatever ran meanwhile.
	PeakGPU, PeakHost, PeakDisk int64
	// The most that each reservation had, in each tier.
	Reservations map[memory.Tier]map[string]int64
	// Traffic is what moved between the tiers, for this query and whatever ran meanwhile.
	Traffic memory.Traffic
	// Forecast is what was predicted as the query started.
	Forecast forecast.Forecast
	// Ranks is what each did, if the engine is one of several. The peaks above are then the largest, and the bytes sums.
	Ranks []RankReport
	// Changed counts the rows that a statement added, set, removed or wrote.
	Changed int64
	// Retries counts the times that the query started again after losing a rank.
	Retries int
	// Trace, if it is set before a run, is filled with that run's course in time.
	Trace *explain.Trace `json:",omitempty"`
	// Profile, if it is set before a run, is filled with where the time went; on the first rank, if there are several.
	Profile *explain.Profile `json:",omitempty"`
}

// meter measures one query from before it is planned, since planning loads columns.
type meter struct {
	engine  *Engine
	started time.Time
	watches map[memory.Tier]*memory.Watch
	traffic memory.Traffic
}

func (e *Engine) traffic() memory.Traffic {
	if e.onGPU == nil {
		return e.onCPU.Traffic()
	}
	return e.onCPU.Traffic().Plus(e.onGPU.Traffic())
}

func (e *Engine) measure(started time.Time) meter {
	m := meter{e, started, map[memory.Tier]*memory.Watch{memory.Host: e.host.Watch(), memory.Disk: e.disk.Watch()}, e.traffic()}
	if e.gpu != nil {
		m.watches[memory.Device] = e.gpu.Pool().Watch()
	}
	return m
}

func (m meter) stop(r *Report) {
	r.Seconds, r.Traffic = time.Since(m.started).Seconds(), m.engine.traffic().Since(m.traffic)
	peaks := [...]*int64{memory.Host: &r.PeakHost, memory.Device: &r.PeakGPU, memory.Disk: &r.PeakDisk}
	r.Reservations = map[memory.Tier]map[string]int64{}
	for tier, w := range m.watches {
		*peaks[tier] = w.Stop()
		r.Reservations[tier] = w.Reservations()
	}
	r.addOthers()
}
