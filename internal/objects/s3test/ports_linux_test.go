package s3test

import (
	"errors"
	"net"
	"syscall"
	"testing"
)

func TestAReservedPortIsOnlyForAListener(t *testing.T) {
	address, err := net.ResolveTCPAddr("tcp", "127.0.0.1:"+reservePort(t))
	check(t, err)
	other, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	defer func() { check(t, other.Close()) }()
	if _, err := (&net.Dialer{LocalAddr: address}).DialContext(t.Context(), "tcp", other.Addr().String()); !errors.Is(err, syscall.EADDRINUSE) {
		t.Errorf("connecting from the port gave %v", err)
	}
	l, err := net.ListenTCP("tcp", address)
	check(t, err)
	check(t, l.Close())
}
