package engine

import (
	"runtime"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/discover"
	"github.com/gqe/gqe/memory"
)

// divided gives the defaults of a rank that shares its host: an even part of the cores, the memory and the disk.
func (o Options) divided() (Options, error) {
	ranks := o.place.Count
	if ranks < 2 {
		return o, nil
	}
	if o.Threads == 0 {
		o.Threads = max(1, runtime.GOMAXPROCS(0)/ranks)
	}
	if o.HostMemory == 0 {
		o.HostMemory = memory.NewHostPool(0).Limit() / int64(ranks)
	}
	if o.SpillLimit == 0 {
		disk, err := memory.NewSpillFile(o.SpillDir, 0)
		if err != nil {
			return o, err
		}
		o.SpillLimit = max(1, disk.Limit()/int64(ranks))
	}
	return o, nil
}

// card picks a rank's GPU, and says how many ranks of the host share it.
func (o Options) card() (ordinal, sharers int) {
	if o.place.Count < 2 || o.Driver != nil {
		return 0, 1
	}
	cards, _ := cuda.Count() // opening the card says why there is none
	return cardOf(o.place.Index, o.place.Count, max(cards, 1))
}

func cardOf(index, ranks, cards int) (ordinal, sharers int) {
	ordinal = index % cards
	return ordinal, (ranks - ordinal + cards - 1) / cards
}

// bind keeps the process to the cores that are nearest its card, so that the memory which it touches is near too.
func bind(ordinal int) {
	if system, err := cuda.List(); err == nil && ordinal < len(system.Cards) {
		discover.BindNear(system.Cards[ordinal].UUID)
	}
}
