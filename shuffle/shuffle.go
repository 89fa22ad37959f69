package shuffle

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Chunk is a piece of a partition.
type Chunk interface {
	// Size is the bytes that the chunk holds.
	Size() int64
	// Release frees them.
	Release()
}

// ErrClosed is returned by the calls on a closed Shuffle, and by Insert after Finish.
var ErrClosed = errors.New("shuffle: closed")

// Shuffle is one exchange.
type Shuffle[C Chunk] struct {
	done chan struct{} // closed by Finish

	mu               sync.Mutex
	partitions       [][]C
	bytes            int64
	finished, closed bool
}

// New makes a shuffle with partitions numbered from 0.
func New[C Chunk](partitions int) *Shuffle[C] {
	return &Shuffle[C]{done: make(chan struct{}), partitions: make([][]C, partitions)}
}

// Insert adds a chunk to a partition. It takes the chunk even if it fails.
func (s *Shuffle[C]) Insert(partition int, chunk C) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.check(partition)
	if err == nil && s.finished {
		err = ErrClosed
	}
	if err != nil {
		chunk.Release()
		return err
	}
	s.partitions[partition] = append(s.partitions[partition], chunk)
	s.bytes += chunk.Size()
	return nil
}

// Finish says that nothing more will be inserted.
func (s *Shuffle[C]) Finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finish()
}

func (s *Shuffle[C]) finish() {
	if !s.finished {
		s.finished = true
		close(s.done)
	}
}

// Extract waits until a partition is whole, and hands over its chunks in the order in which they were inserted.
// Each chunk is handed over once.
func (s *Shuffle[C]) Extract(ctx context.Context, partition int) ([]C, error) {
	select {
	case <-s.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.check(partition); err != nil {
		return nil, err
	}
	chunks := s.partitions[partition]
	s.partitions[partition] = nil
	return chunks, nil
}

// Bytes is the size of all that was inserted.
func (s *Shuffle[C]) Bytes() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bytes
}

// Close releases the chunks that were not extracted, and wakes any waiting Extract.
func (s *Shuffle[C]) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, chunks := range s.partitions {
		for _, c := range chunks {
			c.Release()
		}
	}
	s.partitions, s.closed = nil, true
	s.finish()
}

func (s *Shuffle[C]) check(partition int) error {
	switch {
	case s.closed:
		return ErrClosed
	case partition < 0 || partition >= len(s.partitions):
		return fmt.Errorf("shuffle: no partition %d among %d", partition, len(s.partitions))
	}
	return nil
}
