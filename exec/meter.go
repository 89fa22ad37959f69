package exec

import (
	"context"
	"sync/atomic"

	"github.com/gqe/gqe/shuffle"
)

// meter counts what a communicator carries.
type meter struct {
	shuffle.Communicator
	stats *Stats
}

func size(m shuffle.Message) int64 {
	bytes := int64(len(m.Header))
	for _, b := range m.Buffers {
		bytes += b.Size()
	}
	return bytes
}

func (c *meter) Send(ctx context.Context, to int, channel uint64, m shuffle.Message) error {
	atomic.AddInt64(&c.stats.Messages, 1)
	atomic.AddInt64(&c.stats.Sent, size(m))
	return c.Communicator.Send(ctx, to, channel, m)
}

func (c *meter) Receive(ctx context.Context, channel uint64) (int, shuffle.Message, error) {
	from, m, err := c.Communicator.Receive(ctx, channel)
	atomic.AddInt64(&c.stats.Received, size(m))
	return from, m, err
}

// Direct passes on the transport's answer, without which a shuffle between ranks on one card keeps a network's narrow window.
func (c *meter) Direct(rank int) bool {
	inner, can := c.Communicator.(interface{ Direct(rank int) bool })
	return can && inner.Direct(rank)
}
