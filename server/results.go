package server

import (
	"context"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// run runs a ticket's statement and streams its rows. gRPC's flow control holds it to the client's pace.
func (c *commands) run(ticket []byte, stream flight.FlightService_DoGetServer) error {
	h, err := decodeHandle(ticket)
	if err != nil {
		return err
	}
	if h.report != nil {
		if err := flight.NewRecordWriter(stream, ipc.WithSchema(arrow.NewSchema(nil, nil))).Close(); err != nil {
			return err
		}
		return sendEncodedReport(stream.Context(), h.report)
	}
	ctx, done := c.running.add(stream.Context(), string(h.id))
	defer done()
	var w *flight.Writer
	begin := func(schema *arrow.Schema) error {
		w = flight.NewRecordWriter(&afterSchema{stream: stream}, ipc.WithSchema(schema))
		// A writer keeps the schema until the first record or Close, and clients want it at once.
		return flight.NewRecordWriter(stream, ipc.WithSchema(schema)).Close()
	}
	report, err := c.execute(ctx, h, begin, func(record arrow.RecordBatch) error {
		c.calls.sentRows.Add(record.NumRows())
		return remote.InMessages(record, w.Write)
	})
	if err != nil {
		return err
	}
	return sendReport(ctx, report)
}

// afterSchema drops the first message, which has been sent already.
type afterSchema struct {
	stream  flight.DataStreamWriter
	started bool
}

func (a *afterSchema) Send(data *flight.FlightData) error {
	if !a.started {
		a.started = true
		return nil
	}
	return a.stream.Send(data)
}

// execute runs a statement once for each row of its parameters, as one result.
func (c *commands) execute(
	ctx context.Context, h handle, begin func(*arrow.Schema) error, send func(arrow.RecordBatch) error,
) (last engine.Report, _ error) {
	var schema *arrow.Schema
	once := func(ctx context.Context, request engine.Request) error {
		result, err := c.engine.Start(ctx, request)
		if err != nil {
			return err
		}
		defer result.Release()
		if schema == nil {
			schema, err = result.Schema(), begin(result.Schema())
		} else if !schema.Equal(result.Schema()) {
			err = fault.New(fault.Query, "the rows of parameters give results of different types; add a cast, or bind one row at a time")
		}
		for err == nil && result.Next() {
			err = send(result.RecordBatch())
		}
		if err != nil {
			return err
		}
		changed := last.Changed
		last = result.Report()
		last.Changed += changed
		return result.Err()
	}
	err := c.sessions.within(ctx, h.settings, func(ctx context.Context) error {
		for request, err := range h.requests {
			if err == nil {
				err = once(ctx, request)
			}
			if err != nil {
				return remote.InText(err, request.SQL)
			}
		}
		return nil
	})
	return last, err
}

// running finds executions by their tickets' ids, for a cancellation that comes as a call of its own.
type running struct {
	mu        sync.Mutex
	calls     map[*context.CancelFunc]string
	cancelled []string // the latest, since a ticket may be cancelled before it is redeemed
}

func (r *running) add(ctx context.Context, id string) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.calls == nil {
		r.calls = map[*context.CancelFunc]string{}
	}
	if r.calls[&cancel] = id; slices.Contains(r.cancelled, id) {
		cancel()
	}
	return ctx, func() {
		cancel()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.calls, &cancel)
	}
}

func (r *running) cancel(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancelled = append(r.cancelled[max(0, len(r.cancelled)-1023):], id)
	for cancel, other := range r.calls {
		if other == id {
			(*cancel)()
		}
	}
}

func (c *commands) CancelFlightInfo(_ context.Context, request *flight.CancelFlightInfoRequest) (flight.CancelFlightInfoResult, error) {
	status := flight.CancelStatusNotCancellable
	for _, endpoint := range request.GetInfo().GetEndpoint() {
		ticket, err := flightsql.GetStatementQueryTicket(&flight.Ticket{Ticket: endpoint.GetTicket().GetTicket()})
		if err != nil {
			continue // it asks for metadata
		}
		if h, err := decodeHandle(ticket.GetStatementHandle()); err == nil {
			c.running.cancel(string(h.id))
			status = flight.CancelStatusCancelled
		}
	}
	return flight.CancelFlightInfoResult{Status: status}, nil
}
