package codecache

import (
	"context"
	"sync"

	"github.com/gqe/gqe/internal/fault"
)

// Memo builds a value once for each source. Its zero value is ready to use.
type Memo[V any] struct {
	mu       sync.Mutex
	entries  map[string]*entry[V]
	building sync.WaitGroup
}

type entry[V any] struct {
	done  chan struct{}
	value V
	err   error
}

// Get returns the value for source, starting build if nobody has. A compiler cannot be interrupted, so build runs on a
// goroutine of its own and carries on after ctx is cancelled. A failure is not remembered, since it may be for lack of memory.
func (m *Memo[V]) Get(ctx context.Context, source string, build func(source string) (V, error)) (V, error) {
	var none V
	if err := ctx.Err(); err != nil {
		return none, err
	}
	m.mu.Lock()
	e := m.entries[source]
	if e == nil {
		e = m.start(source, build)
	}
	m.mu.Unlock()
	select {
	case <-e.done:
		return e.value, e.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (m *Memo[V]) start(source string, build func(string) (V, error)) *entry[V] {
	e := &entry[V]{done: make(chan struct{})}
	if m.entries == nil {
		m.entries = map[string]*entry[V]{}
	}
	m.entries[source] = e
	m.building.Go(func() {
		defer func() {
			if e.err != nil {
				m.mu.Lock()
				delete(m.entries, source)
				m.mu.Unlock()
			}
			close(e.done)
		}()
		defer fault.Recover(&e.err)
		e.value, e.err = build(source)
	})
	return e
}

// Wait returns once no build is running.
func (m *Memo[V]) Wait() { m.building.Wait() }
