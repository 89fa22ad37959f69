package catalog

import (
	"sync"

	"github.com/gqe/gqe/memory"
)

// store owns the resident columns of a catalog's tables, and gives up those used longest ago when a pool runs short.
// Its lock is never held while allocating, since that may call back into Reclaim.
type store struct {
	mu      sync.Mutex
	tables  map[*Table]bool // those that may keep columns
	entries map[columnKey]*entry
	watched map[*memory.Pool]bool
	kept    map[account]int64 // bytes
	clock   int64
}

type columnKey struct {
	table *Table
	field int
	pool  *memory.Pool
}

type entry struct {
	column *memory.Column
	used   int64
	// lodger says that the column is on a device beyond the columns' share of it, and only for as long as the host has a copy.
	lodger bool
}

// account is the lodgers in a pool, or the other columns.
type account struct {
	pool    *memory.Pool
	lodgers bool
}

func newStore() *store {
	return &store{tables: map[*Table]bool{}, entries: map[columnKey]*entry{}, watched: map[*memory.Pool]bool{}, kept: map[account]int64{}}
}

func (s *store) add(t *Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables[t] = true
}

// get gives a new reference to a column, or nil.
func (s *store) get(key columnKey) *memory.Column {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[key]
	if e == nil {
		return nil
	}
	s.clock++
	e.used = s.clock
	return e.column.Retain()
}

// put keeps a reference to c, unless there is such a column already or its table has gone.
func (s *store) put(key columnKey, c *memory.Column, lodger bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries[key] != nil || !s.tables[key.table] {
		return
	}
	if !s.watched[key.pool] {
		s.watched[key.pool] = true
		key.pool.OnPressure(idleColumns{s, key.pool})
	}
	c.MarkCached()
	s.clock++
	s.entries[key] = &entry{c.Retain(), s.clock, lodger}
	s.kept[account{key.pool, lodger}] += c.Size()
}

// remove needs the lock, and gives the caller the store's reference.
func (s *store) remove(key columnKey) *memory.Column {
	e := s.entries[key]
	delete(s.entries, key)
	s.kept[account{key.pool, e.lodger}] -= e.column.Size()
	return e.column
}

func (s *store) isLodger(key columnKey) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries[key] != nil && s.entries[key].lodger
}

// census is the bytes in a pool of the columns that are within their share and of the lodgers, and the rows of the longest table.
func (s *store) census(pool *memory.Pool) (kept, lodging, rows int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for t := range s.tables {
		rows = max(rows, t.rows)
	}
	return s.kept[account{pool, false}], s.kept[account{pool, true}], rows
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
		if key.pool == s.pool && !inUse(e.column) {
			bytes += e.column.Size()
		}
	}
	return bytes
}

// Reclaim gives up one column, since the pool asks again if that is not enough.
func (s idleColumns) Reclaim(int64) (bool, error) {
	key, c := s.takeOldest()
	if c == nil {
		return false, nil
	}
	defer c.Release()
	return true, key.table.demote(key, c)
}

func (s idleColumns) takeOldest() (oldestKey columnKey, _ *memory.Column) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var oldest *entry
	for key, e := range s.entries {
		if key.pool == s.pool && !inUse(e.column) && (oldest == nil || e.used < oldest.used) {
			oldest, oldestKey = e, key
		}
	}
	if oldest == nil {
		return oldestKey, nil
	}
	for key, e := range s.entries {
		if e.lodger && key != oldestKey && key.table == oldestKey.table && key.field == oldestKey.field {
			s.remove(key).Release()
		}
	}
	return oldestKey, s.remove(oldestKey)
}

func inUse(c *memory.Column) bool { return c.Data.Shared() || c.Text != nil && c.Text.Shared() }

// drop releases a table's columns.
func (s *store) drop(t *Table) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tables, t)
	for key := range s.entries {
		if key.table == t {
			s.remove(key).Release()
		}
	}
}
