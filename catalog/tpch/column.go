package tpch

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// numbers sets out[i] to a value for row i of the chunk. out has exactly as many entries as the chunk has rows.
type numbers func(c *chunk, out []int64)

// column says how to make one column. It has either numbers or text.
type column struct {
	plan.Field
	numbers   numbers
	text      func(c *chunk, w *textWriter)
	maxBytes  int64    // of one string
	entries   []string // the words that its strings are made of, if they come from a list
	isKey     bool     // it is a key or refers to one, so scrambling changes it
	isComment bool     // it is cut from the prose
	isWhole   bool     // a decimal that .tbl files write without a fraction
}

func numberColumn(name string, kind plan.Kind, fill numbers) column {
	return column{Field: plan.Field{Name: name, Type: plan.Of(kind)}, numbers: fill}
}

func keyColumn(name string, kind plan.Kind, fill numbers) column {
	c := numberColumn(name, kind, fill)
	c.isKey = true
	return c
}

// decimalColumn takes its numbers as hundredths.
func decimalColumn(name string, fill numbers) column {
	return column{Field: plan.Field{Name: name, Type: plan.DecimalOf(15, 2)}, numbers: fill}
}

func textColumn(name string, maxBytes int64, write func(c *chunk, w *textWriter)) column {
	return column{Field: plan.Field{Name: name, Type: plan.Of(plan.String)}, text: write, maxBytes: maxBytes}
}

// between is one draw a row from the stream with that seed.
func between(seed uint64, lo, hi int64) numbers {
	s := newStream(seed, 1)
	return func(c *chunk, out []int64) { s.draw(c, lo, hi, out) }
}

// serial numbers the rows.
func serial(first int64) numbers {
	return func(c *chunk, out []int64) {
		for i, slot := range c.slots {
			out[i] = slot + first
		}
	}
}

// then passes each value of fill through f. It costs a call for each row, so lineitem does without.
func (fill numbers) then(f func(int64) int64) numbers {
	return func(c *chunk, out []int64) {
		fill(c, out)
		for i, v := range out {
			out[i] = f(v)
		}
	}
}

// makeNumbers makes a column of numbers for one part.
func (s *source) makeNumbers(part int, col *column, t plan.Type, r memory.Reservation) (*memory.Column, error) {
	storage := memory.I64
	if t.Kind == plan.Int32 || t.Kind == plan.Date {
		storage = memory.I32
	}
	out, err := memory.NewColumn(r, storage, s.parts[part])
	if err != nil {
		return nil, err
	}
	scramble := col.isKey && s.shuffle != nil
	wide, narrow, scratch := memory.View[int64](out.Data), memory.View[int32](out.Data), newChunk(nil)
	defer scratch.free()
	row := 0
	s.eachChunk(part, func(c *chunk) {
		n := len(c.slots)
		if storage == memory.I32 {
			values, dst := scratch.slotRoom[:n], narrow[row:row+n]
			col.numbers(c, values)
			for i, v := range values {
				dst[i] = int32(v)
			}
		} else {
			values := wide[row : row+n]
			col.numbers(c, values)
			for i := 0; scramble && i < n; i++ {
				values[i] = ScrambleKey(values[i])
			}
		}
		row += n
	})
	return out, nil
}

// makeText makes a column of strings for one part.
func (s *source) makeText(part int, col *column, prose []byte, r memory.Reservation) (*memory.Column, error) {
	rows := s.parts[part]
	offsets, err := r.Alloc((rows + 1) * memory.Text32.Width())
	if err != nil {
		return nil, err
	}
	text, err := r.Alloc(rows*col.maxBytes + wordBytes)
	if err != nil {
		offsets.Release()
		return nil, err
	}
	all := memory.View[uint32](offsets)
	all[0] = 0
	w := &textWriter{text: text.Bytes(), prose: prose}
	row := 1
	s.eachChunk(part, func(c *chunk) {
		w.ends = all[row : row+len(c.slots)]
		col.text(c, w)
		row += len(c.slots)
	})
	text.Shrink(int64(w.at))
	return &memory.Column{Storage: memory.Text32, Len: rows, Data: offsets, Text: text}, nil
}
