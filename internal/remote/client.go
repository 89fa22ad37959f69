package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

// DefaultUser goes with a password unless another is named.
const DefaultUser = "gqe"

// Options is how a client proves who it is, and whom it trusts.
type Options struct {
	Token, User, Password string
	CAFile                string // certificates to trust in place of the system's
}

// Client sends queries to one server.
type Client struct {
	address       string
	authorization string
	sql           *flightsql.Client
	session       engine.Session // of the statements whose context names no other
}

// Dial prepares a client, which connects when it is first used. The address is HOST:PORT, after "grpc://" for no TLS or
// "grpc+tls://" for TLS. With neither, TLS is used if there is a CAFile, or if a secret would leave this machine.
func Dial(address string, o Options) (*Client, error) {
	scheme, hostPort, ok := strings.Cut(address, "://")
	if !ok {
		scheme, hostPort = "", address
	}
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil || port == "" || strings.ContainsAny(hostPort, "@/?") || scheme != "" && scheme != "grpc" && scheme != "grpc+tls" {
		return nil, fault.New(fault.Query, "a server's address is HOST:PORT, grpc://HOST:PORT or grpc+tls://HOST:PORT")
	}
	c := &Client{address: hostPort}
	if o.Token != "" {
		c.authorization = "Bearer " + o.Token
	} else if o.Password != "" {
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(cmp.Or(o.User, DefaultUser)+":"+o.Password))
	}
	transport := insecure.NewCredentials()
	local := host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
	if scheme == "grpc+tls" || scheme == "" && (o.CAFile != "" || c.authorization != "" && !local) {
		config := &tls.Config{}
		if config.RootCAs, err = trusted(o.CAFile); err != nil {
			return nil, err
		}
		transport = credentials.NewTLS(config)
	}
	c.sql, err = flightsql.NewClient("passthrough:///"+hostPort, nil, nil,
		grpc.WithTransportCredentials(transport), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		// Without pings, a query on a server that is frozen or cut off would wait for ever. gRPC allows no shorter Time.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}))
	if err != nil {
		return nil, fault.New(fault.Query, "cannot connect to %s: %w; check the address", hostPort, err)
	}
	return c, nil
}

func trusted(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fault.New(fault.Query, "cannot read the certificates to trust: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fault.New(fault.Query, "%s holds no certificate; give a PEM file", file)
	}
	return pool, nil
}

// Close ends the connection, and with it any running queries. Closing twice is harmless.
func (c *Client) Close() { _ = c.sql.Close() }

func (c *Client) outgoing(ctx context.Context) context.Context {
	if c.authorization != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", c.authorization)
	}
	settings := EncodeSettings(engine.SessionOf(ctx, &c.session).Settings())
	return metadata.AppendToOutgoingContext(ctx, ReportKey, "1", "cookie", ClientCookie+"="+Nameless+"; "+SettingsCookie+"="+settings)
}

// Explain is the engine's Explain.
func (c *Client) Explain(ctx context.Context, w io.Writer, text, format string, analyze bool) (engine.Report, error) {
	if _, err := split(text); err != nil { // JSON would mend bad UTF-8
		return engine.Report{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	body, _ := json.Marshal(ExplainRequest{text, format, analyze}) // it has only strings and a bool
	stream, err := c.sql.Client.DoAction(c.outgoing(ctx), &flight.Action{Type: ExplainAction, Body: body})
	for err == nil {
		var result *flight.Result
		if result, err = stream.Recv(); errors.Is(err, io.EOF) {
			return reportIn(stream.Trailer()), nil
		} else if err == nil {
			if _, err := w.Write(result.Body); err != nil {
				return engine.Report{}, err
			}
		}
	}
	return engine.Report{}, c.failure(ctx, err, 0)
}

func reportIn(trailer metadata.MD) (r engine.Report) {
	for _, value := range trailer.Get(ReportKey) {
		_ = json.Unmarshal([]byte(value), &r) // a server of another version gives the fields that the two share
	}
	return r
}

// RegisterRecords makes records a table of the server's, in place of any that was ingested under that name.
func (c *Client) RegisterRecords(ctx context.Context, name string, schema *arrow.Schema, records ...arrow.RecordBatch) error {
	if schema == nil {
		return fault.New(fault.Query, "table %q needs a schema", name)
	}
	source, err := arrowio.NewSource(schema, records...) // which checks them
	if err != nil {
		return err
	}
	source.Close()
	var pieces []arrow.RecordBatch
	for _, record := range records {
		_ = InMessages(record, func(piece arrow.RecordBatch) error {
			pieces = append(pieces, array.NewRecordBatch(schema, piece.Columns(), piece.NumRows()))
			return nil
		})
	}
	reader, err := array.NewRecordReader(schema, pieces)
	for _, piece := range pieces {
		piece.Release()
	}
	if err != nil {
		return err
	}
	defer reader.Release()
	_, err = c.sql.ExecuteIngest(c.outgoing(ctx), reader, &flightsql.ExecuteIngestOpts{
		Table: name, TableDefinitionOptions: &flightsql.TableDefinitionOptions{
			IfNotExist: flightsql.TableDefinitionOptionsTableNotExistOptionCreate,
			IfExists:   flightsql.TableDefinitionOptionsTableExistsOptionReplace,
		},
	})
	return c.failure(ctx, err, 0)
}
