package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/memory"
)

// Options describes a Node. Only Tiers is required.
type Options struct {
	// Tiers holds what has arrived and not yet been received.
	Tiers *memory.Tiers
	// Card, which is the top of Tiers, lets ranks on one host read each other's device buffers in place.
	Card *gpu.Device
	// Secret and Version must be the same on both ends of a stream. Without a secret, only peers on loopback are accepted.
	Secret, Version string
	// TLS secures the streams that this node dials. Those that it accepts are the server's to secure.
	TLS *tls.Config
	// Silence is how long a peer may say nothing before it counts as lost; 2.5 s if it is 0.
	Silence time.Duration
	// Answer serves each Call, in a goroutine of its own. Its context ends when the caller gives up or is lost.
	Answer func(ctx context.Context, request []byte) ([]byte, error)
}

// Node is one process's end of its streams.
type Node struct {
	options Options
	running sync.WaitGroup
	servers []*grpc.Server

	// mu guards the rest, and is taken after an attempt's lock and before a link's.
	mu       sync.Mutex
	closed   bool
	dialled  map[string]*link
	links    map[*link]bool
	attempts map[uint64]*Attempt
	ended    []uint64 // attempts that are remembered only to shut out their messages, oldest first
	early    int64    // bytes outside the budgets, for attempts that are not open yet
}

// New makes a node, which the caller must Close. Peers reach it through Serve or Exchange.
func New(o Options) *Node {
	o.Silence = cmp.Or(o.Silence, 2500*time.Millisecond)
	n := &Node{options: o, dialled: map[string]*link{}, links: map[*link]bool{}, attempts: map[uint64]*Attempt{}}
	if o.Card != nil {
		o.Card.OnRecall(n.recall)
	}
	return n
}

// The windows let a frame be sent while the one before is being stored.
const (
	windowBytes = 2 * frameBytes
	socketBytes = 256 << 10
)

// ServerOptions suit a server that mounts Exchange to large frames. It works without them, more slowly.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.StaticStreamWindowSize(windowBytes), grpc.StaticConnWindowSize(2 * windowBytes),
		grpc.ReadBufferSize(socketBytes), grpc.WriteBufferSize(socketBytes),
	}
}

const flightService = "arrow.flight.protocol.FlightService"

var doExchange = grpc.StreamDesc{StreamName: "DoExchange", ServerStreams: true, ClientStreams: true}

// Serve answers peers on a listener of the node's own, in the background and until Close. secure may be nil.
func (n *Node) Serve(l net.Listener, secure *tls.Config) {
	server, exchange := grpc.NewServer(append(ServerOptions(), grpc.Creds(credentialsFor(secure)))...), doExchange
	exchange.Handler = func(_ any, s grpc.ServerStream) error { return n.Exchange(s) }
	server.RegisterService(&grpc.ServiceDesc{ServiceName: flightService, Streams: []grpc.StreamDesc{exchange}}, nil)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.servers = append(n.servers, server)
	n.running.Go(func() { _ = server.Serve(l) }) // peers report a listener that has failed
}

func credentialsFor(secure *tls.Config) credentials.TransportCredentials {
	if secure == nil {
		return insecure.NewCredentials()
	}
	return credentials.NewTLS(secure)
}

// Exchange serves a peer's stream until it ends. It is a Flight service's DoExchange, and does its own authentication.
func (n *Node) Exchange(s grpc.ServerStream) error {
	n.mu.Lock()
	l := n.start("", func(l *link) error {
		l.stream = s
		return l.admit(s.Context())
	})
	n.mu.Unlock()
	<-l.ctx.Done()
	err := context.Cause(l.ctx)
	if _, is := status.FromError(err); is {
		return err
	}
	return status.Error(codes.Unavailable, err.Error())
}

// dial is the link to an address, which may not be connected yet.
func (n *Node) dial(address string) *link {
	n.mu.Lock()
	defer n.mu.Unlock()
	if l := n.dialled[address]; l != nil && l.ctx.Err() == nil {
		return l
	}
	l := n.start(address, func(l *link) error {
		conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithNoProxy(), grpc.WithDisableRetry(),
			grpc.WithTransportCredentials(credentialsFor(n.options.TLS)),
			grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithReadBufferSize(socketBytes), grpc.WithWriteBufferSize(socketBytes))
		if err != nil {
			return err
		}
		context.AfterFunc(l.ctx, func() { _ = conn.Close() }) // it fails only if closed already
		l.stream, err = conn.NewStream(l.ctx, &doExchange, "/"+flightService+"/DoExchange", grpc.CallContentSubtype(codec{}.Name()))
		if err == nil {
			err = l.introduce()
		}
		if s := status.Convert(err); s.Code() == codes.PermissionDenied {
			return refusal(address, s.Message())
		}
		return err
	})
	n.dialled[address] = l
	return l
}

func (n *Node) allLinks() []*link {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Collect(maps.Keys(n.links))
}

// Close delivers what has been sent, to the peers that are still there, and then ends every stream, call and attempt.
func (n *Node) Close() {
	n.mu.Lock()
	n.closed = true
	attempts, servers := slices.Collect(maps.Values(n.attempts)), n.servers
	n.mu.Unlock()
	patience, stop := context.WithTimeout(context.Background(), n.options.Silence)
	defer stop()
	// A peer ends a stream when it reads the farewell. It must first have read, on those dialled, that attempts were left.
	for _, dialled := range []bool{true, false} {
		links := slices.DeleteFunc(n.allLinks(), func(l *link) bool { return (l.address != "") != dialled })
		for _, l := range links {
			l.post(letter{kind: farewell})
		}
		for _, l := range links {
			select {
			case <-l.ctx.Done():
			case <-patience.Done():
				l.kill(errClosed)
			}
		}
	}
	for _, a := range attempts {
		a.end(errClosed)
	}
	for _, s := range servers {
		s.Stop()
	}
	n.running.Wait()
}
