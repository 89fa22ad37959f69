package server

import (
	"io"
	"net"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/gqe/gqe/internal/engine"
)

func TestConnectionsPastTheLimitAreRefused(t *testing.T) {
	f := start(t, engine.Options{}, Options{connections: 1})
	f.gives("1")(f.query("select 1"))
	f.fails(codes.ResourceExhausted, "has 1 connections")(text(open(f.Context(), f.dial(), "select 1")))
	f.gives("1")(f.query("select 1"))

	third, err := net.Dial("tcp", f.server.Address())
	check(t, err)
	defer func() { check(t, third.Close()) }()
	if greeting, err := io.ReadAll(third); len(greeting) > 0 {
		t.Errorf("past twice the limit, the server sent %q, and then %v", greeting, err)
	}

	check(t, f.client.Close())
	f.until("served again", func() bool {
		client := f.dial()
		got, _ := text(open(f.Context(), client, "select 2"))
		return client.Close() == nil && got == "2"
	})
}
