package catalog

import (
	"slices"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// A column gets a dictionary if its strings repeat this often on average, or if its codes fit a byte. The second rule is
// for the names in a small dimension table, which a join repeats however distinct they are.
const (
	minRepeats = 4
	fewStrings = 256
)

// coder tries to turn a string column into dictionary codes while it loads. Each worker numbers the strings that it meets
// in a set of its own, so that none waits for another; the second pass renumbers them in sorted order.
type coder struct {
	sets    []workerSet
	codedBy []*workerSet // for each piece; nil if it was staged as text
	gaveUp  atomic.Bool
	sorted  []string // the dictionary
}

type workerSet struct {
	met   recode.StringSet
	final []uint16         // the code in the dictionary of each string met
	again recode.StringSet // the dictionary itself, for pieces that are read again
}

func newCoder(workers, pieces int) *coder {
	return &coder{sets: make([]workerSet, workers), codedBy: make([]*workerSet, pieces)}
}

// survey turns piece i into codes, or failing that into plain text.
func (c *coder) survey(r memory.Reservation, worker, i int, p *piece, sketch *recode.Sketch) error {
	if !c.gaveUp.Load() && !p.allNull() {
		codes, err := c.sets[worker].met.Encode(r, p.column)
		if codes != nil || err != nil {
			c.codedBy[i] = &c.sets[worker]
			return p.become(codes, err)
		}
		c.gaveUp.Store(true)
	}
	if err := p.become(recode.Flatten(r, p.column)); err != nil {
		return err
	}
	sketch.AddText(p.column)
	return nil
}

// conclude chooses between codes and text.
func (c *coder) conclude(f *facts, sketch *recode.Sketch, rows int64) {
	var all recode.StringSet
	fits := !c.gaveUp.Load()
	for i := range c.sets {
		for _, s := range c.sets[i].met.Strings() {
			sketch.AddString(s)
			if fits {
				_, fits = all.Add(s)
			}
		}
	}
	f.storage, f.Distinct = memory.TextFor(f.text), sketch.Estimate()
	if !fits {
		return
	}
	f.Distinct = int64(len(all.Strings()))
	f.Unique = f.Distinct == rows
	if f.Distinct == 0 || f.Distinct > max(fewStrings, rows/minRepeats) {
		return
	}
	f.storage, c.sorted = all.Storage(), slices.Sorted(slices.Values(all.Strings()))
	finalOf := make([]uint16, len(c.sorted))
	for final, s := range c.sorted {
		code, _ := all.Add(s)
		finalOf[code] = uint16(final)
	}
	for i := range c.sets {
		set := &c.sets[i]
		for _, s := range set.met.Strings() {
			code, _ := all.Add(s)
			set.final = append(set.final, finalOf[code])
		}
	}
}

// renumber turns piece i, staged or freshly read, into the dictionary's codes. It leaves the piece without a column if a
// string is not in the dictionary.
func (c *coder) renumber(r memory.Reservation, worker, i int, p *piece, fresh bool, s memory.Storage) error {
	switch {
	case p.allNull():
		return nil
	case !fresh:
		return p.become(recode.Remap(r, p.column, c.codedBy[i].final, s))
	}
	set := &c.sets[worker].again
	if len(set.Strings()) == 0 {
		for _, word := range c.sorted {
			set.Add(word)
		}
	}
	err := p.become(set.Encode(r, p.column))
	if len(set.Strings()) > len(c.sorted) {
		p.release()
	}
	return err
}

// uploadStrings makes a text column in space.
func uploadStrings(space memory.Space, name string, scratch memory.Reservation, strings []string) (*memory.Column, error) {
	c, err := recode.TextOf(scratch, int64(len(strings)), func(i int64) string { return strings[i] })
	if err != nil {
		return nil, err
	}
	defer c.Release()
	pieces := []piece{{column: c, rows: c.Len, text: c.Text.Size()}}
	a, err := newAssembly(space, name, scratch, c.Storage, wide.Range{}, pieces)
	if err != nil {
		return nil, err
	}
	if err := a.put(0, &pieces[0]); err != nil {
		a.column.Release()
		return nil, err
	}
	h := xxh3.New()
	_, _ = h.Write(c.Data.Bytes()) // a hash never fails
	_, _ = h.Write(c.Text.Bytes())
	sum := h.Sum128()
	a.column.Digest = wide.Int{Lo: sum.Lo, Hi: int64(sum.Hi)}
	return a.column, nil
}
