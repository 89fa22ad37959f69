package table

import (
	"context"
	"errors"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Seal hands emit, which owns them, the rows of b in batches whose strings are their own, each of about at most so many
// bytes unless one row has more. It borrows b. A dictionary stays only if keepsDict says so.
func (r Rank) Seal(
	ctx context.Context, name string, b *memory.Batch, most int64, keepsDict func(*memory.Column) bool, emit func(*memory.Batch) error,
) error {
	span := b.Rows
	if size := Bytes(b); size > most {
		span = max(b.Rows/(size/most+1), 1)
	}
	for at := int64(0); at < b.Rows; {
		rows := min(span, b.Rows-at)
		sealed, err := r.sealRows(ctx, name, b, at, rows, keepsDict)
		// How many bytes references stand for is known only once they have been copied.
		switch {
		case errors.Is(err, memory.ErrNoRoom) && rows > 1:
			span = (rows + 7) / 8
			continue
		case err != nil:
			return err
		case Bytes(sealed) > 2*most && rows > 1:
			span = max(rows/(Bytes(sealed)/most), 1)
			sealed.Release()
			continue
		case Bytes(sealed) < most/4:
			span = 2 * rows
		}
		if err := emit(sealed); err != nil {
			return err
		}
		at += rows
	}
	return nil
}

func (r Rank) sealRows(
	ctx context.Context, name string, b *memory.Batch, at, rows int64, keepsDict func(*memory.Column) bool,
) (*memory.Batch, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out := b.Slice(at, rows)
	replace := func(i int, c *memory.Column, err error) error {
		if err == nil {
			out.Columns[i].Release()
			out.Columns[i] = c
		}
		return err
	}
	for i, c := range out.Columns {
		var err error
		if c.Dict != nil && !keepsDict(c.Dict) {
			refs, failure := r.references(ctx, name, c)
			err = replace(i, refs, failure)
		}
		if c = out.Columns[i]; err == nil && c.Storage >= memory.Text32 && !c.Tight {
			packed, failure := r.Device.Pack(ctx, c)
			err = replace(i, packed, failure)
		}
		if err != nil {
			out.Release()
			return nil, err
		}
	}
	return out, nil
}

// column computes a value for each of so many rows, of which there is at least one.
func (r Rank) column(ctx context.Context, name string, rows int64, lower func(*pipeline.Builder) pipeline.Value) (c *memory.Column, err error) {
	b := pipeline.NewBuilder(0, rows)
	err = r.Device.Run(ctx, b.Collect(name, []pipeline.Value{lower(b)}, true), func(out *memory.Batch) error {
		c = out.Columns[0]
		return nil
	})
	return c, err
}

// logical is c's value at row, whatever its encoding.
func logical(b *pipeline.Builder, c *memory.Column, row pipeline.Value) pipeline.Value {
	v := b.Read(c, row)
	if c.Dict != nil {
		v = b.Read(c.Dict, v)
	}
	return v
}

// references is a text or dictionary column as Refs.
func (r Rank) references(ctx context.Context, name string, c *memory.Column) (*memory.Column, error) {
	refs, err := r.column(ctx, name, c.Len, func(b *pipeline.Builder) pipeline.Value { return logical(b, c, b.Row()) })
	if err == nil {
		refs.Valid = c.Valid.Retain()
	}
	return refs, err
}
