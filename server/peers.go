package server

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Peers is how a worker leaves its cluster. Other workers' streams stay open until it hangs up.
type Peers struct {
	// Drain is called as the server starts to stop, and HangUp once that and the clients' calls have ended.
	Drain  func(context.Context) error
	HangUp func()
}

var errStopping = status.Error(codes.Unavailable, "this worker is stopping; ask another")

// drainPeers keeps the port open to other workers for as long as queries here need them, or until ctx ends.
func (s *Server) drainPeers(ctx context.Context) {
	s.stopping.Store(true)
	if s.options.Peers.Drain(ctx) != nil {
		s.options.Log.Warn("other workers' queries were still running")
	}
	for s.calls.active.Load() > 0 && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
	s.options.Peers.HangUp()
}

// Close closes the sockets of a Server that will not Serve.
func (s *Server) Close() (err error) {
	if s.webListener != nil {
		err = s.webListener.Close()
	}
	return errors.Join(err, s.rpcListener.Close())
}
