package mixed

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// hostCall is a call that is in no probe, with the steps that go to the host and those that come back.
type hostCall struct {
	*run
	at              int
	inputs, outputs []pipeline.Value
}

func (r *run) aroundCall(at int) error {
	call := &r.p.Steps[at]
	c := hostCall{run: r, at: at, outputs: []pipeline.Value{pipeline.Value(at)}}
	for i, s := range r.p.Steps {
		if s.Op == pipeline.Failed && int(s.Args[0]) == at {
			c.outputs = append(c.outputs, pipeline.Value(i))
		}
	}
	head, values := upTo(r.p, at)
	numbers := len(values)
	for _, v := range append([]pipeline.Value{call.Guard}, call.Args...) {
		if r.p.Steps[v].Op == pipeline.Const || slices.Contains(c.inputs, v) {
			continue
		}
		sent := head.moved[v]
		if r.p.Steps[v].Class == functions.Str && call.Guard != pipeline.True { // only the strings that the kernel will see
			none := head.add(pipeline.Step{Op: pipeline.Const, Class: functions.Str})
			sent = head.add(pipeline.Step{Op: pipeline.Select, Class: functions.Str, Args: []pipeline.Value{head.moved[call.Guard], sent, none}})
		}
		c.inputs, values = append(c.inputs, v), append(values, sent)
	}
	return r.lead(head.collect(0, values, keepsOrder(r.p)), func(b *memory.Batch) error {
		return c.compute(&memory.Batch{Rows: b.Rows, Columns: b.Columns[:numbers]}, &memory.Batch{Rows: b.Rows, Columns: b.Columns[numbers:]})
	})
}

// compute makes the call for rows whose numbers and inputs are on the card, and sends them on.
func (c hostCall) compute(numbers, inputs *memory.Batch) error {
	c.Used(&c.p.Steps[c.at])
	args, err := move(c.ctx, c.Card, c.Host, inputs)
	if err != nil {
		return err
	}
	defer args.Release()

	d := newDraft(c.p)
	for i, v := range c.inputs {
		d.moved[v] = d.read(args.Columns[i], c.p.Steps[v].Class, pipeline.True)
	}
	for i := range c.at {
		if c.p.Steps[i].Op == pipeline.Const {
			d.take(i, i+1)
		}
	}
	for _, v := range c.outputs {
		d.take(int(v), int(v)+1)
	}
	var done int64
	return c.Host.Run(c.ctx, d.collect(args.Rows, d.places(c.outputs), true), func(results *memory.Batch) error {
		defer results.Release()
		first := done
		done += results.Rows
		return c.slices(results, func(offset int64, piece *memory.Batch) error {
			own := numbers.Slice(first+offset, piece.Rows)
			defer own.Release()
			return c.proceed(own, piece)
		})
	})
}

// proceed runs the steps after the call, given its results on the host.
func (c hostCall) proceed(numbers, results *memory.Batch) error {
	results, err := move(c.ctx, c.Host, c.Card, results)
	if err != nil {
		return err
	}
	defer results.Release()
	d := newDraft(c.p)
	d.resume(c.at, numbers.Columns, pipeline.True)
	for i, v := range c.outputs {
		d.moved[v] = d.read(results.Columns[i], c.p.Steps[v].Class, pipeline.True)
	}
	return c.Run(c.ctx, d.finish(c.at, numbers.Rows), c.emit)
}

// move copies a sink's columns between the card and the host.
func move(ctx context.Context, from, to pipeline.Device, b *memory.Batch) (*memory.Batch, error) {
	out := &memory.Batch{Rows: b.Rows}
	for _, c := range b.Columns {
		moved := &memory.Column{}
		out.Columns = append(out.Columns, moved)
		if err := moveColumn(ctx, from, to, c, moved); err != nil {
			out.Release()
			return nil, err
		}
	}
	return out, nil
}

func moveColumn(ctx context.Context, from, to pipeline.Device, c, moved *memory.Column) (err error) {
	if c.HoldsStrings() {
		if c, err = from.Pack(ctx, c); err != nil {
			return err
		}
		defer c.Release()
		if c.Len > 1 && c.Size() > to.Pool().ChunkBytes() {
			return fmt.Errorf("%w: too many strings at once", memory.ErrNoRoom)
		}
	}
	moved.Storage, moved.Len, moved.Range = c.Storage, c.Len, c.Range
	if moved.Data, err = moveBuffer(from, to, c.Data); err == nil && c.Text != nil {
		moved.Text, err = moveBuffer(from, to, c.Text)
	}
	return err
}

func moveBuffer(from, to memory.Space, b *memory.Buffer) (*memory.Buffer, error) {
	if b.Tier() == memory.Host {
		return memory.Upload(to, reservation, b.Bytes())
	}
	out, err := to.Pool().Reserve(reservation).Alloc(b.Size())
	if err != nil {
		return nil, err
	}
	if err := from.Read(out.Bytes(), b, 0); err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}
