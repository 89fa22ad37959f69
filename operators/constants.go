package operators

import (
	"context"
	"math"
	"strings"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

func (r *Runner) values(n *plan.Values, next sink) error {
	if r.peers.rank > 0 {
		return nil
	}
	batch := &memory.Batch{Rows: int64(len(n.Rows))}
	defer batch.Release()
	for i, col := range n.Cols {
		c := &memory.Column{Len: batch.Rows}
		batch.Columns = append(batch.Columns, c)
		cells := make([]plan.Value, len(n.Rows))
		for j, row := range n.Rows {
			cells[j] = row[i]
		}
		if err := upload(r.Device, c, col.Type, cells); err != nil {
			return err
		}
	}
	return r.feed(batch, n.Cols, next)
}

// upload fills in c with constants.
func upload(space memory.Space, c *memory.Column, t plan.Type, cells []plan.Value) (err error) {
	const name = "constants"
	valid, nullable := make([]bool, len(cells)), false
	for i, v := range cells {
		valid[i], nullable = !v.Null, nullable || v.Null
	}
	if nullable {
		if c.Valid, err = memory.Upload(space, name, memory.AsBytes(valid)); err != nil {
			return err
		}
	}
	var data []byte
	switch {
	case t.HeldAsBytes():
		var text []byte
		offsets := make([]int64, len(cells)+1)
		for i, v := range cells {
			text = append(text, v.Str...)
			offsets[i+1] = int64(len(text))
		}
		if c.Text, err = memory.Upload(space, name, text); err != nil {
			return err
		}
		c.Storage, data = memory.Text64, memory.AsBytes(offsets)
	case t.IsFloat():
		floats := make([]float64, len(cells))
		for i, v := range cells {
			floats[i] = v.Float
		}
		c.Storage, data = memory.F64, memory.AsBytes(floats)
	default:
		c.Range = rangeOf(cells)
		c.Storage = memory.Narrowest(c.Range)
		for _, v := range cells {
			data = append(data, memory.AsBytes([]wide.Int{c.Range.Clamp(v.Int)})[:c.Storage.Width()]...)
		}
	}
	c.Data, err = memory.Upload(space, name, data)
	return err
}

func rangeOf(cells []plan.Value) wide.Range {
	var r wide.Range
	seen := false
	for _, v := range cells {
		switch {
		case v.Null:
		case seen:
			r = r.Union(wide.Point(v.Int))
		default:
			r, seen = wide.Point(v.Int), true
		}
	}
	return r
}

// Evaluate computes an expression that has no columns, on a device whose memory is the host's.
func Evaluate(host pipeline.Device, e *plan.Expr) (out plan.Value, err error) {
	if e.Kind == plan.ExprLiteral {
		return e.Value, nil
	}
	r := NewRunner(context.Background(), Env{Rank: table.Rank{Device: host}, HashMask: math.MaxUint64}, nil)
	err = r.with(1, func(f *flow) error {
		batch, err := f.whole("constants", f.eval(e, pipeline.True))
		if err != nil {
			return err
		}
		defer batch.Release()
		switch c := batch.Columns[0]; {
		case c.IsNull(0):
			out.Null = true
		case e.Type.HeldAsBytes():
			out.Str = strings.Clone(c.Str(0))
		case e.Type.IsFloat():
			out.Float = c.Float(0)
		default:
			out.Int = c.Int(0)
		}
		return nil
	})
	return out, err
}
