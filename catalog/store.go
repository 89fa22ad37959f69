package catalog

import (
	"context"
	"sync"

	"github.com/gqe/gqe/memory"
)

// store owns the resident columns of a catalog's tables, and gives up those used longest ago when a pool runs short.
// Its lock is never held while allocating, since that may call back into reclaim.
type store struct {
	mu      sync.Mutex
	entries map[columnKey]*entry
	watched map[*memory.Pool]bool
	clock   int64
}

type columnKey struct {
	table *Table
	field int
	pool  *memory.Pool
}

type entry struct {
	loaded chan struct{}  // closed once the load has ended
	column *memory.Column // nil until then
	used   int64
}

func newStore() *store {
	return &store{entries: map[columnKey]*entry{}, watched: map[*memory.Pool]bool{}}
}

// get gives a new reference to a column. If it is missing, one caller loads it while the others wait; should that one
// fail or be cancelled, the next tries.
func (s *store) get(ctx context.Context, key columnKey, load func() (*memory.Column, error)) (*memory.Column, error) {
	for {
		c, e, mine := s.find(key)
		if c != nil {
			return c, nil
		}
		if mine {
			return s.fill(key, e, load)
		}
		select {
		case <-e.loaded:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// find gives the column, or else the entry that is being loaded and whether the caller must load it.
func (s *store) find(key columnKey) (c *memory.Column, e *entry, mine bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock++
	if e = s.entries[key]; e != nil {
		if e.used = s.clock; e.column != nil {
			c = e.column.Retain()
		}
		return c, e, false
	}
	if pool := key.pool; !s.watched[pool] {
		s.watched[pool] = true
		pool.OnPressure(idleColumns{s, pool})
	}
	e = &entry{loaded: make(chan struct{}), used: s.clock}
	s.entries[key] = e
	return nil, e, true
}

func (s *store) fill(key columnKey, e *entry, load func() (*memory.Column, error)) (c *memory.Column, err error) {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if c == nil {
			delete(s.entries, key)
		} else {
			e.column = c.Retain()
			c.MarkCached()
		}
		close(e.loaded)
	}()
	return load()
}

// idleColumns is the store's columns in one pool that no query holds, as a memory.Reclaimer.
type idleColumns struct {
	*store
	pool *memory.Pool
}

func (s idleColumns) Spare() (bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, e := range s.entries {
		if key.pool == s.pool && e.column != nil && !inUse(e.column) {
			bytes += e.column.Size()
		}
	}
	return bytes
}

// Reclaim drops one column, since the pool asks again if that is not enough.
func (s idleColumns) Reclaim(int64) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var oldest *entry
	var oldestKey columnKey
	for key, e := range s.entries {
		if key.pool == s.pool && e.column != nil && !inUse(e.column) && (oldest == nil || e.used < oldest.used) {
			oldest, oldestKey = e, key
		}
	}
	if oldest == nil {
		return false, nil
	}
	oldest.column.Release()
	delete(s.entries, oldestKey)
	return true, nil
}

func inUse(c *memory.Column) bool { return c.Data.Shared() || c.Text != nil && c.Text.Shared() }

// drop releases the columns of a table that is loading none.
func (s *store) drop(t *Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, e := range s.entries {
		if key.table == t {
			e.column.Release()
			delete(s.entries, key)
		}
	}
}
