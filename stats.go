package gqe

import "github.com/gqe/gqe/internal/engine"

// Stats says what one query did. As JSON it is what the command line's --stats writes.
type Stats struct {
	// Seconds runs from the SQL text to the last record, and includes any wait for the reader.
	Seconds float64 `json:"seconds"`
	// Rows counts the result's rows.
	Rows int64 `json:"rows"`
	// Device is where rows were computed: "gpu", "cpu" or "mixed".
	Device string `json:"device"`
	// Fallbacks lists what Auto ran on the CPU.
	Fallbacks []Fallback `json:"fallbacks"`
	// Ranks counts the processes that took part.
	Ranks int `json:"ranks"`
	// Stages counts the stages that ran.
	Stages int `json:"stages"`
	// Retries counts the times that the query started again after losing a rank.
	Retries int `json:"retries"`
	// ShuffledBytes is what left one rank for another.
	ShuffledBytes int64 `json:"shuffled_bytes"`
	// PeakBytes is the most in use at once, which includes resident tables and any queries that ran meanwhile.
	PeakBytes PeakBytes `json:"peak_bytes"`
	// SpilledBytes is what moved down a tier for want of room.
	SpilledBytes SpillBytes `json:"spilled_bytes"`
	// PredictedSpillBytes is what the plan expected SpilledBytes to be.
	PredictedSpillBytes SpillBytes `json:"predicted_spill_bytes"`
	// Copies is what moved between the tiers, by direction: "gpu_to_host", "host_to_gpu", "to_disk" and "from_disk".
	Copies map[string]Copy `json:"copies"`
	// ReservationBytes is the most that each named use of memory, such as "join build", held in "gpu", "host" and "disk".
	ReservationBytes map[string]map[string]int64 `json:"reservation_bytes"`
}

// Copy is what moved between two tiers in one direction, and how long the copies took. They overlap with computing.
type Copy struct {
	Bytes   int64   `json:"bytes"`
	Seconds float64 `json:"seconds"`
}

// Fallback is work that ran on the CPU although the GPU was preferred.
type Fallback struct {
	Step   string `json:"step"` // "query" for the whole of it
	Reason string `json:"reason"`
}

// PeakBytes is a size for each tier of memory.
type PeakBytes struct {
	GPU  int64 `json:"gpu"`
	Host int64 `json:"host"`
	Disk int64 `json:"disk"`
}

// SpillBytes is a size for each tier that data can spill to.
type SpillBytes struct {
	Host int64 `json:"host"`
	Disk int64 `json:"disk"`
}

func newStats(r engine.Report) Stats {
	u := r.Usage()
	s := Stats{
		Seconds: r.Seconds, Rows: r.Rows, Device: string(r.Device), Ranks: max(1, len(r.Ranks)), Stages: len(r.Stages),
		Retries: r.Retries, ShuffledBytes: r.Sent,
		Fallbacks: make([]Fallback, len(r.Fallbacks)), PeakBytes: PeakBytes(u.Peak),
		SpilledBytes: SpillBytes(u.Spilled), PredictedSpillBytes: SpillBytes(u.PredictedSpill),
		Copies: map[string]Copy{}, ReservationBytes: u.Reservations,
	}
	for direction, c := range u.Copies {
		s.Copies[direction] = Copy(c)
	}
	for i, f := range r.Fallbacks {
		s.Fallbacks[i] = Fallback(f)
	}
	return s
}
