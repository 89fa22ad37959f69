package table

import (
	"context"
	"fmt"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle"
)

// Rank is where a table shuffle works: a device, and the tiers whose top it computes in.
type Rank struct {
	Device pipeline.Device
	Tiers  *memory.Tiers
}

// Shuffle is one rank's part in an exchange of rows.
type Shuffle struct {
	*shuffle.Shuffle
	// Contiguous, which is set before use, says that each partition will be made Whole.
	Contiguous bool

	firstBytes int64 // in the partition that will be read first
	rank       Rank
	name       string
	partitions int
	router     Router
	finished   bool

	// pending is small batches that wait to be joined, since each chunk has a cost whatever its size.
	pending      []*memory.Batch
	pendingBytes int64
	// viewed is the allocations that their columns are parts of, which may be far larger and cannot be spilled meanwhile.
	viewed      map[*memory.Buffer]bool
	viewedBytes int64
	// anchored is the buffers that chunks keep from being freed or spilled.
	anchored      map[*memory.Buffer]bool
	anchoredBytes int64
}

// NewShuffle starts a shuffle, which the caller must Close. One of a single partition needs no router.
func (r Rank) NewShuffle(o shuffle.Options, router Router) (*Shuffle, error) {
	if o.Partitions > pipeline.MaxPartitions || o.Partitions > 1 && router == nil {
		return nil, fmt.Errorf("shuffle: rows need a router and at most %d partitions; got %d", pipeline.MaxPartitions, o.Partitions)
	}
	if o.Name == "" {
		o.Name = "shuffle"
	}
	inner, err := shuffle.New(r.Tiers, o)
	if err != nil {
		return nil, err
	}
	return &Shuffle{Shuffle: inner, rank: r, name: o.Name, partitions: o.Partitions, router: router, anchored: map[*memory.Buffer]bool{}}, nil
}

// BlockBytes is how much of a batch is routed at once when memory is short.
func (r Rank) BlockBytes() int64 { return min(r.Device.Pool().ChunkBytes(), 512<<20) }

// BlockWithin is how much is routed at once when so many bytes are free. Each block costs a wait for the device.
func (r Rank) BlockWithin(free int64) int64 {
	return min(max(free/4, r.BlockBytes()), r.Device.Pool().ChunkBytes())
}

// Insert routes the rows of a batch, which it takes even if it fails. Rows keep their order within a partition.
func (s *Shuffle) Insert(ctx context.Context, b *memory.Batch) error {
	small := s.rank.BlockBytes() / 16
	if s.partitions == 1 {
		small = min(small, 16<<10)
	}
	size := footprint(b)
	if b.Rows > 0 && size < small && !s.finished { // after Finish it would wait for ever, instead of being refused
		s.view(b)
		s.pending, s.pendingBytes = append(s.pending, b), s.pendingBytes+size
		if s.pendingBytes < 4*small && len(s.pending) < 64 && s.viewedBytes < s.rank.BlockBytes() {
			return nil
		}
		return s.flush(ctx)
	}
	defer b.Release()
	if err := s.flush(ctx); err != nil || b.Rows == 0 {
		return err
	}
	return s.route(ctx, b)
}

// view notes the allocations of a batch that will be pending. The first's do not count, so slices of one large batch are still joined.
func (s *Shuffle) view(b *memory.Batch) {
	if len(s.pending) == 0 {
		s.viewed, s.viewedBytes = map[*memory.Buffer]bool{}, 0
	}
	for _, c := range b.Columns {
		for _, buffer := range [...]*memory.Buffer{c.Data, c.Valid, c.Text} {
			if buffer == nil || buffer.Cached() || s.viewed[buffer.Root()] {
				continue
			}
			if s.viewed[buffer.Root()] = true; len(s.pending) > 0 {
				s.viewedBytes += buffer.Root().Size()
			}
		}
	}
}

// InsertInto is Insert for rows that all belong in one partition.
func (s *Shuffle) InsertInto(ctx context.Context, partition int, b *memory.Batch) error {
	defer b.Release()
	if err := s.flush(ctx); err != nil || b.Rows == 0 {
		return err
	}
	return s.put(ctx, partition, b)
}

func (s *Shuffle) flush(ctx context.Context) error {
	pending := s.pending
	s.pending, s.pendingBytes = nil, 0
	b, err := s.rank.Concat(ctx, s.name, pending)
	if b == nil {
		return err
	}
	defer b.Release()
	return s.route(ctx, b)
}

// route borrows b.
func (s *Shuffle) route(ctx context.Context, b *memory.Batch) error {
	if s.partitions == 1 {
		return s.put(ctx, 0, b)
	}
	block := max(s.rank.BlockWithin(s.rank.Device.Pool().Free())/max(flatRowBytes(b), 1), 1)
	for at := int64(0); at < b.Rows; at += block {
		piece := b.Slice(at, min(block, b.Rows-at))
		err := s.scatter(ctx, piece)
		if piece.Release(); err != nil {
			return err
		}
	}
	return nil
}

// put makes chunks of a batch, which it borrows. One that is small enough, and anchors little, goes as it is.
func (s *Shuffle) put(ctx context.Context, partition int, b *memory.Batch) error {
	carried := !s.Owns(partition)
	insert := func(b *memory.Batch) error { return s.Shuffle.Insert(partition, encode(b, carried)) }
	most := s.rank.Device.Pool().ChunkBytes()
	if !carried && ownBytes(b) <= most && s.mayAnchor(anchorsOf(b)...) {
		return insert(b)
	}
	keepsDict := func(dict *memory.Column) bool {
		if carried {
			return dict.Size() <= max(b.Rows*4, 4<<10)
		}
		return s.mayAnchor(dict.Data, dict.Text)
	}
	return s.rank.Seal(ctx, s.name, b, most, keepsDict, func(sealed *memory.Batch) error {
		defer sealed.Release()
		return insert(sealed)
	})
}

// mayAnchor reports whether chunks may hold on to these buffers too, and if so counts them.
func (s *Shuffle) mayAnchor(buffers ...*memory.Buffer) bool {
	fresh, bytes := map[*memory.Buffer]bool{}, s.anchoredBytes
	for _, b := range buffers {
		if root := b.Root(); !root.Cached() && !s.anchored[root] && !fresh[root] {
			fresh[root], bytes = true, bytes+root.Size()
		}
	}
	if len(fresh) > 0 && (s.rank.Tiers.Eager || bytes > s.rank.Device.Pool().Room()/32) {
		return false
	}
	for root := range fresh {
		s.anchored[root] = true
	}
	s.anchoredBytes = bytes
	return true
}

// Finish says that this rank will insert nothing more.
func (s *Shuffle) Finish(ctx context.Context) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	s.finished = true
	return s.Shuffle.Finish(ctx)
}

// Extract waits until a partition of this rank's is whole, and hands over its rows.
func (s *Shuffle) Extract(ctx context.Context, partition int) (*Rows, error) {
	pieces, err := s.Shuffle.Extract(ctx, partition)
	for _, p := range pieces {
		if err == nil && !s.Owns(p.From()) { // a rank owns the partition of its own number
			err = checkHeader(p.From(), p.Header(), p.Sizes())
		}
	}
	if err != nil {
		memory.ReleaseAll(pieces)
		return nil, err
	}
	return &Rows{s.rank, pieces}, nil
}

// Close releases the rows that were not extracted. It accepts nil.
func (s *Shuffle) Close() {
	if s != nil {
		memory.ReleaseAll(s.pending)
		s.pending = nil
		s.Shuffle.Close()
	}
}
