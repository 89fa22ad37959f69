package shuffle

import (
	"context"
	"fmt"
	"sync"

	"github.com/gqe/gqe/memory"
)

// InProcess makes the communicators of so many ranks that are goroutines of this process. Buffers pass by reference, so
// ranks on a GPU must share one driver. A message holds its sender's memory until it is received or discarded.
func InProcess(ranks int) []Communicator {
	hub := &hub{ranks: ranks, boxes: map[address]*mailbox{}}
	hub.arrived.L = &hub.mu
	all := make([]Communicator, max(ranks, 0))
	for rank := range all {
		all[rank] = local{hub, rank}
	}
	return all
}

type hub struct {
	ranks   int
	mu      sync.Mutex
	arrived sync.Cond
	boxes   map[address]*mailbox
}

type address struct {
	rank    int
	channel uint64
}

type mailbox struct {
	letters   []letter
	discarded bool
}

type letter struct {
	from int
	Message
}

// box needs the lock.
func (h *hub) box(rank int, channel uint64) *mailbox {
	at := address{rank, channel}
	if h.boxes[at] == nil {
		h.boxes[at] = &mailbox{}
	}
	return h.boxes[at]
}

type local struct {
	*hub
	rank int
}

func (l local) Rank() int { return l.rank }
func (l local) Size() int { return l.ranks }

func (l local) Send(_ context.Context, to int, channel uint64, m Message) error {
	if to < 0 || to >= l.ranks {
		memory.ReleaseAll(m.Buffers)
		return fmt.Errorf("shuffle: no rank %d among %d", to, l.ranks)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if box := l.box(to, channel); box.discarded {
		memory.ReleaseAll(m.Buffers)
	} else {
		box.letters = append(box.letters, letter{l.rank, m})
		l.arrived.Broadcast()
	}
	return nil
}

func (l local) Receive(ctx context.Context, channel uint64) (int, Message, error) {
	defer context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.arrived.Broadcast()
	})()
	l.mu.Lock()
	defer l.mu.Unlock()
	for box := l.box(l.rank, channel); ; l.arrived.Wait() {
		switch {
		case ctx.Err() != nil:
			return 0, Message{}, ctx.Err()
		case box.discarded:
			return 0, Message{}, fmt.Errorf("shuffle: channel %d has been used; use each channel once", channel)
		case len(box.letters) > 0:
			next := box.letters[0]
			box.letters = box.letters[1:]
			return next.from, next.Message, nil
		}
	}
}

func (l local) Discard(channel uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	box := l.box(l.rank, channel)
	for _, unread := range box.letters {
		memory.ReleaseAll(unread.Buffers)
	}
	*box = mailbox{discarded: true}
	l.arrived.Broadcast()
}
