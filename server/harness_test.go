package server

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/engine"
)

const endless = "select * from range(1000000000000000)"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a server on a free loopback port, and Arrow's own client of it, whose limit on messages is the default.
type fixture struct {
	*testing.T
	server *Server
	client *flightsql.Client
	log    syncBuffer
	stop   func() error
}

type syncBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

// start fails the test at its end if the engine leaked memory.
func start(t *testing.T, eo engine.Options, o Options) *fixture {
	t.Helper()
	if eo.ConfineFiles, eo.SpillDir = true, t.TempDir(); eo.Device == "" {
		eo.Device = engine.CPU
	}
	e, err := engine.Open(eo)
	check(t, err)
	f := &fixture{T: t}
	if o.Listen = "127.0.0.1:0"; o.Log == nil {
		o.Log = slog.New(slog.NewJSONHandler(&f.log, nil))
	}
	f.server, err = Listen(e, o)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- f.server.Serve(ctx) }()
	f.stop = sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	t.Cleanup(func() { check(t, errors.Join(f.stop(), e.Close())) })
	f.client = f.dial()
	return f
}

// A fixed window keeps gRPC from buffering much for a client that does not read.
var plaintext = []grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithInitialWindowSize(1 << 20)}

func (f *fixture) dial() *flightsql.Client {
	client, err := flightsql.NewClient("passthrough:///"+f.server.Address(), nil, nil, plaintext...)
	check(f.T, err)
	f.Cleanup(func() { _ = client.Close() })
	return client
}

func (f *fixture) load() engine.Load { return f.server.engine.Load() }

// until waits for something that must come about.
func (f *fixture) until(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("never %s: %+v", what, f.load())
		}
	}
}

func (f *fixture) untilIdle() {
	f.Helper()
	f.until("idle", func() bool {
		l := f.load()
		return l.Queued+l.Running+l.Paused == 0 && l.ResultBytes == 0 && f.server.calls.active.Load() == 0
	})
}

func open(ctx context.Context, client *flightsql.Client, sql string) (*flight.Reader, error) {
	info, err := client.Execute(ctx, sql)
	if err != nil {
		return nil, err
	}
	return client.DoGet(ctx, info.Endpoint[0].Ticket)
}

// text spells rows as "a,b;c,d".
func text(r *flight.Reader, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer r.Release()
	var rows []string
	for r.Next() {
		for i := range int(r.RecordBatch().NumRows()) {
			var cells []string
			for _, column := range r.RecordBatch().Columns() {
				cells = append(cells, column.ValueStr(i))
			}
			rows = append(rows, strings.Join(cells, ","))
		}
	}
	return strings.Join(rows, ";"), r.Err()
}

func (f *fixture) fetch(info *flight.FlightInfo, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return text(f.client.DoGet(f.Context(), info.Endpoint[0].Ticket))
}

func (f *fixture) query(sql string) (string, error) { return text(open(f.Context(), f.client, sql)) }

func (f *fixture) gives(want string) func(string, error) {
	return func(got string, err error) {
		f.Helper()
		if got != want || err != nil {
			f.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func (f *fixture) fails(code codes.Code, message string) func(any, error) {
	return func(_ any, err error) {
		f.Helper()
		if status.Code(err) != code || !strings.Contains(err.Error(), message) {
			f.Errorf("got %v, want %s with %q", err, code, message)
		}
	}
}

// record reads rows from JSON.
func (f *fixture) record(rows string, fields ...arrow.Field) arrow.RecordBatch {
	record, _, err := array.RecordFromJSON(arrowmem.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(rows))
	check(f.T, err)
	return record
}

func bigint(name string) arrow.Field {
	return arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int64, Nullable: true}
}

func varchar(name string) arrow.Field {
	return arrow.Field{Name: name, Type: arrow.BinaryTypes.String, Nullable: true}
}
