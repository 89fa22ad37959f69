package stored

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sort"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// blockHashes is how many hashes a search reads back from the shelf.
const blockHashes = 2048

// hashes is the sorted hashes of a part's keys.
type hashes struct {
	blocks []Kept
	lasts  []uint64 // of each block
}

func (h *hashes) release() {
	for _, block := range h.blocks {
		block.Release()
	}
}

// MayRepeat is false if no key of more is there twice, or among r's. It spares a small insertion a query over the whole table.
// It is true if two hashes agree, or if that query would be the quicker way to tell.
func (r *Rows) MayRepeat(more *Rows, key []int, shelf Shelf) (bool, error) {
	if len(more.parts) != 1 || more.Count()*int64(len(r.parts)) > r.Count()+partRows {
		return len(more.parts) > 0, nil
	}
	fresh, err := r.hash(more.parts[0], key, shelf)
	if err != nil || len(slices.Compact(slices.Clone(fresh))) < len(fresh) {
		return true, err
	}
	for _, p := range r.parts {
		h, err := r.keptHashes(p, key, shelf)
		if err != nil {
			return true, err
		}
		if found, err := h.hasAny(fresh); found || err != nil {
			return true, err
		}
	}
	return false, nil
}

// hash gives the sorted hashes of the keys that have no NULL.
func (r *Rows) hash(p *part, key []int, shelf Shelf) (all []uint64, _ error) {
	err := p.visit(shelf, key, func(batch *memory.Batch) error {
	rows:
		for i := range batch.Rows {
			var h uint64
			for _, field := range key {
				switch c, t := batch.Columns[field], r.fields[field].Type; {
				case c.IsNull(i):
					continue rows
				case t.Kind == plan.Interval: // a month equals 30 days, though their bits differ
				case t.HeldAsBytes():
					h = pipeline.HashStr(h, c.Str(i))
				case t.IsFloat():
					h = pipeline.HashFloat(h, c.Float(i))
				default:
					h = pipeline.HashWide(h, c.Int(i))
				}
			}
			all = append(all, h)
		}
		return nil
	})
	slices.Sort(all)
	return all, err
}

func (r *Rows) keptHashes(p *part, key []int, shelf Shelf) (*hashes, error) {
	name := fmt.Sprint(key)
	if h := p.hashes[name]; h != nil {
		return h, nil
	}
	all, err := r.hash(p, key, shelf)
	if err != nil {
		return nil, err
	}
	h := &hashes{}
	for block := range slices.Chunk(all, blockHashes) {
		kept, err := shelf.Put(memory.AsBytes(block))
		if err != nil {
			h.release()
			return nil, err
		}
		h.blocks, h.lasts = append(h.blocks, kept), append(h.lasts, block[len(block)-1])
	}
	if p.hashes == nil {
		p.hashes = map[string]*hashes{}
	}
	p.hashes[name] = h
	return h, nil
}

// hasAny takes sorted hashes, and so reads no block twice.
func (h *hashes) hasAny(wanted []uint64) (_ bool, err error) {
	var block []byte
	at, loaded := func(i int) uint64 { return binary.NativeEndian.Uint64(block[8*i:]) }, -1
	for _, hash := range wanted {
		i, _ := slices.BinarySearch(h.lasts, hash)
		if i == len(h.lasts) {
			break
		}
		if i != loaded {
			if block, err = h.blocks[i].Bytes(); err != nil {
				return false, err
			}
			loaded = i
		}
		if at(sort.Search(len(block)/8, func(i int) bool { return at(i) >= hash })) == hash {
			return true, nil
		}
	}
	return false, nil
}
