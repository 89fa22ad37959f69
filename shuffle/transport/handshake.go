package transport

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/fault"
)

// Each end sends a hello, and then proves that it knows the secret by signing both. The dialler proves first, so a stranger
// who connects gets nothing to guess the secret from.

// protocol changes whenever frames do.
const protocol = 1

type hello struct {
	Protocol int
	Version  string
	Nonce    string
	CardHost string // empty without a card
}

// thisHost tells machines apart. It is only a hint, since mapping a peer's memory may fail without harm.
var thisHost = sync.OnceValue(func() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return fmt.Sprintf("%x", sha256.Sum256(boot))
})

func (n *Node) hello() []byte {
	h := hello{Protocol: protocol, Version: n.options.Version, Nonce: rand.Text()}
	if n.options.Card != nil {
		h.CardHost = thisHost()
	}
	text, _ := json.Marshal(h) // strings and numbers always can be
	return text
}

func (n *Node) proof(role string, dialler, server []byte) []byte {
	mac := hmac.New(sha256.New, []byte(n.options.Secret))
	mac.Write(fmt.Appendf(nil, "gqe %s %q %q", role, dialler, server))
	return mac.Sum(nil)
}

func (l *link) say(text []byte) {
	_ = l.send(newFrame(greeting, int64(len(text))).text(text)) // the next hear gives the stream's real error
}

func (l *link) hear() (text []byte, err error) {
	err = l.next(func(k kind, f *fields) error {
		if text = append(text, f.rest...); k != greeting {
			return damaged("no greeting")
		}
		return nil
	})
	return text, err
}

func refusal(address, why string) error {
	return fault.New(fault.Query, "%w by %s: %s", ErrRefused, address, why)
}

const wrongSecret = "the cluster secrets differ; give every rank the same one"

// introduce is the dialler's half.
func (l *link) introduce() error {
	n := l.node
	ours := n.hello()
	l.say(ours)
	theirs, err := l.hear()
	if err != nil {
		return err
	}
	l.say(n.proof("dialler", ours, theirs))
	proof, err := l.hear()
	if err != nil {
		return err
	}
	var h hello
	if !hmac.Equal(proof, n.proof("server", ours, theirs)) || json.Unmarshal(theirs, &h) != nil {
		return refusal(l.address, wrongSecret)
	}
	l.direct.Store(n.options.Card != nil && h.CardHost == thisHost())
	return nil
}

// admit is the server's half.
func (l *link) admit(ctx context.Context) error {
	n := l.node
	if n.options.Secret == "" && !fromLoopback(ctx) {
		return status.Error(codes.PermissionDenied, "a cluster secret is required off loopback; give every rank the same one")
	}
	theirs, err := l.hear()
	if err != nil {
		return err
	}
	ours := n.hello()
	l.say(ours)
	proof, err := l.hear()
	var h hello
	switch {
	case err != nil:
		return err
	case !hmac.Equal(proof, n.proof("dialler", theirs, ours)):
		return status.Error(codes.PermissionDenied, wrongSecret)
	case json.Unmarshal(theirs, &h) != nil || h.Protocol != protocol || h.Version != n.options.Version:
		return status.Errorf(codes.PermissionDenied, "it runs version %q (protocol %d), not %q (protocol %d); run one version of gqe on every rank",
			n.options.Version, protocol, h.Version, h.Protocol)
	}
	l.say(n.proof("server", theirs, ours))
	return nil
}

func fromLoopback(ctx context.Context) bool {
	p, known := peer.FromContext(ctx)
	if !known {
		return false
	}
	tcp, is := p.Addr.(*net.TCPAddr)
	return is && tcp.IP.IsLoopback()
}
