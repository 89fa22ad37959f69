package catalog

import (
	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// writeBytes is the most that one Space.Write carries, so that the uploads of several goroutines interleave.
const writeBytes = 4 << 20

// assembly joins pieces into one column of a Space. Different pieces may be put concurrently.
type assembly struct {
	space   memory.Space
	scratch memory.Reservation
	column  *memory.Column
	starts  []start // of each piece
}

type start struct{ row, text int64 }

// newAssembly allocates the column, which the caller must release. Any text storage stands for the narrowest that will do.
func newAssembly(space memory.Space, name string, scratch memory.Reservation, s memory.Storage, values wide.Range,
	pieces []piece,
) (*assembly, error) {
	a := &assembly{space: space, scratch: scratch, starts: make([]start, len(pieces))}
	var end start
	var nulls int64
	for i, p := range pieces {
		a.starts[i] = end
		end, nulls = start{end.row + p.rows, end.text + p.text}, nulls+p.nulls
	}
	var err error
	if r := space.Pool().Reserve(name); s.IsText() {
		a.column, err = recode.NewText(r, end.row, end.text)
	} else {
		a.column, err = memory.NewColumn(r, s, end.row)
	}
	if err != nil {
		return nil, err
	}
	a.column.Range = values
	if nulls > 0 {
		if a.column.Valid, err = memory.Filled(space, name, end.row, 1); err != nil {
			a.column.Release()
			return nil, err
		}
	}
	return a, nil
}

// put copies in piece i, which holds numbers within the column's Range, or text with nothing under its NULLs.
func (a *assembly) put(i int, p *piece) error {
	at, out := a.starts[i], a.column
	if p.nulls > 0 {
		if err := a.write(out.Valid, at.row, p.column.Valid.Bytes()[:p.rows]); err != nil {
			return err
		}
	}
	if out.Storage.IsText() {
		return a.putText(at, p)
	}
	c, err := a.numbers(p)
	if err != nil {
		return err
	}
	defer c.Release()
	width := out.Storage.Width()
	return a.write(out.Data, at.row*width, c.Data.Bytes()[:p.rows*width])
}

// numbers gives a piece in the column's storage.
func (a *assembly) numbers(p *piece) (*memory.Column, error) {
	s := a.column.Storage
	if !p.allNull() || !s.IsInteger() {
		return recode.Convert(a.scratch, p.column, s)
	}
	// The piece has no value of its own to put under its NULLs, and 0 may lie outside the Range.
	c, err := memory.NewColumn(a.scratch, s, p.rows)
	if err != nil {
		return nil, err
	}
	data := c.Data.Bytes()
	for done := copy(data, memory.AsBytes([]wide.Int{a.column.Range.Lo})[:s.Width()]); done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
	return c, nil
}

func (a *assembly) putText(at start, p *piece) error {
	out := a.column
	offsets, err := recode.Rebase(a.scratch, p.column, out.Storage, at.text)
	if err != nil {
		return err
	}
	defer offsets.Release()
	// A piece's last offset is the next one's first, and only one of them may write it.
	entries, width := p.rows, out.Storage.Width()
	if at.row+p.rows == out.Len {
		entries++
	}
	if err := a.write(out.Data, at.row*width, offsets.Bytes()[:entries*width]); err != nil {
		return err
	}
	return a.write(out.Text, at.text, recode.Text(p.column))
}

func (a *assembly) write(dst *memory.Buffer, offset int64, src []byte) error {
	for from := 0; from < len(src); from += writeBytes {
		if err := a.space.Write(dst, offset+int64(from), src[from:min(from+writeBytes, len(src))]); err != nil {
			return err
		}
	}
	return nil
}
