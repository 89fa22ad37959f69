package exec

import (
	"context"

	"github.com/gqe/gqe/memory"
)

// toHost turns a device's batch, which it releases, into one that the host can read and that holds no references.
func toHost(ctx context.Context, c Config, batch *memory.Batch) (*memory.Batch, error) {
	defer batch.Release()
	out := &memory.Batch{Rows: batch.Rows, Seq: batch.Seq}
	for _, column := range batch.Columns {
		moved, err := columnToHost(ctx, c, column)
		if err != nil {
			out.Release()
			return nil, err
		}
		out.Columns = append(out.Columns, moved)
	}
	return out, nil
}

func columnToHost(ctx context.Context, c Config, column *memory.Column) (_ *memory.Column, err error) {
	onHost := c.Device.Pool().Tier() == memory.Host
	// A slice of a text column shares the bytes of all the other rows, which must not be copied with it.
	if column.Storage == memory.Refs || column.Storage.IsText() && !onHost && column.Text.Size() > 64<<10 {
		if column, err = c.Device.Pack(ctx, column); err != nil {
			return nil, err
		}
		defer column.Release()
	}
	if onHost {
		return column.Retain(), nil
	}
	out := &memory.Column{Storage: column.Storage, Len: column.Len, Range: column.Range}
	download := func(to **memory.Buffer, from *memory.Buffer) {
		if from == nil || err != nil {
			return
		}
		if *to, err = c.Host.Reserve("result").Alloc(from.Size()); err == nil {
			err = c.Device.Read((*to).Bytes(), from, 0)
		}
	}
	download(&out.Data, column.Data)
	download(&out.Text, column.Text)
	download(&out.Valid, column.Valid)
	if column.Dict != nil && err == nil {
		out.Dict, err = columnToHost(ctx, c, column.Dict)
	}
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}
