package shuffling

// Forecast is what one rank should need, worked out from sizes and the rules of the budgets before anything runs.
type Forecast struct {
	PeakBytes int64 `json:"peak_bytes"`
	// SpilledBytes leave the top tier while the clock runs. Input that starts lower down is not among them.
	SpilledBytes int64 `json:"spilled_bytes"`
	// LeastLimit is the smallest limit under which nothing spills.
	LeastLimit int64 `json:"least_limit_bytes"`
}

// forecast rests on the input being freed as fast as its partitions grow. So a rank holds its input's size throughout, and
// beside it either the block that is being routed or the partition that is being made whole.
func (r *rank) forecast() Forecast {
	pool, input := r.Device.Pool(), r.Bytes()
	blockRows := min(r.blockRows(), r.Rows/int64(r.Inputs)+1)
	routing, whole := blockRows*(r.rowBytes()+1), input/int64(r.Outputs) // a row's target takes a byte
	if r.Partitioned || r.partitions() == 1 {
		routing = 0
	}
	if r.Chunked {
		whole = 0
	}
	need := input + max(routing, whole)
	f := Forecast{PeakBytes: min(need, pool.Limit()), LeastLimit: need}
	if need <= pool.Limit() {
		return f
	}
	// Once the pool has run short it also keeps its headroom free, but a whole partition may take that.
	// About a block more must leave for it, since the holes between pieces cannot all be joined.
	excess := input - pool.Limit()
	if excess > 0 {
		routing += blockRows * r.rowBytes() // the next block of input is fetched meanwhile
	}
	f.SpilledBytes = min(excess+max(routing+pool.Headroom(), whole+r.BlockBytes()), input)
	if !r.Discard { // what comes back displaces partitions that are whole already
		f.SpilledBytes += max(excess+pool.Headroom(), 0)
	}
	return f
}
