package server

import (
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

func (c *commands) DoPutCommandStatementIngest(ctx context.Context, q flightsql.StatementIngest, records flight.MessageReader) (int64, error) {
	switch {
	case len(q.GetTransactionId()) > 0:
		return 0, errTransaction
	case q.GetTemporary():
		return 0, fault.New(fault.Unsupported, "temporary tables are not supported; ingest a plain one, which every client sees")
	case len(q.GetOptions()) > 0:
		return 0, fault.New(fault.Unsupported, "ingesting takes no options; leave them out")
	case q.GetCatalog() != "" && q.GetCatalog() != catalogName, q.GetSchema() != "" && q.GetSchema() != schemaName:
		return 0, fault.New(fault.Query, "the only catalog is %s and its only schema is %s; name those, or none", catalogName, schemaName)
	}
	o := q.GetTableDefinitionOptions()
	rows, err := c.engine.Ingest(ctx, q.GetTable(), engine.IngestMode{
		Create:  o.GetIfNotExist() != flightsql.TableDefinitionOptionsTableNotExistOptionFail,
		Append:  o.GetIfExists() == flightsql.TableDefinitionOptionsTableExistsOptionAppend,
		Replace: o.GetIfExists() == flightsql.TableDefinitionOptionsTableExistsOptionReplace,
	}, records)
	if err != nil && fault.KindOf(err) == 0 && ctx.Err() == nil {
		err = fault.New(fault.Corrupt, "the rows cannot be read: %w; send them again, in smaller records", err)
	}
	c.calls.ingestedRows.Add(rows)
	return rows, err
}

// boundedAllocator keeps a short compressed message from claiming any size. Arrow's reader turns the panic into an error.
type boundedAllocator struct{ arrowmem.GoAllocator }

func (a boundedAllocator) Allocate(size int) []byte {
	return a.GoAllocator.Allocate(bounded(size))
}

func (a boundedAllocator) Reallocate(size int, b []byte) []byte {
	return a.GoAllocator.Reallocate(bounded(size), b)
}

func (boundedAllocator) Free([]byte) {}

func bounded(size int) int {
	if size > mostReceivedBytes {
		panic(fmt.Errorf("a buffer is larger than %s", memory.FormatBytes(mostReceivedBytes)))
	}
	return size
}
