package records

import (
	"context"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// Shuffle is one rank's part in an exchange of records.
type Shuffle struct {
	rank    table.Rank
	rows    *table.Shuffle
	columns []layout
	schema  *arrow.Schema

	mu        sync.Mutex // orders Insert, Finish and Close
	splitters *memory.Batch
	finished  bool
}

// ByHash starts a shuffle, which the caller must Close, into 1 to 256 partitions. Rows with equal values in the key columns
// go to the same one, on every rank and device. NULLs are equal to each other.
func (r *Rank) ByHash(schema *arrow.Schema, partitions int, keys ...int) (*Shuffle, error) {
	columns, err := layouts(schema, keys)
	if err != nil {
		return nil, err
	}
	return r.start(schema, columns, partitions, r.rank.ByHash(table.Hashing{Partitions: partitions}, append([]int{}, keys...)))
}

func (r *Rank) start(schema *arrow.Schema, columns []layout, partitions int, router table.Router) (*Shuffle, error) {
	channel, metadata := r.channel(), schema.Metadata()
	o := shuffle.Options{Partitions: partitions, Communicator: r.communicator, Channel: channel, Turn: memory.Turn{int64(channel)}}
	rows, err := r.rank.NewShuffle(o, router)
	if err != nil {
		return nil, err
	}
	return &Shuffle{rank: r.rank, rows: rows, columns: columns, schema: schemaOf(columns, &metadata)}, nil
}

// Schema is that of the records that come out.
func (s *Shuffle) Schema() *arrow.Schema { return s.schema }

// pieceBytes bounds what is copied through the Go heap at once.
func (s *Shuffle) pieceBytes() int64 { return min(s.rank.BlockBytes()/2, 16<<20) }

// Insert copies a record of any size and routes its rows. It never waits for another rank. A record of the wrong schema is
// just refused; any other failure closes the shuffle, since only some of the rows may be in it.
func (s *Shuffle) Insert(ctx context.Context, record arrow.RecordBatch) error {
	from, err := readRecord(s.columns, record)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished {
		return shuffle.ErrClosed
	}
	if err = s.insert(ctx, from, int(record.NumRows())); err != nil {
		s.close()
	}
	return err
}

func (s *Shuffle) insert(ctx context.Context, from []values, rows int) (err error) {
	defer fault.Recover(&err)
	for first := 0; first < rows; {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := s.cut(from, first, rows)
		b, err := uploadBatch(s.rank.Device, s.columns, from, first, end-first)
		if err != nil {
			return err
		}
		if err := s.rows.Insert(ctx, b); err != nil {
			return err
		}
		first = end
	}
	return nil
}

// cut is where the piece that starts at a row ends.
func (s *Shuffle) cut(from []values, row, rows int) int {
	for room := s.pieceBytes(); row < rows; {
		for i, l := range s.columns {
			if room -= l.storage.Width() + 1; l.storage.IsText() {
				value, _ := from[i](row)
				room -= int64(len(value))
			}
		}
		if row++; room <= 0 {
			break
		}
	}
	return row
}

// Finish says that this rank will insert nothing more. Its failure closes the shuffle.
func (s *Shuffle) Finish(ctx context.Context) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	defer fault.Recover(&err)
	s.finished = true
	return s.rows.Finish(ctx)
}

// Next waits until a partition of this rank's is whole, while others may still be arriving, and names it. It names each
// once; after the last, ok is false.
func (s *Shuffle) Next(ctx context.Context) (partition int, ok bool, err error) {
	return s.rows.Next(ctx)
}

// Extract waits until a partition of this rank's is whole, and hands its rows to use in records of bounded size: rank by
// rank, each one's in the order in which it inserted them. A partition is handed over once, and need not fit in memory.
func (s *Shuffle) Extract(ctx context.Context, partition int, use func(arrow.RecordBatch) error) error {
	rows, err := s.rows.Extract(ctx, partition)
	if err != nil {
		return err
	}
	return rows.Drain(ctx, func(piece *memory.Batch) error {
		defer piece.Release()
		return s.rank.Seal(ctx, reservation, piece, s.pieceBytes(), func(*memory.Column) bool { return false }, func(b *memory.Batch) error {
			record, err := s.export(b)
			if b.Release(); err != nil {
				return err
			}
			return use(record)
		})
	})
}

func (s *Shuffle) export(b *memory.Batch) (arrow.RecordBatch, error) {
	arrays := make([]arrow.Array, len(s.columns))
	for i, l := range s.columns {
		from, err := l.download(s.rank.Device, b.Columns[i])
		if err != nil {
			return nil, err
		}
		arrays[i] = l.array(from, int(b.Rows))
	}
	return array.NewRecordBatch(s.schema, arrays, b.Rows), nil
}

// Wait returns once no other rank needs this one. A rank that closes sooner makes the shuffle fail on the others, with an
// error that wraps shuffle.ErrPeer.
func (s *Shuffle) Wait(ctx context.Context) error { return s.rows.Wait(ctx) }

// Close releases the rows that were not extracted, and wakes any call that waits.
func (s *Shuffle) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.close()
}

func (s *Shuffle) close() {
	s.rows.Close()
	s.splitters.Release()
	s.splitters, s.finished = nil, true
}
