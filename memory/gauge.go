package memory

import "sync"

// gauge counts the bytes in use in one tier.
type gauge struct {
	mu      sync.Mutex
	inUse   int64
	watches map[*Watch]struct{}
}

// add needs the lock. total is what name then has.
func (g *gauge) add(name string, bytes, total int64) {
	g.inUse += bytes
	if bytes <= 0 {
		return
	}
	for w := range g.watches {
		w.peak, w.named[name] = max(w.peak, g.inUse), max(w.named[name], total)
	}
}

// InUse is the bytes that are live.
func (g *gauge) InUse() int64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.inUse
}

// Watch starts following the tier's use.
func (g *gauge) Watch() *Watch {
	g.mu.Lock()
	defer g.mu.Unlock()
	w := &Watch{g, g.inUse, map[string]int64{}}
	if g.watches == nil {
		g.watches = map[*Watch]struct{}{}
	}
	g.watches[w] = struct{}{}
	return w
}

// Watch follows a tier's peak use.
type Watch struct {
	gauge *gauge
	peak  int64
	named map[string]int64
}

// Stop ends the watch and returns the most bytes that were in use during it.
func (w *Watch) Stop() int64 {
	w.gauge.mu.Lock()
	defer w.gauge.mu.Unlock()
	delete(w.gauge.watches, w)
	return w.peak
}

// Reservations is the peak of each reservation that grew during the watch, which must have stopped.
func (w *Watch) Reservations() map[string]int64 { return w.named }
