package gpu

import (
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/plan/explain"
)

// Random accesses a second, as measured on an H100 80GB HBM3 with uniform keys. Other cards' rates are reckoned from them.
const (
	measuredBandwidth       = 3352e9
	measuredMultiprocessors = 132

	nearReads                      = 522e9 // of an array that fits a multiprocessor's own cache
	cachedReads, cachedUpdates     = 130e9, 86e9
	uncachedReads, uncachedUpdates = 26e9, 13e9

	nearBytes = 256 << 10
	tinyBytes = 4 << 10 // an array so small that a warp's reads of it mostly coincide

	// linkBandwidth is that of copies from pinned memory over PCIe 5 x16. The driver does not tell the link's.
	linkBandwidth = 55e9
)

// ceilings is how fast a card can be.
type ceilings struct {
	explain.Ceilings
	nearReads, cachedReads, cachedUpdates float64
}

func ceilingsOf(card cuda.Info) ceilings {
	bandwidth := float64(card.Bandwidth)
	if bandwidth == 0 { // a card that shares the host's memory may not say
		bandwidth = measuredBandwidth
	}
	memory, cores := bandwidth/measuredBandwidth, float64(card.Multiprocessors)/measuredMultiprocessors
	return ceilings{
		Ceilings: explain.Ceilings{
			Bandwidth: bandwidth, Link: linkBandwidth, CacheBytes: card.CacheBytes, Reads: uncachedReads * memory, Updates: uncachedUpdates * memory,
		},
		nearReads: nearReads * cores, cachedReads: cachedReads * cores, cachedUpdates: cachedUpdates * cores,
	}
}

// load is what a kernel asks of the card's memory.
type load struct {
	bytes  int64 // read or written in order
	random []accesses
}

// accesses are made at random within an array.
type accesses struct {
	count, within int64
	updates       bool
}

// kernel describes a load that has yet to run. Its ceiling lets ordered and random accesses overlap fully, and arithmetic be free.
func (c *ceilings) kernel(name string, l load) explain.Kernel {
	k, seconds := explain.Kernel{Name: name, Bytes: l.bytes}, 0.0
	for _, a := range l.random {
		if a.within <= tinyBytes {
			continue
		}
		hit, miss := c.cachedReads, c.Reads
		if a.updates {
			hit, miss = c.cachedUpdates, c.Updates
		} else if a.within <= nearBytes {
			hit = c.nearReads
		}
		cached := min(1, float64(c.CacheBytes)/float64(a.within))
		k.Accesses, seconds = k.Accesses+a.count, seconds+float64(a.count)*(cached/hit+(1-cached)/miss)
	}
	k.Ceiling = max(seconds, float64(l.bytes)/c.Bandwidth)
	return k
}
