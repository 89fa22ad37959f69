package engine

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/cluster/gossip"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/version"
	"github.com/gqe/gqe/shuffle/transport"
)

// rejoinInterval is how often a worker looks for those that it was told to join, so that a split cluster heals.
const rejoinInterval = 2 * time.Second

// Member is an engine's place in a standing cluster. It lasts until the engine is closed.
type Member struct {
	engine    *Engine
	transport *transport.Node
	group     *gossip.Group
	leave     func()
}

// Enlist makes the engine a cluster of one, before its first query. The caller serves Exchange at o.Address. secure, if set,
// is for the streams that this worker opens.
func (e *Engine) Enlist(o gossip.Options, secure *tls.Config) (_ *Member, err error) {
	m, changed := &Member{engine: e}, o.Changed
	o.Version = cmp.Or(o.Version, version.Build())
	m.transport = e.newTransport(transport.Options{Secret: o.Secret, Version: o.Version, TLS: secure},
		func(context.Context, string) ([]byte, error) { return json.Marshal(m.group.Contact) })
	e.attach(cluster.Wire{Transport: m.transport, Address: o.Address, List: m.Members}, false)
	o.Changed = func(address string, joined bool) {
		if joined {
			e.node.Trust(address)
		}
		if changed != nil {
			changed(address, joined)
		}
	}
	if m.group, err = gossip.Start(o); err != nil {
		return nil, err
	}
	m.leave = sync.OnceFunc(m.group.Leave)
	e.leaving = append(e.leaving, func() error {
		m.leave()
		return m.group.Close()
	})
	return m, nil
}

// Members lists the workers' addresses.
func (m *Member) Members() []string { return m.group.Members() }

// Gossip is where this worker gossips.
func (m *Member) Gossip() string { return m.group.Contact.Gossip }

// Exchange serves another worker's stream, which must prove that it has the cluster's secret.
func (m *Member) Exchange(stream grpc.ServerStream) error { return m.transport.Exchange(stream) }

// Join enters the cluster of the first worker that answers at these addresses. The error is Transient if none does.
func (m *Member) Join(ctx context.Context, addresses ...string) (err error) {
	for _, address := range addresses {
		var contact gossip.Contact
		var answer []byte
		if answer, err = m.transport.Call(ctx, address, []byte(askContact)); err == nil {
			err = json.Unmarshal(answer, &contact)
		}
		if err == nil {
			err = m.group.Join(contact)
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, transport.ErrRefused) {
			return fault.New(fault.Query, "cannot join %s: %w", address, err)
		}
		if lost, ok := errors.AsType[*transport.LostError](err); ok {
			err = lost.Cause
		}
		err = fault.New(fault.Transient, "cannot join %s: %w; give --join the --listen address of a running worker", address, err)
	}
	return err
}

// Rejoin keeps the worker in one cluster with those at these addresses, until ctx ends.
func (m *Member) Rejoin(ctx context.Context, addresses ...string) {
	for tick := time.Tick(rejoinInterval); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		for _, address := range addresses {
			_ = m.Join(ctx, address) // it may be down for a long time
		}
	}
}

// Drain leaves the cluster, and waits for the parts of other coordinators' queries that have begun here.
func (m *Member) Drain(ctx context.Context) error {
	m.leave()
	return m.engine.node.Drain(ctx)
}

// HangUp ends the streams to and from other workers, which a server would otherwise wait for.
func (m *Member) HangUp() { m.transport.Close() }

func pause(ctx context.Context) {
	select {
	case <-time.After(50 * time.Millisecond):
	case <-ctx.Done():
	}
}
