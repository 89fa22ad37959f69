package catalog

import (
	"slices"
	"sort"
	"sync"

	"github.com/gqe/gqe/memory"
)

// Memo keeps the numbers that a device has decoded for one scan of a query until the query's last scan of them, so that their
// pages cross to the device once. It takes only memory that is to spare, and gives all of it up when the pool runs short.
// Its lock is never held while allocating, since that may call Reclaim.
type Memo struct {
	mu      sync.Mutex
	columns map[memoKey]*remembered
	pool    *memory.Pool // which watches it, once it has kept something
	crowded bool         // the pool has run short, so it keeps no more
}

type memoKey struct {
	table *Table
	field int
}

// remembered is what a Memo has of one column.
type remembered struct {
	scans int // that have yet to end
	runs  []keptRun
}

// keptRun is the values from a row on. A column's runs ascend and do not overlap.
type keptRun struct {
	*memory.Column
	first int64
}

func (r keptRun) end() int64 { return r.first + r.Len }

// Expect announces a scan, before any has begun.
func (m *Memo) Expect(t *Table, fields []int) {
	if !t.options.Stream {
		return
	}
	if m.columns == nil {
		m.columns = map[memoKey]*remembered{}
	}
	for _, field := range fields {
		key := memoKey{t, field}
		if m.columns[key] == nil {
			m.columns[key] = &remembered{}
		}
		m.columns[key].scans++
	}
}

// Close releases what scans that never ran would have read.
func (m *Memo) Close() {
	if _, _ = m.Reclaim(0); m.pool != nil {
		m.pool.Dismiss(m)
	}
}

// ended forgets the columns of a scan that no other will read.
func (m *Memo) ended(t *Table, fields []int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, field := range fields {
		if c := m.columns[memoKey{t, field}]; c != nil {
			if c.scans--; c.scans <= 0 {
				c.release()
			}
		}
	}
}

func (c *remembered) release() {
	for _, run := range c.runs {
		run.Release()
	}
	c.runs = nil
}

// keep takes a reference to a run if a later scan wants it, and half of the pool is free.
func (m *Memo) keep(key memoKey, run keptRun, pool *memory.Pool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.columns[key]
	if c == nil || c.scans < 2 || m.crowded || run.HoldsStrings() || pool.Free() <= pool.Limit()/2 {
		return
	}
	at := c.after(run.first)
	if at < len(c.runs) && c.runs[at].first < run.end() {
		return
	}
	if c.runs = slices.Insert(c.runs, at, keptRun{run.Retain(), run.first}); m.pool == nil {
		m.pool = pool
		pool.OnPressure(m)
	}
}

// after is the first run that ends after a row.
func (c *remembered) after(row int64) int {
	return sort.Search(len(c.runs), func(i int) bool { return c.runs[i].end() > row })
}

// find gives new references to slices that make up some rows of a column, or nil if any row is missing.
func (m *Memo) find(key memoKey, rows span) (pieces []*memory.Column) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.columns[key]
	if c == nil {
		return nil
	}
	for at, row := c.after(rows.first), rows.first; row < rows.end(); at++ {
		if at == len(c.runs) || c.runs[at].first > row {
			memory.ReleaseAll(pieces)
			return nil
		}
		run := c.runs[at]
		pieces, row = append(pieces, run.Slice(row-run.first, min(run.end(), rows.end())-row)), run.end()
	}
	return pieces
}

// recall copies some rows of a column into a new one, which holds nothing of the Memo's. It gives nil if any row is missing.
func (m *Memo) recall(key memoKey, rows span, space memory.Space) (*memory.Column, error) {
	pieces := m.find(key, rows)
	if pieces == nil {
		return nil, nil
	}
	defer memory.ReleaseAll(pieces)
	like, room := pieces[0], space.Pool().Reserve(key.table.scanName())
	out, err := memory.NewColumn(room, like.Storage, rows.rows)
	if err != nil {
		return nil, err
	}
	if out.Range, out.Sorted, out.Unique = like.Range, like.Sorted, like.Unique; like.Valid != nil {
		out.Valid, err = room.Alloc(rows.rows)
	}
	for i, row := 0, int64(0); i < len(pieces) && err == nil; i, row = i+1, row+pieces[i].Len {
		if err = space.Copy(out.Data, row*out.Storage.Width(), pieces[i].Data); err == nil && out.Valid != nil {
			err = space.Copy(out.Valid, row, pieces[i].Valid)
		}
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// Spare implements memory.Reclaimer.
func (m *Memo) Spare() (bytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range m.columns {
		for _, run := range c.runs {
			if !inUse(run.Column) {
				bytes += run.Size()
			}
		}
	}
	return bytes
}

// Reclaim implements memory.Reclaimer.
func (m *Memo) Reclaim(int64) (released bool, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.crowded = true
	for _, c := range m.columns {
		released = released || c.runs != nil
		c.release()
	}
	return released, nil
}
