package cluster

import (
	"context"
	"errors"
	"sync"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
)

// Network is how a node reaches the others. A member is named by its address.
type Network interface {
	Self() string
	// Members lists those that may serve the next query, in an order that all of them agree on.
	Members() []string
	// Call gives a request to a member's Node.Serve. Its error wraps errUnreachable if the member is gone or falls silent.
	Call(ctx context.Context, member string, request []byte) ([]byte, error)
	// Connect opens this rank's end of one attempt. Others may open theirs later.
	Connect(attempt uint64, members []string, rank int) (_ shuffle.Communicator, hangUp func(), _ error)
}

// errUnreachable is wrapped by the error of a Call that got no answer.
var errUnreachable = errors.New("it does not answer")

// Task is one rank's part of an Order.
type Task struct {
	Rank, Ranks int
	Plan        *plan.Staged // scans this rank's shares; nil if the Order has none
	Note        []byte
	// Connect opens the attempt's communicator, and returns when the query has its turn on every rank. If the Order Exchanges,
	// the Host must call it once, before anything that can fail.
	Connect func() (context.Context, shuffle.Communicator, error)
	// Emit takes the result's batches. Only rank 0 may call it.
	Emit func(*memory.Batch) error
}

// Host is the engine of one rank.
type Host interface {
	// Tables is the rank's own catalog.
	Tables() *catalog.Catalog
	// Reopen opens a table as another rank described it.
	Reopen(context.Context, catalog.Origin) (catalog.Source, error)
	// Perform does a task, and gives what the coordinator is to be told.
	Perform(context.Context, Task) ([]byte, error)
}

// Options configures a Node.
type Options struct {
	// Fixed says that a lost rank ends the query, since the launcher will end the job.
	Fixed bool
	// Notice, if set, is told in one line of each lost rank.
	Notice func(string)
	// Causes are errors that errors.Is still finds after they have come from another rank.
	Causes []error
}

// Node is one rank.
type Node struct {
	host    Host
	network Network
	options Options
	tables  openTables
	gate    *gate
	lent    *sync.Map // tables by identity, if all ranks are in this process and divide even those that cannot travel

	closing context.Context
	close   context.CancelFunc
	working sync.WaitGroup

	mu       sync.Mutex // orders the start of work with Close, and guards what follows
	draining bool
	suspects map[string]bool
	stats    map[columnKey]plan.Stats
	// The queries that have a part running here, and how many ever began.
	running, begun int
}

// New makes a node. The network must hand the calls that it receives to Serve.
func New(host Host, network Network, o Options) *Node {
	o.Causes = append([]error{memory.ErrNoRoom}, o.Causes...)
	n := &Node{host: host, network: network, options: o, gate: newGate(), suspects: map[string]bool{}, stats: map[columnKey]plan.Stats{}}
	if local, ok := network.(*inProcess); ok {
		local.nodes[local.rank], n.lent = n, local.lent
	}
	n.closing, n.close = context.WithCancel(context.Background())
	return n
}

// begin starts work that Drain and Close wait for, and reports false if they have been called.
func (n *Node) begin() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.draining {
		n.working.Add(1)
	}
	return !n.draining
}

// Drain turns away other coordinators' new work, which they then do without this rank, and waits for what has begun.
func (n *Node) Drain(ctx context.Context) error {
	n.mu.Lock()
	n.draining = true
	n.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		n.working.Wait()
		close(idle)
	}()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close stops the work for other coordinators, and closes the tables that were opened for them.
func (n *Node) Close() {
	n.close()
	_ = n.Drain(context.Background()) // only its context makes it fail
	n.tables.closeAll()
}

// Serve answers a call from another member.
func (n *Node) Serve(ctx context.Context, data []byte) ([]byte, error) {
	if len(data) == 0 { // a ping
		return nil, nil
	}
	var r request
	if err := decode(data, &r); err != nil {
		return nil, err
	}
	if r.Rank < 1 || r.Rank >= len(r.Members) {
		return nil, fault.New(fault.Corrupt, "a request is for rank %d of %d", r.Rank, len(r.Members))
	}
	if !n.begin() {
		return encode(reply{Leaving: true})
	}
	defer n.working.Done()
	return encode(n.replyOf(n.serve(ctx, &r)))
}
