package server

import (
	"context"
	"net"
	"sync"
	"time"

	"google.golang.org/grpc/peer"

	"github.com/gqe/gqe/internal/fault"
)

// surplusTime is how long a connection past the limit stays open, so that its client can be told why it is not served.
const surplusTime = 5 * time.Second

// door is a listener that serves at most so many connections. As many again are let in only to be refused, and any more are
// closed at once.
type door struct {
	net.Listener
	most int

	mu      sync.Mutex
	served  int
	surplus map[string]*time.Timer // by the client's address, which is all that gRPC tells a call of its connection
}

// visitor is a connection that its door counts.
type visitor struct {
	net.Conn
	leave func()
}

func (v visitor) Close() error {
	v.leave()
	return v.Conn.Close()
}

func (d *door) Accept() (net.Conn, error) {
	for {
		conn, err := d.Listener.Accept()
		if err != nil {
			return nil, err
		}
		hangUp := func() { _ = conn.Close() } // nothing of it is wanted
		if forget := d.count(conn.RemoteAddr().String(), hangUp); forget != nil {
			return visitor{conn, sync.OnceFunc(func() {
				d.mu.Lock()
				defer d.mu.Unlock()
				forget()
			})}, nil
		}
		hangUp()
	}
}

// count gives nil if there is no room even for a surplus connection. forget needs the lock.
func (d *door) count(address string, hangUp func()) (forget func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.served < d.most:
		d.served++
		return func() { d.served-- }
	case len(d.surplus) < d.most:
		d.surplus[address] = time.AfterFunc(surplusTime, hangUp)
		return func() { delete(d.surplus, address) }
	}
	return nil
}

// admit refuses a client's call on a surplus connection. Another rank's keeps its connection open until done is called, so that
// a crowd of clients cannot split a cluster.
func (d *door) admit(ctx context.Context, ofRank bool) (done func(), _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var expiry *time.Timer
	if client, ok := peer.FromContext(ctx); ok && len(d.surplus) > 0 {
		expiry = d.surplus[client.Addr.String()]
	}
	switch {
	case expiry != nil && !ofRank:
		return nil, fault.New(fault.Resource, "the server has %d connections, which is the most; close some, or connect again later", d.most)
	case expiry != nil && expiry.Stop():
		return func() { expiry.Reset(0) }, nil
	}
	return func() {}, nil
}
