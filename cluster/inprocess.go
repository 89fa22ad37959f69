package cluster

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/gqe/gqe/shuffle"
)

// InProcess makes the networks of so many ranks in this process, for tests. Give each to New. With lend, the ranks divide even
// the tables that only the coordinator has.
func InProcess(ranks int, lend bool) []Network {
	h := &hub{nodes: make([]*Node, ranks), meetings: map[uint64]*meeting{}}
	if lend {
		h.lent = &sync.Map{}
	}
	var networks []Network
	for rank := range ranks {
		h.names, networks = append(h.names, "local "+strconv.Itoa(rank)), append(networks, &inProcess{h, rank})
	}
	return networks
}

type hub struct {
	names []string
	nodes []*Node
	lent  *sync.Map

	mu       sync.Mutex
	meetings map[uint64]*meeting // by attempt
}

// meeting is the communicators of one attempt.
type meeting struct {
	ends []shuffle.Communicator
	mu   sync.Mutex
	mail map[[2]uint64]bool // the ranks and channels that have been sent to
	gone []bool             // by rank
}

type inProcess struct {
	*hub
	rank int
}

func (p *inProcess) Self() string      { return p.names[p.rank] }
func (p *inProcess) Members() []string { return p.names }

func (p *inProcess) Call(ctx context.Context, member string, request []byte) ([]byte, error) {
	return p.nodes[slices.Index(p.names, member)].Serve(ctx, request)
}

func (p *inProcess) Connect(attempt uint64, members []string, rank int) (shuffle.Communicator, func(), error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	m := p.meetings[attempt]
	if m == nil {
		m = &meeting{ends: shuffle.InProcess(len(members)), mail: map[[2]uint64]bool{}, gone: make([]bool, len(members))}
		p.meetings[attempt] = m
	}
	return end{m.ends[rank], m}, func() {
		if m.hangUp(rank) {
			p.mu.Lock()
			defer p.mu.Unlock()
			delete(p.meetings, attempt)
		}
	}, nil
}

// hangUp frees the rows that wait for a rank, or for any if it is the coordinator, since some may never have connected. It
// reports whether all have hung up.
func (m *meeting) hangUp(rank int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gone[rank] = true
	for box := range m.mail {
		if m.gone[box[0]] || m.gone[0] {
			m.ends[box[0]].Discard(box[1])
		}
	}
	return !slices.Contains(m.gone, false)
}

type end struct {
	shuffle.Communicator
	meeting *meeting
}

func (e end) Send(ctx context.Context, to int, channel uint64, message shuffle.Message) error {
	if m := e.meeting; len(message.Buffers) > 0 {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.mail[[2]uint64{uint64(to), channel}] = true; m.gone[to] || m.gone[0] {
			m.ends[to].Discard(channel)
		}
	}
	return e.Communicator.Send(ctx, to, channel, message)
}
