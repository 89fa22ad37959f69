package shuffle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gqe/gqe/memory"
)

// ErrClosed is returned by the calls on a closed Shuffle, and by Insert into a finished partition.
var ErrClosed = errors.New("shuffle: closed")

// Options describes a shuffle. Partitions and Channel must be the same on every rank.
type Options struct {
	// Partitions is how many there are, numbered from 0. Partition p belongs to rank p modulo the number of ranks.
	Partitions int
	// Name is the reservation for the copies that the shuffle makes; "shuffle" if it is empty.
	Name string
	// Turn says when this shuffle's partitions are needed, among all that wait in the same Tiers. Lower partitions are
	// taken to be needed first.
	Turn memory.Turn
	// Communicator reaches the other ranks. It is nil if there are none.
	Communicator Communicator
	// Channel tells this shuffle's messages from all others that the communicator ever carries.
	Channel uint64
	// Window bounds the bytes in flight to each other rank, but for one chunk that is larger. 0 chooses from the budget.
	Window int64
}

// Shuffle is one rank's part in an exchange.
type Shuffle struct {
	options     Options
	tiers       *memory.Tiers
	rank, ranks int
	stop        context.CancelFunc
	running     sync.WaitGroup

	mu         sync.Mutex
	changed    sync.Cond
	partitions []partition
	inFlight   []int64 // the cost of the chunks that each rank has not yet acknowledged
	err        error   // once set, every call returns it
	stats      Stats
}

type partition struct {
	// pieces wait here to be extracted, or to be sent if another rank owns the partition.
	pieces   []*Piece
	inserted int64 // by this rank
	finished bool  // by this rank
	// The owner keeps the rest.
	finishers int   // ranks that have given their counts
	owed      int64 // chunks in those counts, less the chunks that have arrived
	offered   bool  // by Next
}

// Stats is what one rank has done so far.
type Stats struct {
	Inserted, Sent, Received int64 // bytes
	// MostInFlight is the most bytes that one other rank had yet to acknowledge.
	MostInFlight int64
}

// New starts a shuffle, which the caller must Close.
func New(tiers *memory.Tiers, o Options) (*Shuffle, error) {
	if o.Partitions < 1 || o.Window < 0 {
		return nil, fmt.Errorf("shuffle: needs at least one partition, and a window that is not negative; got %d and %d", o.Partitions, o.Window)
	}
	o.Name = cmp.Or(o.Name, "shuffle")
	s := &Shuffle{options: o, tiers: tiers, ranks: 1, partitions: make([]partition, o.Partitions)}
	s.changed.L = &s.mu
	if o.Communicator != nil {
		s.rank, s.ranks = o.Communicator.Rank(), o.Communicator.Size()
	}
	if s.ranks > 1 {
		s.connect()
	}
	return s, nil
}

// Owns reports whether this rank extracts a partition.
func (s *Shuffle) Owns(partition int) bool { return partition%s.ranks == s.rank }

// check needs the lock.
func (s *Shuffle) check(partition int) error {
	if s.err == nil && (partition < 0 || partition >= len(s.partitions)) {
		return fmt.Errorf("shuffle: no partition %d among %d", partition, len(s.partitions))
	}
	return s.err
}

func (s *Shuffle) turn(partition int) memory.Turn { return s.options.Turn.Then(int64(partition)) }

// Insert adds a chunk to a partition. It takes the chunk even if it fails.
func (s *Shuffle) Insert(partition int, c Chunk) error {
	parcel, err := s.tiers.Park(s.options.Name, s.turn(partition), c.Buffers)
	piece := &Piece{header: c.Header, anchors: c.Anchors, parcel: parcel, from: s.rank}
	s.mu.Lock()
	switch err = cmp.Or(err, s.check(partition)); {
	case err != nil:
	case s.partitions[partition].finished:
		err = ErrClosed
	case len(c.Anchors) > 0 && !s.Owns(partition):
		err = fmt.Errorf("shuffle: a chunk with anchors cannot go to partition %d, which another rank owns", partition)
	default:
		p := &s.partitions[partition]
		p.pieces, p.inserted = append(p.pieces, piece), p.inserted+1
		s.stats.Inserted += piece.Size()
		s.changed.Broadcast()
	}
	if s.mu.Unlock(); err != nil {
		piece.Release()
	}
	return err
}

