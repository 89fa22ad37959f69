package shuffling

import (
	"context"
	"time"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

const (
	inputReservation  = "input"
	outputReservation = "output"
)

// The order in which rows are needed, so that those needed last are the ones to spill.
const (
	inputTurn = iota
	shuffleTurn
	outputTurn
)

// rank is one rank, and its part in the run that is under way.
type rank struct {
	table.Rank
	Workload
	number int
	// synchronise waits for the device to finish what it has been given.
	synchronise, close func() error

	input           []*table.Rows // one, or one for each partition if they are made before the clock starts
	output          *table.Shuffle
	made, extracted tally
	measured        measurement
}

// measurement is what one rank did while the clock ran.
type measurement struct {
	Time         time.Duration
	Peak         int64
	Reservations map[string]int64
	Traffic      memory.Traffic
	Sent         int64
	ThroughHost  bool // to some rank in another process
}

func (r *rank) hashing() table.Hashing { return table.Hashing{Partitions: r.partitions()} }

func (r *rank) router() table.Router { return r.ByHash(r.hashing(), []int{0}) }

// blockRows keeps each block of input small enough to be routed at once, and so to be freed as soon as it has been.
func (r *rank) blockRows() int64 {
	return max(r.BlockWithin((r.Device.Pool().Limit()-r.Bytes())/10*9)/r.rowBytes(), 1)
}

// prepare makes the input. What does not fit the device goes down a tier, as any waiting rows do.
func (r *rank) prepare(ctx context.Context, check bool) error {
	r.made, r.extracted = tally{}, tally{}
	o := shuffle.Options{Partitions: 1, Name: inputReservation, Turn: memory.Turn{inputTurn}}
	if r.Partitioned {
		o.Partitions = r.partitions()
	}
	held, err := r.NewShuffle(o, r.router())
	if err != nil {
		return err
	}
	defer held.Close()
	for i := range int64(r.Inputs) {
		end := r.Rows * (i + 1) / int64(r.Inputs)
		for at := r.Rows * i / int64(r.Inputs); at < end; at += r.blockRows() {
			block, err := r.generate(ctx, int64(r.number)*r.Rows+at, min(r.blockRows(), end-at))
			if err == nil && check {
				err = r.count(ctx, &r.made, block, 0)
			}
			if err != nil {
				block.Release()
				return err
			}
			if err := held.Insert(ctx, block); err != nil {
				return err
			}
		}
	}
	if err := held.Finish(ctx); err != nil {
		return err
	}
	for p := range o.Partitions {
		rows, err := held.Extract(ctx, p)
		if err != nil {
			return err
		}
		r.input = append(r.input, rows)
	}
	if !r.Discard {
		o = shuffle.Options{Partitions: r.partitions(), Name: outputReservation, Turn: memory.Turn{outputTurn}}
		if r.output, err = r.NewShuffle(o, r.router()); err != nil {
			return err
		}
	}
	r.Tiers.Settle()
	return r.synchronise()
}

// measure is the timed part. With check, it also counts the partitions that it discards, so its time means nothing.
func (r *rank) measure(ctx context.Context, c shuffle.Communicator, started time.Time, check bool) error {
	before, watch := r.Tiers.Traffic(), r.Device.Pool().Watch()
	sent, err := r.exchange(ctx, c, check)
	if err == nil {
		err = r.synchronise()
	}
	elapsed := time.Since(started)
	r.Tiers.Settle()
	r.measured = measurement{elapsed, watch.Stop(), watch.Reservations(), r.Tiers.Traffic().Since(before), sent, false}
	return err
}

func (r *rank) exchange(ctx context.Context, c shuffle.Communicator, check bool) (sent int64, err error) {
	s, err := r.NewShuffle(shuffle.Options{Partitions: r.partitions(), Turn: memory.Turn{shuffleTurn}, Communicator: c}, r.router())
	if err != nil {
		return 0, err
	}
	defer s.Close()
	s.Contiguous = !r.Chunked
	for p, rows := range r.input {
		insert := func(b *memory.Batch) error { return s.Insert(ctx, b) }
		if r.Partitioned {
			insert = func(b *memory.Batch) error { return s.InsertInto(ctx, p, b) }
		}
		if err := rows.Drain(ctx, insert); err != nil {
			return 0, err
		}
	}
	if err := s.Finish(ctx); err != nil {
		return 0, err
	}
	for p := r.number; p < r.partitions(); p += r.Ranks {
		if err := r.consume(ctx, s, p, check); err != nil {
			return 0, err
		}
	}
	err = s.Wait(ctx)
	return s.Stats().Sent, err
}

// consume makes a partition whole on the device, and then keeps or drops it.
func (r *rank) consume(ctx context.Context, s *table.Shuffle, partition int, check bool) error {
	rows, err := s.Extract(ctx, partition)
	if err != nil {
		return err
	}
	defer rows.Release()
	var whole []*memory.Batch
	defer func() { memory.ReleaseAll(whole) }()
	if r.Chunked {
		err = rows.Drain(ctx, func(b *memory.Batch) error {
			whole = append(whole, b)
			return nil
		})
	} else if rows.Count() > 0 {
		whole = make([]*memory.Batch, 1)
		whole[0], err = rows.Whole(ctx, outputReservation)
	}
	for i := 0; i < len(whole) && err == nil; i++ {
		if !r.Discard {
			err, whole[i] = r.output.InsertInto(ctx, partition, whole[i]), nil
		} else if check {
			err = r.count(ctx, &r.extracted, whole[i], partition)
		}
	}
	return err
}

// countKept counts the partitions that were not discarded.
func (r *rank) countKept(ctx context.Context) error {
	if r.Discard {
		return nil
	}
	if err := r.output.Finish(ctx); err != nil {
		return err
	}
	for p := range r.partitions() {
		rows, err := r.output.Extract(ctx, p)
		if err != nil {
			return err
		}
		err = rows.Drain(ctx, func(b *memory.Batch) error {
			defer b.Release()
			return r.count(ctx, &r.extracted, b, p)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// release frees whatever a run has left, however it ended.
func (r *rank) release() {
	memory.ReleaseAll(r.input)
	r.output.Close()
	r.input, r.output = nil, nil
	r.Tiers.Settle()
}
