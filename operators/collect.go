package operators

import (
	"errors"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// collection says how to turn a flow into batches.
type collection struct {
	name    string
	ordered bool
	rows    int64 // an estimate, or 0
	piece   int64 // if above zero, the most rows in a batch of a flow that keeps every row
	whole   bool  // the batches will be joined, so small ones save no memory
	from    int64 // the first source row, which only a flow that multiplies its rows may set
}

// collect runs the flow and emits batches of out.
func (f *flow) collect(out []datum, how collection, emit func(*memory.Batch) error) error {
	if f.err != nil || f.rows == 0 {
		return f.err
	}
	shape := f.Shape()
	oneToOne := shape.OneToOne()
	o := outputs{flow: f, data: out, shares: oneToOne}
	o.keepsRows = !f.multiplies()
	o.keepsOrder = oneToOne || how.ordered
	p := f.Collect(how.name, o.computed(), o.keepsOrder)
	p.Rows = how.rows

	var done int64
	var delivered bool
	deliver := func(computed *memory.Batch) error {
		defer computed.Release()
		batch := o.assemble(computed, done)
		done, delivered = done+batch.Rows, true
		return emit(batch)
	}
	piece := f.rows
	if oneToOne && how.piece > 0 {
		piece = how.piece
	}
	if bytes := rowBytes(p); oneToOne && !how.whole && bytes > 0 {
		piece = min(piece, f.runner.Device.Pool().ChunkBytes()/bytes+1)
	}
	pace := newPace(piece)
	for p.Begin = how.from; p.Begin < f.rows; {
		p.End, delivered = min(p.Begin+pace.rows, f.rows), false
		var err error
		if len(p.Steps) == 1 && len(p.Collect.Values) == 0 { // nothing to compute
			err = deliver(&memory.Batch{Rows: p.End - p.Begin})
		} else {
			err = f.runner.run(p, deliver)
		}
		if err == nil {
			p.Begin = p.End
			pace.fit()
		} else if !errors.Is(err, memory.ErrNoRoom) || delivered || how.whole || !pace.slow(p.End-p.Begin) {
			return err
		}
	}
	return nil
}

// multiplies reports whether a source row may come out more than once.
func (f *flow) multiplies() bool {
	return slices.ContainsFunc(f.Shape().Steps, func(s pipeline.Step) bool { return s.Expands() })
}

// rowBytes is the size of one row that p collects, without the bytes of its strings.
func rowBytes(p *pipeline.Program) (bytes int64) {
	for _, v := range p.Collect.Values {
		bytes += pipeline.StorageOf(p.Steps[v].Class, p.Steps[v].Range).Width()
	}
	return bytes
}

// whole runs a flow that keeps every row, of which there is at least one, into one batch.
func (f *flow) whole(name string, out ...datum) (*memory.Batch, error) {
	var batches []*memory.Batch
	err := f.collect(out, collection{name: name, whole: true}, func(b *memory.Batch) error {
		batches = append(batches, b)
		return nil
	})
	if err != nil {
		memory.ReleaseAll(batches)
		return nil, err
	}
	return f.runner.Concat(f.runner.ctx, name, batches)
}

// outputs maps a flow's data to the flat values that a device collects, and those back to columns.
type outputs struct {
	*flow
	data []datum
	// shares says that a column which is only loaded can be handed on without a copy.
	shares bool
	// keepsRows and keepsOrder say that no source row comes out twice, and that rows come out in source order.
	keepsRows, keepsOrder bool
	position              map[pipeline.Value]int
}

// loaded is the source column that v is, or nil.
func (o *outputs) loaded(v pipeline.Value) *memory.Column {
	if s := o.Step(v); s.Op == pipeline.Load {
		return s.Column
	}
	return nil
}

func (o *outputs) computed() []pipeline.Value {
	var values []pipeline.Value
	o.position = map[pipeline.Value]int{}
	add := func(v pipeline.Value) {
		if _, have := o.position[v]; !have && (!o.shares || o.loaded(v) == nil) {
			o.position[v] = len(values)
			values = append(values, v)
		}
	}
	for _, d := range o.data {
		add(d.v)
		if d.valid != pipeline.True {
			add(d.valid)
		}
	}
	return values
}

// flat is a new reference to the column that holds v, for the batch that starts at offset.
func (o *outputs) flat(v pipeline.Value, computed *memory.Batch, offset int64) *memory.Column {
	source := o.loaded(v)
	at, isComputed := o.position[v]
	if !isComputed {
		bare := *source
		bare.Valid, bare.Dict = nil, nil
		return bare.Slice(offset, computed.Rows)
	}
	c := computed.Columns[at].Retain()
	if source != nil && o.Class(v) != functions.Str {
		c.Unique, c.Sorted = source.Unique && o.keepsRows, source.Sorted && o.keepsOrder
	}
	return c
}

func (o *outputs) assemble(computed *memory.Batch, offset int64) *memory.Batch {
	batch := &memory.Batch{Rows: computed.Rows}
	for _, d := range o.data {
		c := o.flat(d.v, computed, offset)
		if d.valid != pipeline.True {
			c.Valid, c.Sorted, c.Unique = o.flat(d.valid, computed, offset).Data, false, false
		}
		if d.dict != nil {
			c.Dict = d.dict.Retain()
		}
		batch.Columns = append(batch.Columns, c)
	}
	return batch
}