// Finish says that this rank will insert nothing more into the partitions named, or into any if it names none.
func (s *Shuffle) Finish(ctx context.Context, partitions ...int) error {
	if len(partitions) == 0 {
		for p := range s.options.Partitions {
			partitions = append(partitions, p)
		}
	}
	for _, at := range partitions {
		s.mu.Lock()
		if err := s.check(at); err != nil {
			s.mu.Unlock()
			return err
		}
		p := &s.partitions[at]
		first, count := !p.finished, p.inserted
		if p.finished = true; first && s.Owns(at) {
			p.finishers++
			s.changed.Broadcast()
		}
		if s.mu.Unlock(); first && !s.Owns(at) {
			if err := s.send(ctx, at%s.ranks, envelope{kind: counted, partition: at, number: count}); err != nil {
				s.fail(err)
				return err
			}
		}
	}
	return nil
}

func (s *Shuffle) whole(partition int) bool {
	p := &s.partitions[partition]
	return p.finishers == s.ranks && p.owed == 0
}

// await waits until ready, which runs under the lock, is true. It needs the lock.
func (s *Shuffle) await(ctx context.Context, ready func() bool) error {
	if s.err != nil || ready() {
		return s.err
	}
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changed.Broadcast()
	})()
	for s.err == nil && !ready() {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.changed.Wait()
	}
	return s.err
}

// Next waits until a partition of this rank's is whole, while others may still be arriving, and names it. It names each
// once; after the last, ok is false.
func (s *Shuffle) Next(ctx context.Context) (partition int, ok bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.await(ctx, func() bool {
		waiting := false
		for partition = s.rank; partition < len(s.partitions); partition += s.ranks {
			if p := &s.partitions[partition]; !p.offered && s.whole(partition) {
				p.offered, ok = true, true
				return true
			} else if !p.offered {
				waiting = true
			}
		}
		return !waiting
	})
	return partition, ok && err == nil, err
}

// Extract waits until a partition of this rank's is whole, and hands over its pieces: rank by rank, each one's in the
// order in which it inserted them. Each piece is handed over once.
func (s *Shuffle) Extract(ctx context.Context, partition int) ([]*Piece, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.check(partition); err != nil {
		return nil, err
	}
	if !s.Owns(partition) {
		return nil, fmt.Errorf("shuffle: partition %d belongs to rank %d, not %d", partition, partition%s.ranks, s.rank)
	}
	if err := s.await(ctx, func() bool { return s.whole(partition) }); err != nil {
		return nil, err
	}
	p := &s.partitions[partition]
	pieces := p.pieces
	p.pieces, p.offered = nil, true
	slices.SortStableFunc(pieces, func(a, b *Piece) int { return a.from - b.from })
	return pieces, nil
}

// settled reports whether no other rank needs anything more of this one. It needs the lock.
func (s *Shuffle) settled() bool {
	for at := range s.partitions {
		if p := &s.partitions[at]; !p.finished || s.Owns(at) && !s.whole(at) || !s.Owns(at) && len(p.pieces) > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(s.inFlight, func(cost int64) bool { return cost > 0 })
}

// Wait returns once all that this rank inserted has reached its owners, and all its own partitions are whole. A rank that
// closes sooner makes the shuffle fail on the others.
func (s *Shuffle) Wait(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.await(ctx, s.settled)
}

// Stats is what this rank has done so far.
func (s *Shuffle) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

// Close releases the pieces that were not extracted, and wakes any call that waits. Extracted pieces stay valid.
func (s *Shuffle) Close() {
	if s.fail(ErrClosed); s.ranks > 1 {
		s.stop()
		s.running.Wait()
		s.options.Communicator.Discard(s.options.Channel)
	}
	s.mu.Lock()
	partitions := s.partitions
	s.partitions = nil
	s.mu.Unlock()
	for _, p := range partitions {
		memory.ReleaseAll(p.pieces)
	}
}
