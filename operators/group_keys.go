package operators

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// lowerKeys makes the device's keys. Integers, and the flags that say whether other keys are NULL, are packed into as few
// as hold them, since each costs a hash and a comparison that misses the cache.
func (g *grouping) lowerKeys(f *flow, keys []datum) {
	var words []*word
	// add finds a word with room for k, and gives the way to read it back; or nil if k fits none.
	add := func(k datum) reader {
		for i := 0; i <= len(words); i++ {
			w := &word{}
			if i < len(words) {
				w = words[i]
			}
			if read := w.add(f, k); read != nil {
				if i == len(words) {
					words = append(words, w)
				}
				return read
			}
		}
		return nil
	}
	for _, k := range keys {
		result := add(k)
		if result == nil {
			at := len(g.keys)
			g.keys = append(g.keys, f.canonical(k))
			var flag reader
			if k.valid != pipeline.True {
				flag = add(datum{v: k.valid, valid: pipeline.True})
			}
			result = func(f *flow, read func(int) pipeline.Value) datum {
				d := datum{v: read(at), valid: pipeline.True, dict: k.dict}
				if flag != nil {
					d.valid = f.Convert(flag(f, read).v, functions.Bool)
				}
				return d
			}
		}
		g.results = append(g.results, result)
	}
	for _, w := range words {
		packed, _ := w.packing.pack(f, w.keys)
		w.at, g.keys = len(g.keys), append(g.keys, packed)
	}
}

// reader makes a column from a grouping's output, whose columns read gives by position.
type reader = func(f *flow, read func(int) pipeline.Value) datum

// word is some keys that are packed into one of the device's.
type word struct {
	keys    []datum
	packing packing
	at      int
}

// add is nil if there is no room for k.
func (w *word) add(f *flow, k datum) reader {
	i, keys := len(w.keys), append(w.keys, k) //nolint:gocritic // kept only if it fits
	p := f.planPacking(keys, func(i int) bool { return keys[i].valid != pipeline.True })
	if p == nil {
		return nil
	}
	w.keys, w.packing = keys, p
	return func(f *flow, read func(int) pipeline.Value) datum {
		d := w.packing.unpack(f, read(w.at), i)
		d.dict = k.dict
		return d
	}
}
