package server

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

const (
	// mostHandleBytes leaves room for a schema in a message that clients accept.
	mostHandleBytes = 3 << 20
	// mostArgumentRows bounds how many times one call runs a statement.
	mostArgumentRows = 1 << 16
	// handleVersion starts a handle, which a client may still hold when the server has been upgraded.
	handleVersion = 1
)

// handle is a request, in the form in which clients hold it. It grants nothing that sending the request itself would not.
type handle struct {
	id        []byte // of one execution, to cancel it by; empty in a prepared statement's
	sql, plan []byte
	arguments []byte // an Arrow IPC stream
	settings  []byte // the client's cookie, since another connection may redeem the ticket
	report    []byte // as JSON, in place of all those, if the statement returns no rows and has run
}

func (h *handle) fields() []*[]byte {
	return []*[]byte{&h.id, &h.sql, &h.plan, &h.arguments, &h.settings, &h.report}
}

func planHandle(plan []byte) (handle, error) {
	if len(plan) == 0 {
		return handle{}, fault.New(fault.Query, "the Substrait plan is empty")
	}
	return handle{plan: plan}, nil
}

func (h handle) encode() (out []byte, _ error) {
	out = []byte{handleVersion}
	for _, field := range h.fields() {
		out = append(binary.AppendUvarint(out, uint64(len(*field))), *field...)
	}
	if len(out) > mostHandleBytes {
		return nil, errTooLarge
	}
	return out, nil
}

var (
	errTooLarge = fault.New(fault.Query, "a statement and its parameters may take at most %s; ingest the values as a table",
		memory.FormatBytes(mostHandleBytes))
	errBadHandle = fault.New(fault.Query, "the ticket or handle is not one that this version of gqe gave; send the statement again")
)

func decodeHandle(data []byte) (h handle, _ error) {
	data, ours := bytes.CutPrefix(data, []byte{handleVersion})
	if !ours || len(data) > mostHandleBytes {
		return h, errBadHandle
	}
	for _, field := range h.fields() {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return h, errBadHandle
		}
		if data = data[n:]; size > 0 {
			*field, data = data[:size], data[size:]
		}
	}
	if len(data) > 0 || len(h.id) > 64 {
		return h, errBadHandle
	}
	return h, nil
}

// bind stores the rows of parameters that records has.
func (h *handle) bind(records array.RecordReader) error {
	h.arguments = nil
	schema := records.Schema()
	if schema == nil || schema.NumFields() == 0 {
		return records.Err()
	}
	var encoded bytes.Buffer
	w := ipc.NewWriter(&encoded, ipc.WithSchema(schema))
	for records.Next() {
		if err := engine.Validate(records.RecordBatch().Columns()...); err != nil {
			return damagedArguments(err)
		}
		if err := w.Write(records.RecordBatch()); err != nil {
			return damagedArguments(err)
		}
		if encoded.Len() > mostHandleBytes {
			return errTooLarge
		}
	}
	if err := errors.Join(records.Err(), w.Close()); err != nil {
		return damagedArguments(err)
	}
	h.arguments = encoded.Bytes()
	return nil
}

func damagedArguments(err error) error {
	return fault.New(fault.Query, "the parameters cannot be read: %w; send them again", err)
}

// requests yields the request once for each row of parameters, or once if there are none.
func (h handle) requests(yield func(engine.Request, error) bool) {
	request := engine.Request{SQL: string(h.sql), Plan: h.plan}
	if h.arguments == nil {
		yield(request, nil)
		return
	}
	if err := checkStream(h.arguments); err != nil {
		yield(request, err)
		return
	}
	records, err := ipc.NewReader(bytes.NewReader(h.arguments), ipc.WithAllocator(boundedAllocator{}))
	if err != nil {
		yield(request, damagedArguments(err))
		return
	}
	defer records.Release()
	visit := func(row arrow.RecordBatch) bool {
		defer row.Release()
		request.Arguments = row
		return yield(request, nil)
	}
	var rows int64
	for err == nil && records.Next() {
		record := records.RecordBatch()
		if rows += min(record.NumRows(), mostArgumentRows+1); rows > mostArgumentRows {
			yield(request, errTooLarge)
			return
		}
		err = engine.Validate(record.Columns()...)
		for i := int64(0); err == nil && i < record.NumRows(); i++ {
			if !visit(record.NewSlice(i, i+1)) {
				return
			}
		}
	}
	if err = errors.Join(err, records.Err()); err == nil && rows == 0 {
		err = errors.New("they have no rows")
	}
	if err != nil {
		yield(request, damagedArguments(err))
	}
}
