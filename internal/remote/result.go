package remote

import (
	"context"
	"errors"
	"io"
	"iter"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql"
)

// Result is a query that runs on the server, with the methods of an engine.Result.
type Result struct {
	*flight.Reader
	stream   *watched
	refs     atomic.Int64
	stop     context.CancelFunc
	describe func(error) error
	err      error
	ended    bool
}

// watched keeps the error that ended a stream, of which Arrow's reader may pass on only the text.
type watched struct {
	flight.FlightService_DoGetClient
	err error
}

func (w *watched) Recv() (*flight.FlightData, error) {
	data, err := w.FlightService_DoGetClient.Recv()
	if !errors.Is(err, io.EOF) {
		w.err = err
	}
	return data, err
}

// Start is the engine's Start.
func (c *Client) Start(ctx context.Context, r engine.Request) (*Result, error) {
	if r.Plan == nil {
		if _, err := split(r.SQL); err != nil { // protobuf refuses bad UTF-8, and would not say where
			return nil, err
		}
	}
	return c.start(ctx, r, 0)
}

// Script is the engine's Script.
func (c *Client) Script(ctx context.Context, text string) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		statements, err := split(text)
		if err != nil {
			yield(nil, err)
		}
		visit := func(s sql.Statement) bool {
			result, err := c.start(ctx, engine.Request{SQL: s.Text()}, s.Pos()-1)
			if err != nil {
				yield(nil, err)
				return false
			}
			defer result.Release()
			return yield(result, nil)
		}
		for _, statement := range statements {
			if !visit(statement) {
				return
			}
		}
	}
}

func split(text string) (_ []sql.Statement, err error) {
	defer fault.Recover(&err)
	return sql.Parse(text)
}

func (c *Client) start(ctx context.Context, request engine.Request, offset fault.Pos) (*Result, error) {
	r := &Result{stream: &watched{}, describe: func(err error) error { return c.failure(ctx, err, offset) }}
	call, stop := context.WithCancel(c.outgoing(ctx))
	ticket, err := c.ticket(call, request)
	if err == nil {
		r.stream.FlightService_DoGetClient, err = c.sql.Client.DoGet(call, ticket)
	}
	if err == nil {
		r.Reader, err = flight.NewRecordReader(r.stream)
	}
	if err != nil {
		stop()
		return nil, r.describe(errors.Join(r.stream.err, err))
	}
	r.stop = stop
	r.refs.Store(1)
	return r, nil
}

func (c *Client) ticket(ctx context.Context, r engine.Request) (_ *flight.Ticket, err error) {
	var info *flight.FlightInfo
	var header metadata.MD
	switch {
	case r.Plan != nil:
		info, err = c.sql.ExecuteSubstrait(ctx, flightsql.SubstraitPlan{Plan: r.Plan})
	case r.Arguments == nil:
		info, err = c.sql.Execute(ctx, r.SQL, grpc.Header(&header))
	default:
		var prepared *flightsql.PreparedStatement // of which the server keeps nothing, so it needs no closing
		if prepared, err = c.sql.Prepare(ctx, r.SQL); err == nil {
			prepared.SetParameters(r.Arguments)
			defer prepared.SetParameters(nil)
			info, err = prepared.Execute(ctx, grpc.Header(&header))
		}
	}
	if err != nil {
		return nil, err
	}
	if cookie, changed := Cookies(header.Get("set-cookie"))[SettingsCookie]; changed {
		settings, err := DecodeSettings(cookie)
		if err != nil {
			return nil, err
		}
		engine.SessionOf(ctx, &c.session).Configure(settings)
	}
	if len(info.Endpoint) != 1 {
		return nil, errors.New("it has no single endpoint")
	}
	return info.Endpoint[0].Ticket, nil
}

// Next waits for a record, and reports false when the query has ended or failed.
func (r *Result) Next() bool {
	if !r.ended && !r.Reader.Next() {
		r.ended, r.err = true, r.describe(errors.Join(r.stream.err, r.Reader.Err()))
	}
	return !r.ended
}

// Err is why the query failed, once Next has reported false.
func (r *Result) Err() error { return r.err }

// Report says what the query did, if it was read to its end.
func (r *Result) Report() engine.Report {
	if !r.ended || r.err != nil {
		return engine.Report{}
	}
	return reportIn(r.stream.Trailer())
}

// Retain adds a reference.
func (r *Result) Retain() { r.refs.Add(1) }

// Release drops a reference. The last one cancels the query.
func (r *Result) Release() {
	if r.refs.Add(-1) != 0 {
		return
	}
	if r.stop(); !r.ended {
		r.ended, r.err = true, context.Canceled
	}
	r.Reader.Release()
}
