package cuda

import (
	"sync"
	"unsafe"
)

// lane is a stream for the copies in one direction, which overlap with kernels and with those in the other.
type lane struct {
	mu     sync.Mutex
	stream uintptr
	queued uintptr // an event that follows the ordinary work so far
}

func (c *card) startLanes() error {
	for _, l := range []*lane{&c.inward, &c.outward} {
		if err := c.call(&c.streamCreate, uintptr(unsafe.Pointer(&l.stream)), streamNonBlocking); err != nil {
			return err
		}
		c.own(l.stream, &c.streamDestroy)
		if err := c.call(&c.eventCreate, uintptr(unsafe.Pointer(&l.queued)), eventDisableTiming); err != nil {
			return err
		}
		c.own(l.queued, &c.eventDestroy)
	}
	return nil
}

func (c *card) Transfer(toCard bool, spans []Span) error {
	l := &c.outward
	if toCard {
		l = &c.inward
	}
	return c.do(func() (err error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		// Earlier kernels may still be writing the source, or reading what last lay in the destination.
		if err = c.call(&c.eventRecord, l.queued, c.stream); err == nil {
			err = c.call(&c.streamWaitEvent, l.stream, l.queued, 0)
		}
		for _, s := range spans {
			switch size := uintptr(len(s.Host)); {
			case err != nil || size == 0:
			case toCard:
				err = c.call(&c.memcpyHtoD, s.Card, address(s.Host), size, l.stream)
			default:
				err = c.call(&c.memcpyDtoH, address(s.Host), s.Card, size, l.stream)
			}
		}
		if waited := c.call(&c.streamSynchronize, l.stream); err == nil {
			err = waited
		}
		return err
	})
}

func (c *card) Pin(addr uintptr, size int64) error {
	return c.do(func() error { return c.call(&c.memHostRegister, addr, uintptr(size), hostRegisterPortable) })
}

func (c *card) Unpin(addr uintptr) {
	_ = c.do(func() error { return c.call(&c.memHostUnregister, addr) }) // as in Free
}
