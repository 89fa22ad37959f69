package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

// DefaultAddress is where a server listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:31337"

// mostReceivedBytes bounds one message from a client.
const mostReceivedBytes = 64 << 20

// ErrUnsafe is wrapped by the error for an address that is open to others without a secret and TLS.
var ErrUnsafe = errors.New("unsafe address")

// Options configures a Server.
type Options struct {
	Listen  string // HOST:PORT
	Metrics string // HOST:PORT for /metrics and /healthz, or empty for none
	// A client must give the Token, or the User and Password, if either is set.
	Token, User, Password string
	CertFile, KeyFile     string // for TLS
	// Insecure allows an address other than loopback without a secret or without TLS.
	Insecure bool
	// StopTimeout is how long calls in progress have to finish when Serve's context ends.
	StopTimeout time.Duration
	Log         *slog.Logger // nil for none

	// Exchange, if set, gets each DoExchange stream before anything is read from it. It is for ranks, which have no client's
	// secret, so it must authenticate its callers itself.
	Exchange func(grpc.ServerStream) error
	// Actions serve DoAction by its type, to authenticated clients.
	Actions map[string]Action
	// GRPC is applied after the server's own options. It must not set an interceptor.
	GRPC []grpc.ServerOption
	// Peers is set if the server is a worker of a cluster.
	Peers *Peers

	connections int // in place of limit.Connections, for tests
}

// Action serves one type of DoAction.
type Action func(body []byte, stream flight.FlightService_DoActionServer) error

// Server has its sockets open from Listen until Serve returns.
type Server struct {
	options  Options
	engine   *engine.Engine
	guard    guard
	calls    counters
	health   *health.Server
	tls      *tls.Config
	stopping atomic.Bool // a worker is draining, and takes no more calls from clients

	rpc         *grpc.Server
	rpcListener *door
	webListener net.Listener
}

// Listen opens the sockets. It refuses an engine that lets queries read any file.
func Listen(e *engine.Engine, o Options) (_ *Server, err error) {
	if !e.ConfinesFiles() {
		return nil, fault.New(fault.Internal, "internal error: a server's engine must confine files")
	}
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &Server{options: o, engine: e, guard: newGuard(o), health: health.NewServer()}
	options := []grpc.ServerOption{
		grpc.UnaryInterceptor(s.unary), grpc.StreamInterceptor(s.streaming), grpc.MaxRecvMsgSize(mostReceivedBytes),
		grpc.MaxConcurrentStreams(256), grpc.WaitForHandlers(true), grpc.ConnectionTimeout(10 * time.Second),
		// Pings find a client that vanished without closing its connection.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: 30 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	}
	if o.CertFile != "" || o.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
		if err != nil {
			return nil, fault.New(fault.Query, "cannot load the TLS certificate: %w; give --tls-cert and --tls-key as PEM files", err)
		}
		s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
		options = append(options, grpc.Creds(credentials.NewTLS(s.tls)))
	}
	s.rpcListener = &door{most: cmp.Or(o.connections, limit.Connections), surplus: map[string]*time.Timer{}}
	if s.rpcListener.Listener, err = o.listen(cmp.Or(o.Listen, DefaultAddress)); err != nil {
		return nil, err
	}
	if o.Metrics != "" {
		if s.webListener, err = o.listen(o.Metrics); err != nil {
			return nil, errors.Join(err, s.rpcListener.Close())
		}
	}
	s.rpc = grpc.NewServer(append(options, o.GRPC...)...)
	flight.RegisterFlightServiceServer(s.rpc, newService(s))
	grpc_health_v1.RegisterHealthServer(s.rpc, s.health)
	return s, nil
}

func (o Options) listen(address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fault.New(fault.Query, "cannot listen on %s: %w; write HOST:PORT", address, err)
	}
	if err := o.permits(resolved); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fault.New(fault.Resource, "cannot listen on %s: %w; choose another address", address, err)
	}
	return listener, nil
}

func (o Options) permits(address *net.TCPAddr) error {
	if address.IP.IsLoopback() || o.Insecure || o.CertFile != "" && (o.Token != "" || o.Password != "") {
		return nil
	}
	return fault.New(fault.Query, "%w: other machines can reach %s; give --token-file or --password-file, and --tls-cert and --tls-key, "+
		"or waive them with --insecure", ErrUnsafe, address)
}

// Address is where Flight is served, with the port that was chosen if it was 0.
func (s *Server) Address() string { return s.rpcListener.Addr().String() }

// MetricsAddress is where HTTP is served, or empty.
func (s *Server) MetricsAddress() string {
	if s.webListener == nil {
		return ""
	}
	return s.webListener.Addr().String()
}

// Serve answers clients until ctx ends. It then refuses new calls, lets those in progress finish for StopTimeout, and cancels
// the rest.
func (s *Server) Serve(ctx context.Context) (err error) {
	log, failed := s.options.Log, make(chan error, 2)
	go func() { failed <- s.rpc.Serve(s.rpcListener) }()
	if listener := s.webListener; listener != nil {
		if s.tls != nil {
			listener = tls.NewListener(listener, s.tls)
		}
		web := &http.Server{
			Handler: s.pages(), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute,
			ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
		}
		go func() { failed <- web.Serve(listener) }()
		defer func() { _ = web.Close() }() // its pages are only read
	}
	log.Info("listening", "address", s.Address(), "metrics", s.MetricsAddress(), "device", s.engine.Device(),
		"tls", s.tls != nil, "authentication", s.guard.required())
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	log.Info("stopping", "calls", s.calls.active.Load())
	s.health.Shutdown()
	impatience := time.AfterFunc(s.options.StopTimeout, s.rpc.Stop)
	if s.options.Peers != nil {
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.options.StopTimeout)
		defer cancel()
		s.drainPeers(draining)
	}
	s.rpc.GracefulStop()
	log.Info("stopped", "timed_out", !impatience.Stop())
	return err
}
