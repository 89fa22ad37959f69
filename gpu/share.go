package gpu

import (
	"sync"
	"time"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/memory"
)

// Slab is an allocation on the card, as other processes know it.
type Slab struct {
	Number uint64 // never used again by this Device
	Size   int64
	Handle cuda.Handle
}

// sharer is the pool's Allocator. CUDA forbids freeing a slab that another process has mapped, so one that was exported is
// recalled first. That happens in the background, since the pool's lock is held.
type sharer struct {
	driver cuda.Driver

	mu       sync.Mutex
	slabs    map[uintptr]*Slab // a Number of 0 has not been exported
	last     uint64
	recall   func(slab uint64) []<-chan struct{}
	retiring int
	retired  chan struct{} // closed when retiring falls to 0
}

// retirementPatience bounds the wait for recalled slabs, in case a peer is itself waiting for this rank.
const retirementPatience = 3 * time.Second

// awaitRetirements keeps the card within the budget, which has already been given back the slabs that are recalled.
func (s *sharer) awaitRetirements() {
	s.mu.Lock()
	retiring, retired := s.retiring, s.retired
	if s.mu.Unlock(); retiring > 0 {
		select {
		case <-retired:
		case <-time.After(retirementPatience):
		}
	}
}

func (s *sharer) Allocate(size int64) (uintptr, error) {
	s.awaitRetirements()
	addr, err := s.driver.Allocate(size)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.slabs[addr] = &Slab{Size: size}
	}
	return addr, err
}

func (s *sharer) Free(addr uintptr, size int64) {
	s.mu.Lock()
	number, recall := s.slabs[addr].Number, s.recall
	delete(s.slabs, addr)
	s.mu.Unlock()
	var peers []<-chan struct{}
	if number != 0 && recall != nil {
		peers = recall(number)
	}
	if len(peers) == 0 {
		s.driver.Free(addr, size)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.retiring++; s.retiring == 1 {
		s.retired = make(chan struct{})
	}
	go func() {
		for _, unmapped := range peers {
			<-unmapped
		}
		s.driver.Free(addr, size)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.retiring--; s.retiring == 0 {
			close(s.retired)
		}
	}()
}

// OnRecall says how to ask other processes to unmap a slab. recall must not wait; the slab is freed once the channels that it
// gives are closed.
func (d *Device) OnRecall(recall func(slab uint64) []<-chan struct{}) {
	d.sharer.mu.Lock()
	defer d.sharer.mu.Unlock()
	d.sharer.recall = recall
}

// Export gives the slab that b lies in, and its offset there, unless b is not this Device's or the driver will not share it.
func (d *Device) Export(b *memory.Buffer) (_ Slab, offset int64, ok bool) {
	s := d.sharer
	s.mu.Lock()
	defer s.mu.Unlock()
	slab := s.slabs[b.Slab()]
	if slab == nil {
		return Slab{}, 0, false
	}
	if slab.Number == 0 {
		handle, err := d.driver.Export(b.Slab())
		if err != nil {
			return Slab{}, 0, false
		}
		s.last++
		slab.Number, slab.Handle = s.last, handle
	}
	return *slab, int64(b.Addr() - b.Slab()), true
}

// Import maps another process's slab, outside the budget, until Unimport.
func (d *Device) Import(h cuda.Handle) (uintptr, error) { return d.driver.Import(h) }

// Unimport waits for earlier work, and unmaps a slab.
func (d *Device) Unimport(addr uintptr) { d.driver.Unimport(addr) }

// Synchronize waits for earlier work, and reports its errors.
func (d *Device) Synchronize() error { return d.driver.Synchronize() }
