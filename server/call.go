package server

import (
	"context"
	"errors"
	"log/slog"
	"path"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

const exchangeMethod = "/arrow.flight.protocol.FlightService/DoExchange"

var errUnauthenticated = status.Error(codes.Unauthenticated, "the token or password is missing or wrong")

func (s *Server) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	err = s.call(ctx, info.FullMethod, func() (err error) {
		response, err = handle(ctx, request)
		return err
	})
	return response, err
}

func (s *Server) streaming(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return s.call(stream.Context(), info.FullMethod, func() error { return handle(service, stream) })
}

// noteFault fails the health checks once the GPU is lost, so that whatever watches them starts the server again.
func (s *Server) noteFault() {
	if s.engine.Faulted() {
		s.health.Shutdown()
	}
}

// call authenticates, runs, counts and logs one call. The log has no headers, SQL or error messages: any of them may hold a
// secret.
func (s *Server) call(ctx context.Context, method string, work func() error) error {
	if strings.HasPrefix(method, "/grpc.health.") { // probes carry no secret
		s.noteFault()
		return work()
	}
	started := time.Now()
	betweenRanks := method == exchangeMethod && s.options.Exchange != nil
	if !betweenRanks { // whose streams last as long as the workers do
		s.calls.active.Add(1)
		defer s.calls.active.Add(-1)
	}
	err := func() (err error) {
		defer fault.Recover(&err)
		if !betweenRanks && !s.guard.admits(header(ctx, "authorization")) {
			return errUnauthenticated
		}
		if !betweenRanks && s.stopping.Load() {
			return errStopping
		}
		done, err := s.rpcListener.admit(ctx, betweenRanks)
		if err != nil {
			return err
		}
		defer done()
		offerCookie(ctx)
		return work()
	}()
	if err != nil && ctx.Err() != nil && fault.KindOf(err) != fault.Internal {
		err = ctx.Err()
	}
	outcome, seconds := remote.Status(err), time.Since(started).Seconds()
	s.calls.count(path.Base(method), outcome.Code(), seconds)

	level, fields := slog.LevelInfo, []any{"method", path.Base(method), "code", outcome.Code().String(), "seconds", seconds}
	if client, ok := peer.FromContext(ctx); ok {
		fields = append(fields, "client", client.Addr.String())
	}
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Kind == fault.Internal {
		level, fields = slog.LevelError, append(fields, "stack", string(f.Stack))
	} else if outcome.Code() == codes.Unauthenticated {
		level = slog.LevelWarn
	}
	s.options.Log.Log(ctx, level, "call", fields...)
	return outcome.Err()
}

func header(ctx context.Context, key string) string {
	if values := metadata.ValueFromIncomingContext(ctx, key); len(values) > 0 {
		return values[0]
	}
	return ""
}
