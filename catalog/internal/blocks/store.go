package blocks

import (
	"slices"
	"sync"

	"github.com/gqe/gqe/catalog/internal/input"
	"github.com/gqe/gqe/memory"
)

// Store is the memory and threads that an engine's text files share. It is a memory.Reclaimer.
type Store struct {
	tiers     *memory.Tiers
	threads   int
	blockSize int64
	most      int64 // bytes in the cache

	mu     sync.Mutex
	cached []*loaded // the oldest first
	bytes  int64
}

// loaded is a part's text and index, while it is cached.
type loaded struct {
	source  *Source
	loading sync.Mutex
	buffers []*memory.Buffer // the Store's lock guards it
}

// NewStore sizes the cache for scans that stream, which need a few blocks for each thread, or else for resident tables, which
// go through all blocks for each column.
func NewStore(tiers *memory.Tiers, threads int, stream bool) *Store {
	limit := tiers.Host().Limit()
	s := &Store{tiers: tiers, threads: threads, blockSize: min(max(limit/256, 4<<10), 2<<20), most: limit / 4}
	if stream {
		s.most = min(s.most, int64(threads)<<25)
	}
	tiers.Host().OnPressure(s)
	return s
}

func (s *Store) read(f *input.File, offset, size int64) (*memory.Buffer, error) {
	b, err := s.tiers.Host().Reserve("reading " + f.Name).Alloc(size)
	if err != nil {
		return nil, err
	}
	if _, err := f.ReadAt(b.Bytes(), offset); err != nil {
		b.Release()
		return nil, err
	}
	return b, nil
}

// get gives references to l's buffers, which load makes if they are not cached.
func (s *Store) get(l *loaded, load func() ([]*memory.Buffer, error)) (buffers []*memory.Buffer, err error) {
	l.loading.Lock()
	defer l.loading.Unlock()
	s.mu.Lock()
	buffers = retained(l.buffers)
	if s.mu.Unlock(); buffers != nil {
		return buffers, nil
	}
	if buffers, err = load(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l.buffers, s.cached = retained(buffers), append(s.cached, l)
	for _, b := range buffers {
		s.bytes += b.Size()
	}
	s.shrink(s.most)
	return buffers, nil
}

func retained(buffers []*memory.Buffer) (more []*memory.Buffer) {
	for _, b := range buffers {
		more = append(more, b.Retain())
	}
	return more
}

// shrink and drop need the lock.
func (s *Store) shrink(to int64) {
	for ; s.bytes > to && len(s.cached) > 0; s.cached = s.cached[1:] {
		s.drop(s.cached[0])
	}
}

func (s *Store) drop(l *loaded) {
	for _, b := range l.buffers {
		s.bytes -= b.Size()
		b.Release()
	}
	l.buffers = nil
}

func (s *Store) forget(source *Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cached = slices.DeleteFunc(s.cached, func(l *loaded) bool {
		if l.source == source {
			s.drop(l)
		}
		return l.source == source
	})
}

// Spare is the bytes in the cache.
func (s *Store) Spare() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bytes
}

// Reclaim drops the oldest blocks.
func (s *Store) Reclaim(need int64) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.bytes
	s.shrink(before - max(need, 1))
	return s.bytes < before, nil
}
