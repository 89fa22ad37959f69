package cpu

import (
	"sync/atomic"

	"github.com/gqe/gqe/pipeline"
)

// chain is rows that have one key, from head to tail, and are not in the index yet. Both count from 1.
type chain struct {
	key        int64
	head, tail int32
}

// insert adds rows, the last first so that chains ascend, and reports whether a key was there already.
// It may overwrite keys.
func (x *index) insert(base int32, keys []int64, valid []bool) (repeats bool) {
	lo := x.keys.lo
	if ranks := x.ranks; x.layout == pipeline.Ranked {
		for i, key := range keys {
			keys[i] = lo + int64(ranks.of(uint64(key-lo)))
		}
	}
	if direct := x.direct; direct != nil && x.next == nil && valid == nil {
		for i, key := range keys {
			direct[key-lo] = base + int32(i) + 1
		}
		return false
	}
	x.touch(keys)
	link := func(c chain) {
		var before int32
		if x.direct != nil {
			before = atomic.SwapInt32(&x.direct[c.key-lo], c.head)
		} else {
			before = x.swapHashed(c.key, c.head)
		}
		if x.next != nil {
			x.next[c.tail-1], repeats = before, repeats || before != 0
		}
	}
	// A frequent key's rows are chained here first, or all the workers would queue for its slot.
	var recent [256]chain
	for i := len(keys) - 1; i >= 0; i-- {
		row, c := base+int32(i)+1, &recent[uint64(keys[i])*0x9e3779b97f4a7c15>>56]
		switch {
		case valid != nil && !valid[i]:
		case c.head == 0:
			*c = chain{keys[i], row, row}
		case c.key == keys[i] && x.next != nil:
			x.next[row-1], c.head, repeats = c.head, row, true
		default:
			link(*c)
			*c = chain{keys[i], row, row}
		}
	}
	for _, c := range &recent {
		if c.head != 0 {
			link(c)
		}
	}
	return repeats
}

// touch brings the keys' slots into the cache together. Atomic writes would wait for each miss in turn.
func (x *index) touch(keys []int64) {
	for _, key := range keys {
		if x.direct == nil {
			at, _ := x.home(key)
			atomic.LoadUint64(&x.slots[at])
		} else if at := uint64(key - x.keys.lo); at < uint64(len(x.direct)) {
			atomic.LoadInt32(&x.direct[at])
		}
	}
}

func (x *index) swapHashed(key int64, entry int32) (before int32) {
	for at, tag := x.home(key); ; {
		slot := atomic.LoadUint64(&x.slots[at])
		if slot != 0 && !x.holds(slot, tag, key) {
			at = x.beyond(at)
		} else if atomic.CompareAndSwapUint64(&x.slots[at], slot, tag|uint64(entry)) {
			return int32(slot)
		}
	}
}
