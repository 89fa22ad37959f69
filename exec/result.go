package exec

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle/table"
)

// resultBytes bounds a batch of the result, so that what a consumer makes of one is small beside any budget.
const resultBytes = 32 << 20

// deliver hands emit the rows of a device's batch, which it releases, in batches that the host can read and that hold no
// references.
func deliver(ctx context.Context, rank table.Rank, batch *memory.Batch, emit func(*memory.Batch) error) error {
	defer batch.Release()
	host := rank.Tiers.Host()
	onHost := rank.Device.Pool() == host
	keepsDict := func(dict *memory.Column) bool { return onHost || dict.Size() <= 64<<10 }
	most := min(resultBytes, host.ChunkBytes()/2, rank.BlockBytes())
	return rank.Seal(ctx, "result", batch, most, keepsDict, func(sealed *memory.Batch) error {
		if onHost {
			return emit(sealed)
		}
		defer sealed.Release()
		out := &memory.Batch{Rows: sealed.Rows}
		for _, column := range sealed.Columns {
			moved, err := toHost(rank, column)
			if err != nil {
				out.Release()
				return err
			}
			out.Columns = append(out.Columns, moved)
		}
		return emit(out)
	})
}

func toHost(rank table.Rank, column *memory.Column) (_ *memory.Column, err error) {
	out := &memory.Column{Storage: column.Storage, Len: column.Len, Range: column.Range}
	download := func(to **memory.Buffer, from *memory.Buffer) {
		if from == nil || err != nil {
			return
		}
		if *to, err = rank.Tiers.Host().Reserve("result").Alloc(from.Size()); err == nil {
			err = rank.Device.Read((*to).Bytes(), from, 0)
		}
	}
	download(&out.Data, column.Data)
	download(&out.Text, column.Text)
	download(&out.Valid, column.Valid)
	if column.Dict != nil && err == nil {
		out.Dict, err = toHost(rank, column.Dict)
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}
