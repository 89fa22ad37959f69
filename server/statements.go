package server

import (
	"context"
	"crypto/rand"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

type transactional interface{ GetTransactionId() []byte }

// handleOf makes the handle of any command that names a statement.
func handleOf(command any) (handle, error) {
	if t, ok := command.(transactional); ok && len(t.GetTransactionId()) > 0 {
		return handle{}, errTransaction
	}
	switch command := command.(type) {
	case interface{ GetQuery() string }:
		return handle{sql: []byte(command.GetQuery())}, nil
	case interface {
		GetPlan() flightsql.SubstraitPlan
	}:
		return planHandle(command.GetPlan().Plan)
	}
	return decodeHandle(command.(flightsql.PreparedStatementQuery).GetPreparedStatementHandle())
}

var errTransaction = fault.New(fault.Unsupported, "transactions are not supported; turn autocommit on")

// describe checks a command's statement, with its first row of parameters, and runs nothing.
func (c *commands) describe(ctx context.Context, command any) (h handle, result, parameters *arrow.Schema, err error) {
	if h, err = handleOf(command); err != nil {
		return h, nil, nil, err
	}
	h.settings = c.sessions.settingsOf(ctx)
	err = c.sessions.within(ctx, h.settings, func(ctx context.Context) (err error) {
		h.requests(func(request engine.Request, failure error) bool {
			if err = failure; err == nil {
				result, parameters, err = c.engine.Describe(ctx, request)
			}
			return false
		})
		return err
	})
	return h, result, parameters, remote.InText(err, string(h.sql))
}

func (c *commands) info(ctx context.Context, command any, descriptor *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	h, schema, parameters, err := c.describe(ctx, command)
	if err != nil {
		return nil, err
	}
	if parameters.NumFields() > 0 {
		return nil, fault.New(fault.Query, "the parameter $%s has no value; prepare the statement and bind its parameters", parameters.Field(0).Name)
	}
	// A statement that returns no rows runs now, and once: a client may redeem its ticket twice, or never.
	if h.plan == nil && schema.NumFields() == 0 {
		report, err := c.perform(ctx, h)
		if err != nil {
			return nil, err
		}
		h = handle{}
		if h.report, err = encodeReport(report); err != nil {
			return nil, err
		}
	}
	h.id = []byte(rand.Text())
	encoded, err := h.encode()
	if err != nil {
		return nil, err
	}
	ticket, err := flightsql.CreateStatementQueryTicket(encoded)
	if err != nil {
		return nil, err
	}
	if len(ticket) > remote.MessageBytes/2 { // it would be there twice
		descriptor = &flight.FlightDescriptor{Type: descriptor.Type}
	}
	info := c.infoFor(ticket, schema, descriptor)
	info.Ordered = true
	return info, nil
}

func (c *commands) infoFor(ticket []byte, schema *arrow.Schema, descriptor *flight.FlightDescriptor) *flight.FlightInfo {
	return &flight.FlightInfo{
		Schema: flight.SerializeSchema(schema, c.Alloc), FlightDescriptor: descriptor, TotalRecords: -1, TotalBytes: -1,
		Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: ticket}}},
	}
}

func (c *commands) schema(ctx context.Context, command any) (*flight.SchemaResult, error) {
	_, schema, _, err := c.describe(ctx, command)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return nil, fault.New(fault.Query, "the result's columns are not known without the parameters; bind them first")
	}
	return &flight.SchemaResult{Schema: flight.SerializeSchema(schema, c.Alloc)}, nil
}

type preparation = flightsql.ActionCreatePreparedStatementResult

func (c *commands) prepare(ctx context.Context, command any) (p preparation, err error) {
	var h handle
	if h, p.DatasetSchema, p.ParameterSchema, err = c.describe(ctx, command); err != nil {
		return p, err
	}
	p.IsUpdate = new(h.plan == nil && p.DatasetSchema != nil && p.DatasetSchema.NumFields() == 0)
	p.Handle, err = h.encode()
	return p, err
}

func (c *commands) GetFlightInfoStatement(ctx context.Context, q flightsql.StatementQuery, d *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.info(ctx, q, d)
}

func (c *commands) GetFlightInfoSubstraitPlan(ctx context.Context, q flightsql.StatementSubstraitPlan, d *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.info(ctx, q, d)
}

func (c *commands) GetFlightInfoPreparedStatement(ctx context.Context, q flightsql.PreparedStatementQuery, d *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return c.info(ctx, q, d)
}

func (c *commands) GetSchemaStatement(ctx context.Context, q flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	return c.schema(ctx, q)
}

func (c *commands) GetSchemaSubstraitPlan(ctx context.Context, q flightsql.StatementSubstraitPlan, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	return c.schema(ctx, q)
}

func (c *commands) GetSchemaPreparedStatement(ctx context.Context, q flightsql.PreparedStatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	return c.schema(ctx, q)
}

func (c *commands) CreatePreparedStatement(ctx context.Context, q flightsql.ActionCreatePreparedStatementRequest) (preparation, error) {
	return c.prepare(ctx, q)
}

func (c *commands) CreatePreparedSubstraitPlan(ctx context.Context, q flightsql.ActionCreatePreparedSubstraitPlanRequest) (preparation, error) {
	return c.prepare(ctx, q)
}

func (c *commands) ClosePreparedStatement(context.Context, flightsql.ActionClosePreparedStatementRequest) error {
	return nil
}

// DoPutPreparedStatementQuery answers with a new handle, which holds the parameters.
func (c *commands) DoPutPreparedStatementQuery(
	_ context.Context, q flightsql.PreparedStatementQuery, records flight.MessageReader, _ flight.MetadataWriter,
) ([]byte, error) {
	h, err := handleOf(q)
	if err == nil {
		err = h.bind(records)
	}
	if err != nil {
		return nil, err
	}
	return h.encode()
}

// update also serves clients that send every statement whose rows they do not want as one.
func (c *commands) update(ctx context.Context, command any, arguments flight.MessageReader) (int64, error) {
	h, err := handleOf(command)
	if err == nil && arguments != nil {
		err = h.bind(arguments)
	}
	if err != nil {
		return 0, err
	}
	h.settings = c.sessions.settingsOf(ctx)
	report, err := c.perform(ctx, h)
	return report.Changed, err
}

// perform runs a statement, and drops any rows.
func (c *commands) perform(ctx context.Context, h handle) (engine.Report, error) {
	return c.execute(ctx, h, func(*arrow.Schema) error { return nil }, func(arrow.RecordBatch) error { return nil })
}

func (c *commands) DoPutCommandStatementUpdate(ctx context.Context, q flightsql.StatementUpdate) (int64, error) {
	return c.update(ctx, q, nil)
}

func (c *commands) DoPutCommandSubstraitPlan(ctx context.Context, q flightsql.StatementSubstraitPlan) (int64, error) {
	return c.update(ctx, q, nil)
}

func (c *commands) DoPutPreparedStatementUpdate(ctx context.Context, q flightsql.PreparedStatementUpdate, records flight.MessageReader) (int64, error) {
	return c.update(ctx, q, records)
}
