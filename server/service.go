package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// service is the Flight service. What it does not handle itself goes to Arrow's dispatcher, and from there to commands.
type service struct {
	flight.FlightServer
	server   *Server
	commands *commands
	actions  map[string]Action
}

// commands is the Flight SQL commands.
type commands struct {
	flightsql.BaseServer
	engine   *engine.Engine
	calls    *counters
	running  running
	sessions sessions
}

func newService(server *Server) *service {
	c := &commands{engine: server.engine, calls: &server.calls}
	c.describeServer()
	s := &service{FlightServer: flightsql.NewFlightServerWithAllocator(c, boundedAllocator{}), server: server, commands: c}
	s.actions = map[string]Action{remote.ExplainAction: s.explain}
	maps.Copy(s.actions, server.options.Actions)
	return s
}

// Handshake gives a token for the password that the guard has just checked.
func (s *service) Handshake(stream flight.FlightService_HandshakeServer) error {
	token := metadata.Pairs("authorization", "Bearer "+s.server.guard.session)
	stream.SetTrailer(token) // where Arrow's Go client looks
	if err := stream.SendHeader(token); err != nil {
		return err
	}
	if _, err := stream.Recv(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	if t, err := flightsql.GetStatementQueryTicket(ticket); err == nil {
		return s.commands.run(t.GetStatementHandle(), stream)
	}
	return s.FlightServer.DoGet(ticket, stream)
}

func (s *service) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	if exchange := s.server.options.Exchange; exchange != nil {
		return exchange(stream)
	}
	return s.FlightServer.DoExchange(stream)
}

func (s *service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	if serve := s.actions[action.Type]; serve != nil {
		return serve(action.Body, stream)
	}
	return s.FlightServer.DoAction(action, stream)
}

func (s *service) ListActions(_ *flight.Empty, stream flight.FlightService_ListActionsServer) error {
	for _, name := range append(slices.Sorted(maps.Keys(s.actions)), flight.CancelFlightInfoActionType, flightsql.CancelQueryActionType,
		flightsql.CreatePreparedStatementActionType, flightsql.CreatePreparedSubstraitPlanActionType, flightsql.ClosePreparedStatementActionType) {
		if err := stream.Send(&flight.ActionType{Type: name}); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) explain(body []byte, stream flight.FlightService_DoActionServer) error {
	var r remote.ExplainRequest
	if err := json.Unmarshal(body, &r); err != nil {
		return fault.New(fault.Query, "the body of %s must be JSON with sql, format and analyze: %w", remote.ExplainAction, err)
	}
	var plan bytes.Buffer
	var report engine.Report
	sessions := &s.commands.sessions
	err := sessions.within(stream.Context(), sessions.settingsOf(stream.Context()), func(ctx context.Context) (err error) {
		report, err = s.server.engine.Explain(ctx, &plan, r.SQL, r.Format, r.Analyze)
		return err
	})
	if err != nil {
		return remote.InText(err, r.SQL)
	}
	for piece := range slices.Chunk(plan.Bytes(), remote.MessageBytes) {
		if err := stream.Send(&flight.Result{Body: piece}); err != nil {
			return err
		}
	}
	return sendReport(stream.Context(), report)
}

func sendReport(ctx context.Context, report engine.Report) error {
	encoded, err := encodeReport(report)
	if err != nil {
		return err
	}
	return sendEncodedReport(ctx, encoded)
}

func encodeReport(report engine.Report) ([]byte, error) {
	encoded, err := json.Marshal(report)
	if err != nil {
		return nil, fault.New(fault.Internal, "internal error: cannot encode a report: %w", err)
	}
	return encoded, nil
}

// sendEncodedReport does so only if asked, since a report may be more than other clients accept in a trailer.
func sendEncodedReport(ctx context.Context, report []byte) error {
	if header(ctx, remote.ReportKey) == "" {
		return nil
	}
	return grpc.SetTrailer(ctx, metadata.Pairs(remote.ReportKey, string(report)))
}
