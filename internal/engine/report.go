package engine

import (
	"time"

	"github.com/gqe/gqe/exec"
	"github.com/gqe/gqe/memory"
)

// Report says what one query did.
type Report struct {
	exec.Stats
	Seconds   float64 // from the SQL text to the last record
	Device    Device  // GPU or CPU
	Fallbacks []Fallback
	// The most bytes in use at once, with resident tables and whatever ran meanwhile.
	PeakGPU, PeakHost int64
}

// meter measures one query from before it is planned, since planning loads columns.
type meter struct {
	started   time.Time
	host, gpu *memory.Watch
}

func (e *Engine) measure(started time.Time) meter {
	m := meter{started: started, host: e.host.Watch()}
	if e.gpu != nil {
		m.gpu = e.gpu.Pool().Watch()
	}
	return m
}

func (m meter) stop(r *Report) {
	r.Seconds, r.PeakHost = time.Since(m.started).Seconds(), m.host.Stop()
	if m.gpu != nil {
		r.PeakGPU = m.gpu.Stop()
	}
}
