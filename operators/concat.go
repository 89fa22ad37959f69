package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// concat joins batches, which it releases, into one. It is nil if there are none.
func (r *Runner) concat(name string, batches []*memory.Batch) (*memory.Batch, error) {
	switch len(batches) {
	case 0:
		return nil, nil
	case 1:
		return batches[0], nil
	}
	defer releaseAll(batches)
	out := &memory.Batch{}
	for _, b := range batches {
		out.Rows += b.Rows
	}
	pieces := make([]*memory.Column, len(batches))
	for i := range batches[0].Columns {
		for j, b := range batches {
			pieces[j] = b.Columns[i]
		}
		c, err := r.concatColumn(name, pieces, out.Rows)
		if err != nil {
			out.Release()
			return nil, err
		}
		out.Columns = append(out.Columns, c)
		// Releasing column by column keeps the peak near one copy of the data.
		for _, b := range batches {
			b.Columns[i].Release()
			b.Columns[i] = nil
		}
	}
	return out, nil
}

// commonEncoding is a column with no buffers of its own that could hold every piece.
func commonEncoding(pieces []*memory.Column) (common memory.Column, nullable bool) {
	first := pieces[0]
	common = memory.Column{Range: first.Range, Dict: first.Dict}
	strings := false
	for _, c := range pieces {
		common.Range, nullable = common.Range.Union(c.Range), nullable || c.Valid != nil
		strings = strings || c.Dict != nil || c.Storage.IsText() || c.Storage == memory.Refs
		if c.Dict == nil || first.Dict == nil || c.Dict.Data != first.Dict.Data {
			common.Dict = nil
		}
	}
	switch {
	case strings && common.Dict == nil:
		common = memory.Column{Storage: memory.Refs}
	case first.Storage.IsInteger():
		common.Storage = memory.Narrowest(common.Range)
	default:
		common.Storage = memory.F64
	}
	return common, nullable
}

func (r *Runner) concatColumn(name string, pieces []*memory.Column, rows int64) (_ *memory.Column, err error) {
	device := r.env.Device
	common, nullable := commonEncoding(pieces)
	out, err := memory.NewColumn(device.Pool().Reserve(name), common.Storage, rows)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			out.Release()
		}
	}()
	if out.Range = common.Range; common.Dict != nil {
		out.Dict = common.Dict.Retain()
	}
	if nullable {
		if out.Valid, err = memory.Filled(device, name, rows, 1); err != nil {
			return nil, err
		}
	}
	pinned := map[*memory.Buffer]bool{}
	var at int64
	place := func(c *memory.Column) error {
		for _, pin := range c.Pins {
			if !pinned[pin] {
				pinned[pin], out.Pins = true, append(out.Pins, pin.Retain())
			}
		}
		data := c.Data.Slice(0, c.Len*c.Storage.Width())
		defer data.Release()
		at += c.Len
		return device.Copy(out.Data, (at-c.Len)*c.Storage.Width(), data)
	}
	for _, c := range pieces {
		if c.Valid != nil {
			flags := c.Valid.Slice(0, c.Len)
			err = device.Copy(out.Valid, at, flags)
			if flags.Release(); err != nil {
				return nil, err
			}
		}
		if c.Storage == out.Storage {
			err = place(c)
		} else {
			err = r.recode(name, c, out, place)
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// recode lends use the values of c in the encoding of like.
func (r *Runner) recode(name string, c, like *memory.Column, use func(*memory.Column) error) error {
	b := pipeline.NewBuilder(0, c.Len)
	v := b.Read(c, b.Row())
	if like.Storage.IsInteger() {
		v = b.Confine(v, like.Range)
	} else if c.Dict != nil {
		v = b.Read(c.Dict, v)
	}
	return r.run(b.Collect(name, []pipeline.Value{v}, true), func(recoded *memory.Batch) error {
		defer recoded.Release()
		return use(recoded.Columns[0])
	})
}
