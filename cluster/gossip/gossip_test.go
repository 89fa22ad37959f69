package gossip

import (
	"net"
	"slices"
	"testing"
)

func TestOnlyWorkersWithTheSecretAndVersionAreListed(t *testing.T) {
	start := func(address, secret, version string) *Group {
		g, err := Start(Options{Address: address, Listen: "127.0.0.1:0", Secret: secret, Version: version})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = g.Close() })
		return g
	}
	first := start("a", "hush", "1")
	for _, secret := range []string{"", "other"} {
		if start("x", secret, "1").Join(first.Contact) == nil {
			t.Errorf("a worker joined with the secret %q", secret)
		}
	}
	newer := start("y", "hush", "2")
	if _ = newer.Join(first.Contact); !slices.Equal(newer.Members(), []string{"y"}) {
		t.Errorf("another version sees %q", newer.Members())
	}
	if err := start("b", "hush", "1").Join(first.Contact); err != nil || !slices.Equal(first.Members(), []string{"a", "b"}) {
		t.Errorf("got %q and %v", first.Members(), err)
	}
}

func TestANameIsAdvertisedAsItsAddress(t *testing.T) {
	for _, all := range []net.IP{nil, net.IPv4zero} {
		if got, err := advertised(all, "localhost"); err != nil || !net.ParseIP(got).IsLoopback() {
			t.Errorf("got %q and %v", got, err)
		}
	}
	if got, err := advertised(net.IPv4(127, 0, 0, 2), "localhost"); err != nil || got != "127.0.0.2" {
		t.Errorf("got %q and %v", got, err)
	}
}
