package gqe

import (
	"context"
	"io"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// ConnectOptions is how a client proves who it is, and whom it trusts.
type ConnectOptions struct {
	// Token, or else Password, is the server's secret. User is "gqe" by default.
	Token, User, Password string
	// CAFile is a PEM file of the certificates to trust, in place of the system's.
	CAFile string
}

// Connect makes an Engine whose queries run on a gqe server, which it reaches when it is first used.
//
// The address is HOST:PORT, after "grpc+tls://" for TLS or "grpc://" for none. With neither, TLS is used if there is a CAFile,
// or if a secret would leave this machine. RegisterRecords sends its table to the server; files and TPC-H cannot be registered.
func Connect(address string, o ConnectOptions) (*Engine, error) {
	client, err := remote.Dial(address, remote.Options(o))
	if err != nil {
		return nil, describe(err, "")
	}
	return &Engine{connected{client}}, nil
}

// backend is where an Engine's work is done.
type backend interface {
	start(context.Context, engine.Request) (result, error)
	script(ctx context.Context, sql string) iter.Seq2[result, error]
	Explain(ctx context.Context, w io.Writer, sql, format string, analyze bool) (engine.Report, error)
	RegisterRecords(name string, schema *arrow.Schema, records ...arrow.RecordBatch) error
	RegisterFiles(ctx context.Context, name string, paths ...string) error
	RegisterFolder(ctx context.Context, dir string) error
	RegisterTPCH(scaleFactor float64) error
	Close() error
}

type result interface {
	array.RecordReader
	Report() engine.Report
}

func asResults[R result](results iter.Seq2[R, error]) iter.Seq2[result, error] {
	return func(yield func(result, error) bool) {
		results(func(r R, err error) bool { return yield(r, err) })
	}
}

type embedded struct{ *engine.Engine }

func (e embedded) start(ctx context.Context, r engine.Request) (result, error) {
	return e.Start(ctx, r)
}

func (e embedded) script(ctx context.Context, sql string) iter.Seq2[result, error] {
	return asResults(e.Script(ctx, sql))
}

type connected struct{ *remote.Client }

var errNotEmbedded = fault.New(fault.Unsupported, "only a server's operator can register its files; start gqe serve with --table, --data or --tpch")

func (c connected) start(ctx context.Context, r engine.Request) (result, error) {
	return c.Start(ctx, r)
}

func (c connected) script(ctx context.Context, sql string) iter.Seq2[result, error] {
	return asResults(c.Script(ctx, sql))
}

func (c connected) RegisterRecords(name string, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	return c.Client.RegisterRecords(context.Background(), name, schema, records...)
}

func (connected) RegisterFiles(context.Context, string, ...string) error { return errNotEmbedded }
func (connected) RegisterFolder(context.Context, string) error           { return errNotEmbedded }
func (connected) RegisterTPCH(float64) error                             { return errNotEmbedded }

func (c connected) Close() error {
	c.Client.Close()
	return nil
}
