package cuda

import (
	"errors"
	"sync"
	"unsafe"
)

// intake shares the inward lane's stream. Its senders wait for the fence on the host: a wait in the stream would also hold up the
// copies of every other intake.
type intake struct {
	*card
	events  []uintptr // the fence, and then two for each sender
	turns   []int     // which of its two each sender uses next
	cleared func() error
}

func (c *card) Intake(senders int) (Intake, error) {
	in := &intake{card: c, turns: make([]int, senders)}
	in.cleared = sync.OnceValue(func() error { return c.call(&c.eventSynchronize, in.events[0]) })
	err := c.do(func() error {
		for range 1 + 2*senders {
			var event uintptr
			if err := c.call(&c.eventCreate, uintptr(unsafe.Pointer(&event)), eventDisableTiming); err != nil {
				return err
			}
			in.events = append(in.events, event)
		}
		return c.call(&c.eventRecord, in.events[0], c.stream)
	})
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func (in *intake) Send(sender int, s Span) error {
	return in.do(func() error {
		events, turn := in.events[1+2*sender:], in.turns[sender]
		in.turns[sender] = 1 - turn
		if err := in.cleared(); err != nil {
			return err
		}
		if err := in.call(&in.memcpyHtoD, s.Card, address(s.Host), uintptr(len(s.Host)), in.inward.stream); err != nil {
			return err
		}
		if err := in.call(&in.eventRecord, events[turn], in.inward.stream); err != nil {
			return errors.Join(err, in.call(&in.streamSynchronize, in.inward.stream))
		}
		return in.call(&in.eventSynchronize, events[1-turn])
	})
}

func (in *intake) Close() error {
	return in.do(func() (err error) {
		for _, event := range in.events {
			err = errors.Join(err, in.call(&in.eventSynchronize, event), in.call(&in.eventDestroy, event))
		}
		return err
	})
}
