package table

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Concat joins batches, which it releases, into one. It is nil if there are none.
func (r Rank) Concat(ctx context.Context, name string, batches []*memory.Batch) (*memory.Batch, error) {
	defer func() { memory.ReleaseAll(batches) }()
	var rows int64
	shapes := make([][]shape, len(batches))
	for i, b := range batches {
		rows += b.Rows
		for _, c := range b.Columns {
			shapes[i] = append(shapes[i], shapeOf(c))
		}
	}
	return r.concat(ctx, name, rows, shapes, func(use func(*memory.Batch) error) (err error) {
		for err == nil && len(batches) > 0 {
			next := batches[0]
			batches = batches[1:]
			err = use(next)
		}
		return err
	})
}

// sameDictionary accepts nil, and dictionaries whose buffers are out of reach.
func sameDictionary(a, b *memory.Column) bool {
	return a != nil && b != nil && (a.Data != nil && a.Data == b.Data || a.Digest != wide.Int{} && a.Digest == b.Digest)
}

// commonShape is an encoding that holds column i of every piece.
func commonShape(pieces [][]shape, i int) shape {
	first := pieces[0][i]
	common := shape{Column: &memory.Column{Storage: first.Storage, Range: first.Range, Dict: first.Dict, Tight: true}}
	for _, piece := range pieces {
		c := piece[i]
		common.Len, common.textBytes, common.Range = common.Len+c.Len, common.textBytes+c.textBytes, common.Range.Union(c.Range)
		common.nullable, common.Tight = common.nullable || c.nullable, common.Tight && c.Tight
		if c.Storage != memory.F32 {
			common.Storage = memory.F64 // if they are floats at all
		}
		if !sameDictionary(c.Dict, first.Dict) {
			common.Dict = nil
		}
	}
	switch {
	case common.Tight:
		common.Storage, common.Range = memory.TextFor(common.textBytes), wide.Range{}
	case first.HoldsStrings() && common.Dict == nil:
		common.Storage, common.Range = memory.Refs, wide.Range{}
	case first.Storage.IsInteger():
		common.Storage = memory.Narrowest(common.Range)
	}
	return common
}

// joiner copies pieces into one batch, in as few calls of the device as it can.
type joiner struct {
	Rank
	ctx    context.Context
	name   string
	out    *memory.Batch
	rows   int64   // copied so far
	text   []int64 // bytes copied so far, for each column
	pinned []map[*memory.Buffer]bool
	moves  []memory.Move // which own their sources
	queued int64         // bytes in moves
}

// concat joins the batches that each gives, which have these shapes.
func (r Rank) concat(
	ctx context.Context, name string, rows int64, pieces [][]shape, each func(func(*memory.Batch) error) error,
) (out *memory.Batch, err error) {
	if len(pieces) <= 1 {
		err = each(func(only *memory.Batch) error { out = only; return nil })
		return out, err
	}
	columns := len(pieces[0])
	for _, piece := range pieces {
		if len(piece) != columns {
			return nil, fault.New(fault.Corrupt, "pieces of %d and %d columns met in one partition; give every rank the same schema", columns, len(piece))
		}
	}
	j := &joiner{
		Rank: r, ctx: ctx, name: name, out: &memory.Batch{Rows: rows},
		text: make([]int64, columns), pinned: make([]map[*memory.Buffer]bool, columns),
	}
	for i := 0; i < columns && err == nil; i++ {
		err = j.allocate(commonShape(pieces, i))
	}
	if err == nil {
		err = each(j.add)
	}
	if err = j.flush(err); err != nil {
		j.out.Release()
		return nil, err
	}
	return j.out, nil
}

func (j *joiner) allocate(s shape) (err error) {
	c, entries, reservation := s.Retain(), s.Len, j.Device.Pool().Reserve(j.name)
	if j.out.Columns = append(j.out.Columns, c); c.Tight {
		entries++
		if c.Text, err = reservation.Alloc(s.textBytes); err != nil {
			return err
		}
	}
	if s.nullable {
		if c.Valid, err = memory.Filled(j.Device, j.name, c.Len, 1); err != nil {
			return err
		}
	}
	c.Data, err = reservation.Alloc(entries * c.Storage.Width())
	return err
}

func (j *joiner) move(dst *memory.Buffer, offset int64, src *memory.Buffer, size int64) {
	j.moves, j.queued = append(j.moves, memory.Move{Dst: dst, Offset: offset, Src: src.Slice(0, size)}), j.queued+size
}

// flush makes the queued copies, unless there is an error already.
func (j *joiner) flush(err error) error {
	if err == nil && len(j.moves) > 0 {
		err = j.Device.Move(j.moves)
	}
	for _, m := range j.moves {
		m.Src.Release()
	}
	j.moves, j.queued = j.moves[:0], 0
	return err
}

func (j *joiner) add(piece *memory.Batch) error {
	defer piece.Release()
	for i, c := range piece.Columns {
		if err := j.addColumn(i, c); err != nil {
			return err
		}
	}
	if j.rows += piece.Rows; j.queued >= j.BlockWithin(j.Device.Pool().Free())/2 {
		return j.flush(nil)
	}
	return nil
}

func (j *joiner) addColumn(i int, c *memory.Column) (err error) {
	out, entries := j.out.Columns[i], c.Len
	if out.Dict != nil && out.Dict.Data == nil { // it came in its chunk
		out.Dict = c.Dict.Retain()
	}
	if c.Valid != nil {
		j.move(out.Valid, j.rows, c.Valid, c.Len)
	}
	var recode func(*pipeline.Builder) pipeline.Value
	switch from := c; {
	case out.Tight:
		if j.rows+c.Len == out.Len {
			entries++ // only the last piece's last offset is not also the next one's first
		}
		base := j.text[i]
		j.move(out.Text, base, c.Text, c.Text.Size())
		j.text[i] += c.Text.Size()
		recode = func(b *pipeline.Builder) pipeline.Value {
			offsets := &memory.Column{Storage: offsetStorage(from.Storage), Len: entries, Data: from.Data, Range: wide.Between(0, from.Text.Size())}
			moved := b.Arithmetic(pipeline.Add, b.Read(offsets, b.Row()), b.Int(base), pipeline.Blame{})
			return b.Confine(moved, offsetStorage(out.Storage).Range())
		}
	case c.Storage == out.Storage:
	case out.Storage.IsInteger():
		recode = func(b *pipeline.Builder) pipeline.Value { return b.Confine(b.Read(from, b.Row()), out.Range) }
	default:
		recode = func(b *pipeline.Builder) pipeline.Value { return logical(b, from, b.Row()) }
	}
	if recode != nil {
		if c, err = j.column(j.ctx, j.name, entries, recode); err != nil {
			return err
		}
		defer c.Release()
	}
	for _, pin := range c.Pins {
		if j.pinned[i] == nil {
			j.pinned[i] = map[*memory.Buffer]bool{}
		}
		if !j.pinned[i][pin] {
			j.pinned[i][pin], out.Pins = true, append(out.Pins, pin.Retain())
		}
	}
	j.move(out.Data, j.rows*out.Storage.Width(), c.Data, entries*out.Storage.Width())
	return nil
}

func offsetStorage(text memory.Storage) memory.Storage {
	if text == memory.Text32 {
		return memory.U32
	}
	return memory.I64
}
