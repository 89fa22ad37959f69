package records

import (
	"net"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/shuffle/transport"
)

// network is a rank's end of the streams to other processes.
type network struct {
	node    *transport.Node
	attempt *transport.Attempt
	address string
}

// Listen lets ranks in other processes reach this one at HOST:PORT, and gives its address; port 0 takes a free one. All must
// have the same secret, and without one only peers on loopback are accepted. The streams are not encrypted.
//
// Listen and then Join come before any shuffle, in place of Options.Communicator. Ranks on one host read each other's GPU
// memory in place.
func (r *Rank) Listen(address, secret string) (string, error) {
	if r.network.node != nil {
		return "", fault.New(fault.Query, "the rank already listens at %s", r.network.address)
	}
	l, err := net.Listen("tcp", address)
	if err != nil {
		return "", fault.New(fault.Resource, "cannot listen for the other ranks: %w", err)
	}
	r.network.node = transport.New(transport.Options{Tiers: r.rank.Tiers, Card: r.card, Secret: secret})
	r.network.node.Serve(l, nil)
	r.network.address = l.Addr().String()
	return r.network.address, nil
}

// Join makes this the rank at its own place among addresses, which must be in the same order for all. It does not wait for them.
func (r *Rank) Join(addresses []string) (err error) {
	n, own := &r.network, slices.Index(addresses, r.network.address)
	switch {
	case n.node == nil || own < 0:
		return fault.New(fault.Query, "this rank does not listen at any of %q; give every rank's address", addresses)
	case len(slices.Compact(slices.Sorted(slices.Values(addresses)))) < len(addresses):
		return fault.New(fault.Query, "an address comes twice in %q; give each rank's once", addresses)
	case n.attempt != nil || r.channels.Load() > 0:
		return fault.New(fault.Query, "a rank joins once, before its first shuffle; open another")
	}
	if n.attempt, err = n.node.Open(1, addresses, own); err == nil {
		r.communicator = n.attempt
	}
	return err
}

func (n network) close() {
	if n.attempt != nil {
		n.attempt.Close()
	}
	if n.node != nil {
		n.node.Close()
	}
}
