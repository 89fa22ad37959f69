package cuda

import (
	"encoding/binary"
	"sync"
	"unsafe"
)

// Write and Read go through pinned memory. From pageable memory the driver copies at a sixth of the
// speed, one caller at a time, and may block until the stream is idle.
const (
	stageBytes = 1 << 20
	stageCount = 32 // enough for 16 writers to fill one each while as many are in flight
	ringBytes  = 1 << 20
	smallWrite = 32 << 10
)

// staging is the card's pinned memory.
type staging struct {
	stages chan stage // idle or in flight, oldest first

	// Small writes are packed into a ring, so that they need no event and seldom wait.
	ringMu   sync.Mutex
	ring     []byte
	ringUsed int

	wordMu sync.Mutex
	word   []byte // Interrupt's, which must never wait for the others
}

type stage struct {
	data []byte
	sent uintptr // an event that follows the last copy out of data
}

func address(pinned []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(pinned))) }

func (c *card) startStaging() error {
	const total = stageCount*stageBytes + ringBytes + 4
	var base *byte
	if err := c.call(&c.memHostAlloc, uintptr(unsafe.Pointer(&base)), total, 0); err != nil {
		return err
	}
	pinned, s := unsafe.Slice(base, total), &c.staging
	c.own(address(pinned), &c.memFreeHost)
	s.stages = make(chan stage, stageCount)
	for range stageCount {
		var event uintptr
		if err := c.call(&c.eventCreate, uintptr(unsafe.Pointer(&event)), eventDisableTiming); err != nil {
			return err
		}
		c.own(event, &c.eventDestroy)
		s.stages <- stage{data: pinned[:stageBytes], sent: event}
		pinned = pinned[stageBytes:]
	}
	s.ring, s.word = pinned[:ringBytes], pinned[ringBytes:]
	return nil
}

func (c *card) Write(dst uintptr, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	return c.do(func() error {
		if len(src) <= smallWrite {
			return c.writeSmall(dst, src)
		}
		return c.inPieces(dst, src, c.writePiece)
	})
}

func (c *card) writeSmall(dst uintptr, src []byte) error {
	s := &c.staging
	s.ringMu.Lock()
	defer s.ringMu.Unlock()
	if s.ringUsed+len(src) > ringBytes {
		if err := c.wait(); err != nil {
			return err
		}
		s.ringUsed = 0
	}
	room := s.ring[s.ringUsed:]
	s.ringUsed += (copy(room, src) + 63) &^ 63
	return c.call(&c.memcpyHtoD, dst, address(room), uintptr(len(src)), c.stream)
}

// inPieces calls move with each piece of host, its address on the card, and a stage that is move's alone.
func (c *card) inPieces(addr uintptr, host []byte, move func(addr uintptr, piece []byte, s stage) error) error {
	for at := 0; at < len(host); at += stageBytes {
		s := <-c.staging.stages
		err := move(addr+uintptr(at), host[at:min(at+stageBytes, len(host))], s)
		c.staging.stages <- s
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *card) writePiece(dst uintptr, piece []byte, s stage) error {
	if err := c.call(&c.eventSynchronize, s.sent); err != nil {
		return err
	}
	copy(s.data, piece)
	if err := c.call(&c.memcpyHtoD, dst, address(s.data), uintptr(len(piece)), c.stream); err != nil {
		return err
	}
	return c.call(&c.eventRecord, s.sent, c.stream)
}

func (c *card) Read(dst []byte, src uintptr) error {
	if len(dst) == 0 {
		return c.Synchronize()
	}
	return c.do(func() error { return c.inPieces(src, dst, c.readPiece) })
}

// readPiece need not wait for s.sent: the stream puts this copy into the stage after the last copy out of it.
func (c *card) readPiece(src uintptr, piece []byte, s stage) error {
	if err := c.call(&c.memcpyDtoH, address(s.data), src, uintptr(len(piece)), c.stream); err != nil {
		return err
	}
	if err := c.wait(); err != nil {
		return err
	}
	copy(piece, s.data)
	return nil
}

func (c *card) Copy(dst, src uintptr, size int64) error {
	if size == 0 {
		return nil
	}
	return c.do(func() error { return c.call(&c.memcpyDtoD, dst, src, uintptr(size), c.stream) })
}

func (c *card) Fill(dst uintptr, value byte, size int64) error {
	if size == 0 {
		return nil
	}
	return c.do(func() error { return c.call(&c.memset, dst, uintptr(value), uintptr(size), c.stream) })
}

// Interrupt copies rather than sets, since a memset may be a kernel, and would then wait for a free multiprocessor.
func (c *card) Interrupt(dst uintptr, value uint32) error {
	return c.do(func() error {
		s := &c.staging
		s.wordMu.Lock()
		defer s.wordMu.Unlock()
		binary.LittleEndian.PutUint32(s.word, value)
		if err := c.call(&c.memcpyHtoD, dst, address(s.word), 4, c.sideStream); err != nil {
			return err
		}
		return c.call(&c.streamSynchronize, c.sideStream)
	})
}
