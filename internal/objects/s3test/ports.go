package s3test

import (
	"net"
	"testing"
)

// reservePort finds a port on loopback for another process to listen on. Until the test ends, the system gives it to no
// outgoing connection and to no listener on port 0: an accepted connection stays open there, which a listener that names the
// port and sets SO_REUSEADDR, as Go's do, may still bind beside.
func reservePort(t *testing.T) string {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	defer func() { check(t, l.Close()) }()
	dialled, err := new(net.Dialer).DialContext(t.Context(), "tcp", l.Addr().String())
	check(t, err)
	t.Cleanup(func() { _ = dialled.Close() })
	accepted, err := l.Accept()
	check(t, err)
	t.Cleanup(func() { _ = accepted.Close() })
	_, port, err := net.SplitHostPort(l.Addr().String())
	check(t, err)
	return port
}
