package gpu

import (
	"context"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// indexParams is a gqe::IndexParams, but for its keys.
type indexParams struct {
	least                             uint64
	table, next, control, bits, ranks *memory.Buffer
	size                              int64
	exact                             bool
}

// load is the least that a kernel of index.cu does.
func (p indexParams) load(kernel string, keys *memory.Column) load {
	l, target := load{bytes: keys.Data.Size()}, p.table
	switch kernel {
	case "rank_words":
		return load{bytes: 12 * p.size}
	case "key_set", "rank_ascending":
		target = p.bits
	}
	switch inOrder := keys.Sorted && kernel != "index_hashed" && (kernel != "key_set" || p.exact); {
	case target == nil: // the job has failed
	case inOrder:
		l.bytes += min(target.Size(), codegen.SectorBytes*keys.Len)
	default:
		l.random = []accesses{{count: keys.Len, within: target.Size(), updates: true}}
	}
	return l
}

// index launches one of the kernels of index.cu over so many items.
func (j *job) index(kernel string, items int64, keys *memory.Column, p indexParams) {
	j.expect(kernel, p.load(kernel, keys))
	j.each(indexKernels, kernel, items, anyColumn(keys, uint64(keys.Len), p.least, address(p.table), uint64(p.size), flag(p.exact),
		address(p.next), address(p.control), address(p.bits), address(p.ranks))...)
}

// Index implements pipeline.Device.
func (d *Device) Index(ctx context.Context, x *pipeline.Index, keys *memory.Column) error {
	j := d.newJob(ctx, "join index")
	defer j.close()
	p, unique := indexParams{least: x.Keys.Lo.Lo, exact: codegen.ExactTags(x)}, keys.Unique
	var kernel string
	switch x.Layout {
	case pipeline.Direct:
		kernel, p.table = "index_direct", j.zeros(4*x.Keys.Size())
	case pipeline.Hashed:
		kernel, p.table, p.size = "index_hashed", j.zeros(8*x.Capacity), x.Capacity
	case pipeline.Ranked:
		switch kernel, unique = "index_direct", j.rank(x, keys, &p); {
		case x.Ascends:
			kernel = "rank_ascending"
		case unique: // every slot that a rank leads to will be written
			p.table = j.alloc(4 * x.Rows)
		default:
			p.table = j.zeros(4 * x.Rows)
		}
	}
	if !unique {
		p.next, p.control = j.alloc(4*x.Rows), j.zeros(int64(controlSize))
	}
	j.index(kernel, x.Rows, keys, p)
	// Without NULLs, ranking has already shown that some key repeats.
	if !unique && (x.Layout != pipeline.Ranked || keys.Valid != nil) {
		unique = j.outcome(p.control).rows == 0
	}
	if j.err != nil {
		return j.err
	}
	if x.Slots, x.Ranks, x.Unique = p.table.Retain(), p.ranks.Retain(), unique; !unique {
		x.Next = p.next.Retain()
	}
	if x.Bits == nil {
		x.Bits = p.bits.Retain()
	}
	if x.Layout == pipeline.Hashed && !p.exact {
		x.KeyColumn = keys.Retain()
	}
	return nil
}

// wordsPerLane is how many words of a bitmap each thread of rank_words takes at a time.
const wordsPerLane = 8

// rank gives p a bitmap and ranks, and reports whether every row has a key of its own. Keys that ascend are left to
// rank_ascending, which fills in both at once.
func (j *job) rank(x *pipeline.Index, keys *memory.Column, p *indexParams) (unique bool) {
	p.size, p.bits, p.ranks = x.Words(), x.Bits, j.alloc(4*x.Words())
	if p.exact = x.Bits == nil; p.exact {
		p.bits = j.zeros(8 * p.size)
	}
	if x.Ascends {
		return true
	}
	if p.exact {
		j.index("key_set", x.Rows, keys, *p)
	}
	counted := *p
	counted.control = j.zeros(int64(controlSize))
	j.index("rank_words", ceilDiv(p.size, wordsPerLane), keys, counted)
	return keys.Unique || j.outcome(counted.control).rows == x.Rows
}

// KeySet implements pipeline.Device.
func (d *Device) KeySet(ctx context.Context, s *pipeline.KeySet, keys *memory.Column) error {
	j := d.newJob(ctx, "join filter")
	defer j.close()
	bits := s.Bits
	if bits == nil {
		bits = j.zeros(8 * s.Words)
	}
	j.index("key_set", keys.Len, keys, indexParams{least: s.Keys.Lo.Lo, bits: bits, size: s.Words, exact: s.Exact})
	if j.err == nil && s.Bits == nil {
		s.Bits = bits.Retain()
	}
	return j.err
}
