package shuffle

import (
	"context"
	"fmt"

	"github.com/gqe/gqe/memory"
)

// Message is what one rank sends another. Its buffers lie in one tier of memory, which may be any.
type Message struct {
	Header  []byte
	Buffers []*memory.Buffer
}

// Communicator carries messages between the ranks of a job. Its methods are safe to call concurrently.
type Communicator interface {
	// Rank is this one's number, from 0 to Size-1.
	Rank() int
	Size() int
	// Send takes m, even if it fails, and does not wait for the receiver. Messages from one rank to another on one channel
	// arrive in order. The communicator sets no bound on them: the sender must.
	Send(ctx context.Context, to int, channel uint64, m Message) error
	// Receive waits for a message on a channel. The caller owns its buffers, which this rank's Spaces can copy from.
	Receive(ctx context.Context, channel uint64) (from int, m Message, err error)
	// Discard releases the messages that have come to this rank on a channel, and any that come later.
	Discard(channel uint64)
}

// AllGather gives every rank's small value, by rank. Every rank calls it with one channel, which nothing else uses.
func AllGather(ctx context.Context, c Communicator, channel uint64, value []byte) ([][]byte, error) {
	defer c.Discard(channel)
	values := make([][]byte, c.Size())
	values[c.Rank()] = value
	for rank := range values {
		if rank == c.Rank() {
			continue
		}
		if err := c.Send(ctx, rank, channel, Message{Header: append([]byte{}, value...)}); err != nil {
			return nil, err
		}
	}
	heard := make([]bool, len(values))
	for range len(values) - 1 {
		from, m, err := c.Receive(ctx, channel)
		if err != nil {
			return nil, err
		}
		if memory.ReleaseAll(m.Buffers); heard[from] {
			return nil, fmt.Errorf("shuffle: rank %d sent twice on channel %d; use each channel once", from, channel)
		}
		values[from], heard[from] = m.Header, true
	}
	return values, nil
}
