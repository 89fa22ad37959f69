package transport

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	"github.com/gqe/gqe/internal/fault"
)

func TestAnotherSecretOrVersionIsRefused(t *testing.T) {
	server := newRank(t, Options{Secret: secret, Version: "1.0", Answer: echo})
	w := newWire(t, server.address)
	_, err := newRank(t, Options{Secret: secret, Version: "1.0"}).Call(t.Context(), w.address, nil)
	ok(t, err)
	for why, o := range map[string]Options{
		"secrets differ": {Secret: "another", Version: "1.0"}, "the same one": {Version: "1.0"}, `runs version "1.0"`: {Secret: secret, Version: "1.1"},
	} {
		r := newRank(t, o)
		_, err := r.Call(t.Context(), w.address, nil)
		a := r.open(t, 1, []string{r.address, w.address}, 0)
		if <-a.Failed(); !errors.Is(err, ErrRefused) || !errors.Is(a.Err(), ErrRefused) {
			t.Errorf("got %v and %v", err, a.Err())
		}
		wantText(t, err, why)
	}
	if w.sawSecret.Load() {
		t.Error("the secret crossed the network")
	}
}

func TestOffLoopbackNeedsASecret(t *testing.T) {
	ctx := peer.NewContext(t.Context(), &peer.Peer{Addr: &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)}}) // only a label; nothing is dialled
	wantText(t, newLink(New(Options{}), "").admit(ctx), "required off loopback")
}

func selfSigned(t *testing.T) *tls.Config {
	public, private, err := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, signErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	leaf, parseErr := x509.ParseCertificate(der)
	ok(t, err, signErr, parseErr)
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	return &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
}

func TestTLS(t *testing.T) {
	secure := selfSigned(t)
	server := newRank(t, Options{TLS: secure, Answer: echo})
	w := newWire(t, server.address)
	if got, err := newRank(t, Options{TLS: secure}).Call(t.Context(), w.address, []byte(secret)); string(got) != secret || w.sawSecret.Load() {
		t.Errorf("got %q and %v, or it went in clear", got, err)
	}
	_, err := newRank(t, Options{TLS: selfSigned(t)}).Call(t.Context(), server.address, nil)
	wantText(t, err, "certificate")
	_, err = newRank(t, Options{}).Call(t.Context(), server.address, nil)
	wantText(t, err, "cannot reach")
}

type mounted struct {
	flight.BaseFlightServer
	node *Node
}

func (m *mounted) DoExchange(s flight.FlightService_DoExchangeServer) error {
	return m.node.Exchange(s)
}

func TestANodeMountsOnAFlightService(t *testing.T) {
	a, b := newRank(t, Options{}), newRank(t, Options{})
	l, server := listen(t), grpc.NewServer()
	flight.RegisterFlightServiceServer(server, &mounted{node: b.Node})
	go func() { _ = server.Serve(l) }()
	defer server.Stop()
	b.address = l.Addr().String()
	shuffleAll(t, 1, 1, []int64{frameBytes + 1}, a, b)
}

func TestAFrameIsFlightData(t *testing.T) {
	f := newFrame(greeting, 5).text([]byte("hello"))
	f.seal()
	var data flight.FlightData
	if ok(t, proto.Unmarshal(*f.bytes, &data)); string(data.DataBody[5:]) != "hello" {
		t.Errorf("got %q", data.DataBody)
	}
	for bit := range 8 * len(*f.bytes) {
		(*f.bytes)[bit/8] ^= 1 << (bit % 8)
		if _, _, err := unseal(*f.bytes); fault.KindOf(err) != fault.Corrupt {
			t.Errorf("flipping bit %d gave %v", bit, err)
		}
		(*f.bytes)[bit/8] ^= 1 << (bit % 8)
	}
}
