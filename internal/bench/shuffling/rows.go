package shuffling

import (
	"context"
	"math"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle/table"
)

// generate makes so many pseudo-random rows on the device. first numbers the first of them among all ranks' rows.
func (r *rank) generate(ctx context.Context, first, rows int64) (out *memory.Batch, err error) {
	b := pipeline.NewBuilder(0, rows)
	values := make([]pipeline.Value, r.Columns)
	for i := range values {
		values[i] = b.Bucket(math.MaxInt32, b.Int(-1-first), b.Row(), b.Int(int64(i)))
	}
	err = r.Device.Run(ctx, b.Collect(inputReservation, values, true), func(batch *memory.Batch) error {
		out = batch
		return nil
	})
	return out, err
}

// tally sums up rows in a way that does not depend on their order.
type tally struct {
	Rows, Misrouted int64
	Checksum        uint64
}

func (t *tally) add(u tally) {
	t.Rows, t.Misrouted, t.Checksum = t.Rows+u.Rows, t.Misrouted+u.Misrouted, t.Checksum+u.Checksum
}

// count adds to t the rows of a batch, which it borrows and which should all belong in one partition.
func (r *rank) count(ctx context.Context, t *tally, batch *memory.Batch, partition int) error {
	b := pipeline.NewBuilder(0, batch.Rows)
	values := make([]pipeline.Value, len(batch.Columns))
	for i, c := range batch.Columns {
		values[i] = b.Read(c, b.Row())
	}
	bucket := r.hashing().Bucket(b, []table.Key{{Value: values[0], Valid: pipeline.True}})
	sums := []pipeline.Accumulator{
		b.Accumulate(pipeline.Count, pipeline.True, pipeline.True, wide.Range64, nil),
		b.Accumulate(pipeline.Count, pipeline.True, b.Compare(pipeline.Ne, bucket, b.Int(int64(partition))), wide.Range64, nil),
		b.Accumulate(pipeline.Sum, b.Bucket(math.MaxInt32, values...), pipeline.True, wide.Range128, nil),
	}
	return r.Device.Run(ctx, b.Group("checking", nil, sums), func(out *memory.Batch) error {
		defer out.Release()
		var words [3]int64 // no sum is negative, so its low bytes will do
		for i, c := range out.Columns {
			if err := r.Device.Read(memory.AsBytes(words[i : i+1])[:min(c.Storage.Width(), 8)], c.Data, 0); err != nil {
				return err
			}
		}
		t.add(tally{Rows: words[0], Misrouted: words[1], Checksum: uint64(words[2])})
		return nil
	})
}
