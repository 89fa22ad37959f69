package gpu

import (
	"errors"
	"math"
	"math/bits"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// maxSlots keeps slot numbers to 32 bits.
const maxSlots = 1 << 31

func (a *attempt) group() (*memory.Batch, error) {
	t := a.groupTable()
	if a.err != nil {
		return nil, a.err
	}
	k := codegen.Group(a.p, a.setting(a.p), t, a.info.SharedPerBlock)
	a.follow(k, func() *pipeline.Program { return a.extraction(t) })
	a.start(k)
	c, err := a.finish()
	switch {
	case err != nil:
		return nil, err
	case c.stop&stopFull != 0 && t.Slots == maxSlots:
		return nil, fault.New(fault.Resource, "a grouping has more groups than the %d that fit one table; filter its input", maxSlots)
	case c.stop&stopFull != 0:
		a.output = t.Slots * 8
		if a.output*a.slotBytes() > a.pool.Room()/2 {
			a.output = t.Slots * 2
		}
		return nil, errAgain
	}

	var groups *memory.Batch
	err = a.run(a.ctx, a.extraction(t), true, func(b *memory.Batch) error { groups = b; return nil })
	if err != nil || groups == nil {
		return nil, err
	}
	defer groups.Release()
	values := append([]pipeline.Value(nil), a.p.Group.Keys...)
	for _, acc := range a.p.Group.Accumulators {
		values = append(values, acc.Value)
	}
	return a.deliver(groups.Columns, values, groups.Rows)
}

// slotBytes bounds the size of one slot of a hashed table.
func (a *attempt) slotBytes() int64 {
	bytes := 8 + 16*int64(len(a.p.Group.Keys))
	for _, acc := range a.p.Group.Accumulators {
		bytes += 8 * codegen.ReductionOf(a.p, acc).Stride
	}
	return bytes
}

// tableStorage is how a table holds a key or result of each class.
var tableStorage = [...]memory.Storage{
	functions.Int: memory.I64, functions.Wide: memory.I128, functions.Float: memory.F64, functions.Str: memory.Refs,
}

func (a *attempt) groupTable() *codegen.Table {
	p, t := a.p, &codegen.Table{Slots: 1}
	keys := p.Group.Keys
	switch direct := p.DirectGroups(); {
	case len(keys) == 0:
	case direct > 0 && direct <= maxSlots && direct*(a.slotBytes()-23) <= a.pool.Room()/2:
		t.Addressing, t.Slots, t.Taken = codegen.ByOffset, direct, a.zeros(direct)
	case len(keys) == 1 && p.Steps[keys[0]].Class == functions.Int && p.Steps[keys[0]].Range.Size() < math.MaxInt64:
		a.sizeHashed(t)
		t.Addressing, t.Taken = codegen.ByWord, a.zeros(8*t.Slots)
	default:
		a.sizeHashed(t)
		t.Addressing, t.Taken = codegen.ByTaggedKeys, a.zeros(4*t.Slots)
		for _, k := range keys {
			t.Keys = append(t.Keys, a.alloc(t.Slots*tableStorage[p.Steps[k].Class].Width()))
		}
	}
	for _, acc := range p.Group.Accumulators {
		r := codegen.ReductionOf(p, acc)
		var versions *memory.Buffer
		if r.Versioned {
			versions = a.zeros(8 * t.Slots)
		}
		t.States, t.Versions = append(t.States, a.words(t.Slots*r.Stride, r.Identity)), append(t.Versions, versions)
	}
	return t
}

func (a *attempt) sizeHashed(t *codegen.Table) {
	most := min(a.p.MostRows(), maxSlots)
	want := a.output
	if want == 0 {
		groups := a.p.Rows
		if groups == 0 {
			groups = 1 << 16
		}
		want = max(min(2*min(groups, most), a.pool.Room()/4/a.slotBytes()), 1<<12)
	}
	t.Slots = min(int64(1)<<bits.Len64(uint64(min(want, 2*most+2)-1)), maxSlots)
	// A long search means that the table is nearly full, unless it cannot be, or the hashes are meant to collide.
	if t.Tries = 128; t.Slots >= 2*most && most < maxSlots || a.p.HashMask != math.MaxUint64 {
		t.Tries = t.Slots
	}
}

// extraction is the program that collects a table's groups.
func (a *attempt) extraction(t *codegen.Table) *pipeline.Program {
	b := pipeline.NewBuilder(0, t.Slots)
	read := func(data *memory.Buffer, s memory.Storage, row pipeline.Value) pipeline.Value {
		c := &memory.Column{Storage: s, Len: data.Size() / s.Width(), Data: data}
		if s.IsInteger() {
			c.Range = s.Range()
		}
		return b.Read(c, row)
	}
	var safe pipeline.Blame
	var values []pipeline.Value
	add := func(v pipeline.Value, r wide.Range) {
		if b.Class(v) <= functions.Wide {
			v = b.Confine(v, r)
		}
		values = append(values, v)
	}

	slot, keys := b.Row(), a.p.Group.Keys
	switch t.Addressing {
	case codegen.ByOffset:
		r := a.p.Steps[keys[0]].Range
		b.Keep(b.ReadFlag(t.Taken, slot))
		add(b.Arithmetic(pipeline.Add, slot, b.Exact(r.Lo), safe), r)
	case codegen.ByWord:
		r := a.p.Steps[keys[0]].Range
		word := b.Read(&memory.Column{Storage: memory.I64, Len: t.Slots, Data: t.Taken, Range: wide.Between(0, r.Size())}, slot)
		b.Keep(b.Compare(pipeline.Ne, word, b.Int(0)))
		add(b.Arithmetic(pipeline.Add, word, b.Exact(r.Lo.Sub(wide.From(1))), safe), r)
	case codegen.ByTaggedKeys:
		b.Keep(b.Compare(pipeline.Ne, read(t.Taken, memory.I32, slot), b.Int(0)))
		for i, k := range keys {
			add(read(t.Keys[i], tableStorage[a.p.Steps[k].Class], slot), a.p.Steps[k].Range)
		}
	}

	for i, acc := range a.p.Group.Accumulators {
		var overflow pipeline.Blame
		if acc.Overflow != nil {
			if e, ok := errors.AsType[*fault.Error](acc.Overflow); ok {
				overflow.Pos = e.Pos
			}
			overflow.Fault = acc.Overflow.Error()
		}
		v := read(t.States[i], tableStorage[acc.Class], slot)
		if codegen.ReductionOf(a.p, acc).Spare {
			v = read(t.States[i], memory.I128, b.Arithmetic(pipeline.Mul, slot, b.Int(2), safe))
			top := read(t.States[i], memory.I64, b.Arithmetic(pipeline.Add, b.Arithmetic(pipeline.Mul, slot, b.Int(4), safe), b.Int(2), safe))
			sign := b.Select(b.Compare(pipeline.Lt, v, b.Int(0)), b.Int(-1), b.Int(0))
			b.Fail(b.Compare(pipeline.Ne, top, sign), overflow)
		}
		if acc.Overflow != nil {
			v = b.Check(v, acc.Range, overflow)
		}
		add(v, acc.Range)
	}
	p := b.Collect(a.name, values, false)
	if p.Rows = a.p.Rows; t.Addressing > codegen.ByOffset {
		p.Rows = t.Slots
	}
	return p
}
