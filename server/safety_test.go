package server

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/catalog/parquet"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// This opens no socket.
func TestOnlyLoopbackIsOpenWithoutASecretAndTLS(t *testing.T) {
	for _, c := range []struct {
		ip      string
		options Options
		allowed bool
	}{
		{"127.0.0.1", Options{}, true}, {"::1", Options{}, true}, {"", Options{}, false}, {"0.0.0.0", Options{}, false},
		{"::", Options{Token: "t"}, false}, {"192.0.2.1", Options{CertFile: "c"}, false}, {"192.0.2.1", Options{Insecure: true}, true},
		{"", Options{Token: "t", CertFile: "c"}, true}, {"", Options{Password: "p", CertFile: "c"}, true},
	} {
		if err := c.options.permits(&net.TCPAddr{IP: net.ParseIP(c.ip)}); errors.Is(err, ErrUnsafe) == c.allowed {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func (f *fixture) get(page, authorization string) string {
	request, err := http.NewRequestWithContext(f.Context(), http.MethodGet, "http://"+f.server.MetricsAddress()+page, nil)
	check(f.T, err)
	request.Header.Set("Authorization", authorization)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	check(f.T, err)
	body, err := io.ReadAll(response.Body)
	check(f.T, errors.Join(err, response.Body.Close()))
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func TestAuthenticationMetricsAndLogs(t *testing.T) {
	echo := func(body []byte, stream flight.FlightService_DoActionServer) error {
		return stream.Send(&flight.Result{Body: body[:1]})
	}
	f := start(t, engine.Options{}, Options{
		Token: "secret-token", Password: "secret-password", Metrics: "127.0.0.1:0", Actions: map[string]Action{"echo": echo},
	})
	with := func(header string) context.Context {
		return metadata.AppendToOutgoingContext(t.Context(), "authorization", header)
	}
	basic := func(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }
	act := func(ctx context.Context, body string) (any, error) {
		stream, err := f.client.Client.DoAction(ctx, &flight.Action{Type: "echo", Body: []byte(body)})
		check(t, err)
		return stream.Recv()
	}
	info, err := f.client.Execute(with("Bearer secret-token"), "select 'secret-value'")
	check(t, err)
	for _, wrong := range []string{"", "Bearer ", "Bearer secret-toke", "secret-token", "Bearer secret-password", basic("x:secret-password"), basic(""), "Basic !"} {
		refused := f.fails(codes.Unauthenticated, "missing or wrong")
		refused(f.client.Execute(with(wrong), "select 1"))
		refused(text(f.client.DoGet(with(wrong), info.Endpoint[0].Ticket)))
		refused(act(with(wrong), "x"))
		exchange, err := f.client.Client.DoExchange(with(wrong))
		check(t, err)
		refused(exchange.Recv())
	}
	session, err := f.client.Client.AuthenticateBasicToken(t.Context(), "gqe", "secret-password")
	check(t, err)
	for _, ctx := range []context.Context{session, with(basic("gqe:secret-password")), with("bearer secret-token")} {
		f.gives("secret-value")(text(f.client.DoGet(ctx, info.Endpoint[0].Ticket)))
	}
	f.fails(codes.InvalidArgument, "secret-value")(text(open(session, f.client, "select 'secret-value'::int")))
	f.fails(codes.Internal, "internal error")(act(session, "")) // a panic fails only its call

	f.gives("200 ok\n")(f.get("/healthz", ""), nil)
	f.gives("401")(f.get("/metrics", "")[:3], nil)
	page := f.get("/metrics", "Bearer secret-token")
	for _, line := range []string{`gqe_calls_total{method="DoGet",code="OK"} 3`, "gqe_sent_rows_total 3", `gqe_queries{state="running"} 0`, "# TYPE gqe_query_seconds histogram"} {
		if !strings.Contains(page, "\n"+line+"\n") {
			t.Errorf("no %s in %s", line, page)
		}
	}
	connection, err := grpc.NewClient("passthrough:///"+f.server.Address(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	state, err := grpc_health_v1.NewHealthClient(connection).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	f.gives("SERVING")(state.GetStatus().String(), errors.Join(err, connection.Close()))

	check(t, f.stop())
	if log := f.log.text.String(); strings.Contains(log, "secret-") || strings.Contains(log, f.server.guard.session) || !strings.Contains(log, `"code":"Unauthenticated"`) {
		t.Errorf("the log is %s", log)
	}
}

// faultedCard fails the first calls that a query makes.
type faultedCard struct{ cuda.Driver }

var errFaulted = fault.New(fault.Resource, "its memory is faulty")

func (faultedCard) Info() cuda.Info                 { return cuda.Info{Emulated: true, FreeMemory: 1 << 30} }
func (faultedCard) Allocate(int64) (uintptr, error) { return 0, errFaulted }
func (faultedCard) Synchronize() error              { return errFaulted }

func TestAFaultedCardFailsTheHealthCheck(t *testing.T) {
	f := start(t, engine.Options{Device: engine.GPU, Driver: faultedCard{}}, Options{Metrics: "127.0.0.1:0"})
	f.gives("200 ok\n")(f.get("/healthz", ""), nil)
	f.fails(codes.ResourceExhausted, "until this process is started again")(f.query("select sum(i) from range(9) t(i)"))
	f.gives("503")(f.get("/healthz", "")[:3], nil)
}

func TestExchangeAnswersForItself(t *testing.T) {
	f := start(t, engine.Options{}, Options{Token: "t", Exchange: func(grpc.ServerStream) error { return status.Error(codes.NotFound, "no such rank") }})
	exchange, err := f.client.Client.DoExchange(t.Context())
	check(t, err)
	f.fails(codes.NotFound, "no such rank")(exchange.Recv())
	f.fails(codes.Unauthenticated, "missing or wrong")(f.query("select 1"))
}

func TestTLS(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	check(t, os.WriteFile(file, both, 0o600))

	f := start(t, engine.Options{}, Options{CertFile: file, KeyFile: file, Token: "t"})
	f.fails(codes.Unavailable, "")(f.query("select 1"))
	for ca, works := range map[string]bool{file: true, "": false} {
		client, err := remote.Dial("grpc+tls://"+f.server.Address(), remote.Options{Token: "t", CAFile: ca})
		check(t, err)
		if _, err := client.Explain(t.Context(), io.Discard, "select 1", "", true); (err == nil) != works {
			t.Errorf("trusting %q: got %v", ca, err)
		}
		client.Close()
	}
}

func TestFilesAreConfined(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	for _, path := range []string{"open/a.parquet", "open/sub/b.parquet", "open/mixed/c.parquet", "open-not/d.parquet", "closed/e.parquet"} {
		source, err := arrowio.NewSource(counting(1).Schema(), counting(2))
		check(t, errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)))
		check(t, parquet.WriteSource(t.Context(), path, source, parquet.WriteOptions{}))
	}
	for link, target := range map[string]string{
		"open/out": "../closed", "open/mixed/leak.parquet": "../../closed/e.parquet", "open/alias.parquet": "sub/b.parquet", "door": "open",
	} {
		check(t, os.Symlink(target, link))
	}
	f := start(t, engine.Options{Folders: []string{"door"}, Cache: true}, Options{})
	check(t, f.server.engine.RegisterFiles(t.Context(), "registered", "closed/e.parquet"))
	f.gives("0;1")(f.query("from registered"))
	byPlan := func(path string) (string, error) {
		plan := planReading(fmt.Sprintf(`"localFiles": {"items": [{"uriPathGlob": "file://%s", "parquet": {}}]}`, root+"/"+path))
		return f.fetch(f.client.ExecuteSubstrait(t.Context(), plan))
	}
	for _, path := range []string{"open/a.parquet", "door/a.parquet", "open/alias.parquet", "open/sub", "open/s*/*.parquet"} {
		f.gives("0;1")(f.query("from '" + path + "'"))
		f.gives("0;1")(byPlan(path))
	}
	refused := f.fails(codes.PermissionDenied, "not allowed")
	for _, path := range []string{
		"closed/e.parquet", "closed/absent.parquet", "open-not/d.parquet", "open*/d.parquet", "*/e.parquet", "**/e.parquet", "./",
		"open/../closed/e.parquet", "open/out/../closed/e.parquet", "open/*/../../closed/e.parquet", "open/out/e.parquet", "open/out",
		"open/out/absent.parquet", "open/*/e.parquet", "open/mixed", "open/mixed/leak.parquet", "open/mixed/*", "open/**",
	} {
		refused(f.query("from '" + path + "'"))
		refused(f.query("from read_parquet(['open/a.parquet', '" + root + "/" + path + "'])"))
		refused(f.query("from read_csv('" + path + "', header = true)"))
		refused(byPlan(path))
	}
	check(t, os.Mkdir("open/text", 0o700))
	check(t, os.WriteFile("open/text/a.csv", []byte("n\n0\n1\n"), 0o600))
	check(t, os.Symlink(root+"/closed/e.parquet", "open/text/leak.json"))
	f.gives("0;1")(f.query("from 'open/text'"))
	refused(f.query("from read_json('open/text')"))
	refused(f.query("from '-'"))
	client, err := remote.Dial(f.server.Address(), remote.Options{})
	check(t, err)
	defer client.Close()
	if _, err := client.Explain(t.Context(), io.Discard, "from 'closed/e.parquet'", "", false); err == nil || !strings.Contains(err.Error(), "not allowed") {
		t.Errorf("explain gave %v", err)
	}
	f = start(t, engine.Options{}, Options{})
	refused(f.query("from 'open/a.parquet'"))
}

func TestStoppingLetsQueriesFinish(t *testing.T) {
	f := start(t, engine.Options{}, Options{StopTimeout: time.Minute, Metrics: "127.0.0.1:0"})
	reader, err := open(t.Context(), f.client, "select * from range(2000000)")
	check(t, err)
	go func() { _ = f.stop() }()
	f.until("stopping", func() bool { return strings.HasPrefix(f.get("/healthz", ""), "503") })
	var rows int64
	for reader.Next() {
		rows += reader.RecordBatch().NumRows()
	}
	f.gives("2000000")(fmt.Sprint(rows), errors.Join(reader.Err(), f.stop()))

	f = start(t, engine.Options{}, Options{StopTimeout: time.Millisecond})
	_, err = open(t.Context(), f.client, endless)
	check(t, errors.Join(err, f.stop()))
	f.gives("0")(fmt.Sprint(f.load().InUse["host"]), nil)
}
