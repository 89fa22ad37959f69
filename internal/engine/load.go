package engine

import "github.com/gqe/gqe/memory"

// Load is what an engine is doing now.
type Load struct {
	// Queries that wait for their turn, that run, and that wait for their readers.
	Queued, Running, Paused int
	// Reruns counts the times so far that a query found no room beside others, and started again.
	Reruns int64
	// ResultBytes is rows that wait for their readers, and IngestedBytes the tables that statements and Ingest made.
	ResultBytes, IngestedBytes int64
	// InUse and Budget are bytes, by the tier's name.
	InUse, Budget map[string]int64
	// Traffic is all that has moved between the tiers.
	Traffic memory.Traffic
}

// Load reads the engine's gauges.
func (e *Engine) Load() Load {
	l := Load{
		ResultBytes: e.results.bytes.Load(), IngestedBytes: e.ingested.bytes.Load(), Traffic: e.traffic(),
		InUse: map[string]int64{tierNames[memory.Disk]: e.disk.InUse()}, Budget: map[string]int64{tierNames[memory.Disk]: e.disk.Limit()},
	}
	a := e.admission
	for _, pool := range a.pools {
		l.InUse[tierNames[pool.Tier()]], l.Budget[tierNames[pool.Tier()]] = pool.InUse(), pool.Limit()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	l.Queued, l.Running, l.Paused, l.Reruns = len(a.queue), len(a.running), len(a.paused), a.reruns
	for _, t := range a.queue {
		if t.streaming {
			l.Paused--
		}
	}
	return l
}

// share prepares for concurrent queries, once the tiers exist.
func (e *Engine) share() {
	pools := []*memory.Pool{e.host}
	if e.gpu != nil {
		pools = append(pools, e.gpu.Pool())
	}
	e.admission = newAdmission(e.options.MaxQueries, pools...)
	// Between them they leave most of each tier to running queries.
	spare := e.disk.Limit()/4 + e.host.Limit()/8
	e.results, e.ingested = newParking(e.onCPU, "queued results", spare), newParking(e.onCPU, "created tables", spare)
}
