package cpu

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// field describes one output column.
type field struct {
	class  functions.Class
	bounds wide.Range
	value  pipeline.Value // where its strings come from
}

func (f field) storage() memory.Storage { return pipeline.StorageOf(f.class, f.bounds) }

func (j *job) fields(values []pipeline.Value) []field {
	out := make([]field, len(values))
	for i, v := range values {
		out[i] = field{j.p.Steps[v].Class, j.p.Steps[v].Range, v}
	}
	return out
}

// newBatch allocates unset rows.
func (j *job) newBatch(fields []field, rows int64) (*memory.Batch, error) {
	batch := &memory.Batch{Rows: rows}
	for _, f := range fields {
		c, err := memory.NewColumn(j.reservation, f.storage(), rows)
		if err != nil {
			batch.Release()
			return nil, err
		}
		c.Range = f.bounds
		batch.Columns = append(batch.Columns, c)
	}
	return batch, nil
}

// store writes the first n values of v into c, from a row on.
func store(c *memory.Column, row int64, v *vector, n int) {
	switch {
	case v.Ints != nil:
		integersIn(c).store(row, v.Ints[:n])
	case v.Bools != nil:
		copy(memory.View[bool](c.Data)[row:], v.Bools[:n])
	case v.Floats != nil:
		copy(memory.View[float64](c.Data)[row:], v.Floats[:n])
	case v.Strs != nil:
		copy(memory.View[ref](c.Data)[row:], viewAs[ref](v.Strs[:n]))
	case c.Storage == memory.I128:
		copy(memory.View[int128](c.Data)[row:], v.Wides[:n])
	default:
		width := c.Storage.Width()
		to, from := c.Data.Bytes()[row*width:], memory.AsBytes(v.Wides)
		for i := range int64(n) {
			copy(to[i*width:], from[16*i:][:width])
		}
	}
}

// transient reports whether v may point into a worker's scratch arena, so that a sink must copy the strings that it keeps.
func (j *job) transient(v pipeline.Value) bool {
	_, fresh := j.p.Origins(v)
	return fresh && j.p.Allocates()
}

// settle makes the strings of a batch safe to outlive the job. It releases the batch if it fails.
func (j *job) settle(batch *memory.Batch, fields []field) (*memory.Batch, error) {
	for i, c := range batch.Columns {
		if c.Storage != memory.Refs {
			continue
		}
		pins, fresh := j.p.Origins(fields[i].value)
		if fresh {
			packed, err := j.Pack(j.ctx, c)
			if err != nil {
				batch.Release()
				return nil, err
			}
			c.Release()
			batch.Columns[i] = packed
			continue
		}
		for _, pin := range pins {
			if !slices.Contains(c.Pins, pin) {
				c.Pins = append(c.Pins, pin.Retain())
			}
		}
	}
	return batch, nil
}

// collectInPlace runs a program whose every source row knows its place in the output.
func (j *job) collectInPlace() (*memory.Batch, error) {
	fields := j.fields(j.p.Collect.Values)
	batch, err := j.newBatch(fields, j.p.End-j.p.Begin)
	if err != nil {
		return nil, err
	}
	err = j.scan(func(l *level) {
		for i, f := range fields {
			values := l.value(f.value)
			l.add(func(n int) { store(batch.Columns[i], l.base-j.p.Begin, values, n) })
		}
	})
	if err != nil {
		batch.Release()
		return nil, err
	}
	return j.settle(batch, fields)
}
