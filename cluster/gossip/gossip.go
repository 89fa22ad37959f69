// Package gossip keeps the list of a standing cluster's workers, with memberlist. It is one of the engine's insides.
//
// The list only says whom to ask. A query does not wait for gossip to notice a loss, since its streams carry heartbeats. The
// package owns no buffers, and a Group is safe to use concurrently.
package gossip

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"github.com/gqe/gqe/internal/fault"
)

// Options describes this worker.
type Options struct {
	Address         string // at which the others send it work
	Listen          string // HOST:PORT for gossip; port 0 takes a free one
	Advertise       string // the host to give the others, if Listen's host stands for all
	Secret, Version string
	// Changed, if set, is told when another worker joins or goes. It must not call the Group.
	Changed func(address string, joined bool)
}

// Group is one worker's view of its cluster.
type Group struct {
	list  *memberlist.Memberlist
	peers *peers
	// Contact is what another worker needs to Join.
	Contact Contact
}

// Contact names one run of a worker, and where it gossips.
type Contact struct{ Name, Gossip string }

type meta struct{ Address, Version string }

// Start makes a group of one. Off loopback it needs a secret.
func Start(o Options) (*Group, error) {
	at, err := net.ResolveTCPAddr("tcp", o.Listen)
	if err != nil {
		return nil, fault.New(fault.Query, "cannot gossip on %s: %w; write HOST:PORT", o.Listen, err)
	}
	if !at.IP.IsLoopback() && o.Secret == "" {
		return nil, fault.New(fault.Query, "other machines can reach %s; give the cluster a secret, with --secret-file", o.Listen)
	}
	c := memberlist.DefaultLANConfig()
	c.Name, c.BindPort, c.AdvertisePort, c.LogOutput = rand.Text(), at.Port, at.Port, io.Discard
	if at.IP != nil {
		c.BindAddr = at.IP.String()
	}
	if c.AdvertiseAddr, err = advertised(at.IP, o.Advertise); err != nil {
		return nil, err
	}
	// With these a dead worker leaves the list in about 3 s, where the defaults take up to 24.
	c.ProbeInterval, c.ProbeTimeout, c.SuspicionMult, c.SuspicionMaxTimeoutMult = 500*time.Millisecond, 250*time.Millisecond, 4, 1
	c.GossipInterval, c.PushPullInterval, c.TCPTimeout = 100*time.Millisecond, 5*time.Second, 2*time.Second
	if o.Secret != "" {
		key := sha256.Sum256([]byte("gqe gossip\x00" + o.Secret))
		c.SecretKey = key[:]
	}
	p := &peers{options: o, self: c.Name, known: map[string]peer{}}
	if p.meta, err = json.Marshal(meta{o.Address, o.Version}); err != nil || len(p.meta) > memberlist.MetaMaxSize {
		return nil, fault.New(fault.Query, "the address %s is too long; give a shorter one with --advertise", o.Address)
	}
	c.Delegate, c.Events, c.Alive = p, p, p
	list, err := memberlist.Create(c)
	if err != nil {
		return nil, fault.New(fault.Resource, "cannot gossip on %s: %w; choose another address with --gossip", o.Listen, err)
	}
	return &Group{list, p, Contact{c.Name, list.LocalNode().Address()}}, nil
}

// advertised is where the others find a worker that is bound to an address. memberlist takes no names.
func advertised(bound net.IP, host string) (string, error) {
	if bound != nil && !bound.IsUnspecified() {
		return bound.String(), nil
	}
	found, err := net.ResolveIPAddr("ip", host)
	if err != nil {
		return "", fault.New(fault.Query, "cannot find the address of %s: %w; set GQE_HOST to this machine's IP address", host, err)
	}
	return found.String(), nil
}

// Join merges this group with another worker's, unless they are one already. When it returns, every worker that answered
// has this one on its list.
func (g *Group) Join(other Contact) error {
	if slices.ContainsFunc(g.peers.all(), func(p peer) bool { return p.Name == other.Name }) {
		return nil
	}
	if _, err := g.list.Join([]string{other.Gossip}); err != nil {
		return fault.New(fault.Transient, "cannot gossip with %s: %s; open that port to TCP and UDP", other.Gossip, strings.Join(strings.Fields(err.Error()), " "))
	}
	var telling sync.WaitGroup
	for _, p := range g.peers.all() {
		if p.Name != g.Contact.Name {
			telling.Go(func() { g.tell(p.Contact) })
		}
	}
	telling.Wait()
	return nil
}

// tell goes on until a worker says that it knows of this one, since it merges what it is told only after it has answered. Gossip
// reaches any that this misses.
func (g *Group) tell(other Contact) {
	for pause := time.Millisecond; pause < time.Second; pause *= 2 {
		if _, err := g.list.Join([]string{other.Gossip}); err != nil || g.peers.isKnownTo(other.Name) {
			return
		}
		time.Sleep(pause)
	}
}

// Members lists the workers' addresses in order.
func (g *Group) Members() (addresses []string) {
	for _, p := range g.peers.all() {
		addresses = append(addresses, p.address)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses) // a worker that has started again may be there twice for a while
}

// Leave tells the others, who would otherwise find out within seconds.
func (g *Group) Leave() { _ = g.list.Leave(time.Second) }

// Close stops gossiping. Leave must not follow it.
func (g *Group) Close() error { return g.list.Shutdown() }

type peer struct {
	Contact
	address string
	knowsUs bool
}

// peers follows memberlist's events. The nodes that its Members gives may change while they are read.
type peers struct {
	options Options
	self    string
	meta    []byte

	mu    sync.Mutex
	known map[string]peer
}

func (p *peers) all() (all []peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, known := range p.known {
		all = append(all, known)
	}
	return all
}

func (p *peers) note(n *memberlist.Node, there bool) {
	var m meta
	_ = json.Unmarshal(n.Meta, &m) // NotifyAlive has read it
	p.mu.Lock()
	if delete(p.known, n.Name); there {
		p.known[n.Name] = peer{Contact: Contact{n.Name, n.Address()}, address: m.Address}
	}
	p.mu.Unlock()
	if n.Name != p.self && p.options.Changed != nil {
		p.options.Changed(m.Address, there)
	}
}

func (p *peers) isKnownTo(name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.known[name].knowsUs
}

// LocalState is, in a join, this worker's name and then those on its list.
func (p *peers) LocalState(join bool) []byte {
	if !join {
		return nil
	}
	names := []string{p.self}
	for _, known := range p.all() {
		names = append(names, known.Name)
	}
	return []byte(strings.Join(names, " "))
}

func (p *peers) MergeRemoteState(state []byte, _ bool) {
	sender, list, _ := strings.Cut(string(state), " ")
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, there := p.known[sender]; there {
		known.knowsUs = slices.Contains(strings.Fields(list), p.self)
		p.known[sender] = known
	}
}

func (p *peers) NotifyAlive(n *memberlist.Node) error {
	var m meta
	if json.Unmarshal(n.Meta, &m) != nil || m.Version != p.options.Version {
		return fmt.Errorf("%s is not version %s of gqe", n.Address(), p.options.Version)
	}
	return nil
}

func (p *peers) NotifyJoin(n *memberlist.Node)  { p.note(n, true) }
func (p *peers) NotifyLeave(n *memberlist.Node) { p.note(n, false) }
func (p *peers) NodeMeta(int) []byte            { return p.meta }

func (*peers) NotifyUpdate(*memberlist.Node)   {}
func (*peers) NotifyMsg([]byte)                {}
func (*peers) GetBroadcasts(int, int) [][]byte { return nil }
