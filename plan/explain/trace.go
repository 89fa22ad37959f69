package explain

import "time"

// Run is how a query went over time.
type Run struct {
	Seconds   float64 // with planning and loading, which the Traces leave out
	Planning  float64
	Device    string
	Fallbacks []string // the reasons
	Traces    []Trace  // by rank
}

// Trace is what one rank did when, in seconds from when it Began.
type Trace struct {
	Began   time.Time
	Spans   []Span
	Samples []Sample
}

// Span is one turn of a stage. Those of a recursive query have many.
type Span struct {
	Stage      int
	Start, End float64
}

// Sample has each tier's peak since the sample before, and all that has been spilled into it so far.
type Sample struct {
	End             float64
	GPU, Host, Disk Use
}

func (s Sample) of(tier string) Use {
	switch tier {
	case "gpu":
		return s.GPU
	case "host":
		return s.Host
	}
	return s.Disk
}

// Halve merges each pair of an even number of samples.
func (t *Trace) Halve() {
	for i := range len(t.Samples) / 2 {
		a, b := t.Samples[2*i], t.Samples[2*i+1]
		b.GPU.Peak, b.Host.Peak, b.Disk.Peak = max(a.GPU.Peak, b.GPU.Peak), max(a.Host.Peak, b.Host.Peak), max(a.Disk.Peak, b.Disk.Peak)
		t.Samples[i] = b
	}
	t.Samples = t.Samples[:len(t.Samples)/2]
}

// offset is how long after the first rank another began. It is 0 if their clocks plainly disagree.
func (r *Run) offset(t Trace) float64 {
	var late float64
	for _, other := range r.Traces {
		if apart := t.Began.Sub(other.Began).Seconds(); apart < r.Seconds {
			late = max(late, apart)
		}
	}
	return late
}

// length is when the last rank ended.
func (r *Run) length() float64 {
	end := 1e-6
	for _, t := range r.Traces {
		if n := len(t.Samples); n > 0 {
			end = max(end, r.offset(t)+t.Samples[n-1].End)
		}
	}
	return end
}
