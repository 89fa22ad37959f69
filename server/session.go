package server

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// sessions follows each client's settings. They travel in a cookie, so they cannot expire, be lost in a restart, or reach
// another client behind the same proxy. But some clients miss the cookies in the answer to an update, so a change is also
// kept here, and sent again, until its client has shown that it has it.
type sessions struct {
	mu          sync.Mutex
	unconfirmed []change // the latest last
}

type change struct{ client, settings string }

const mostUnconfirmed = 4096

var errNoCookies = fault.New(fault.Unsupported, "SET and PREPARE are not supported for a client that returns no cookies; turn them on "+
	"(ADBC: adbc.flight.sql.rpc.with_cookie_middleware), or run the statement again if it was the client's first call")

func cookies(ctx context.Context) map[string]string {
	return remote.Cookies(metadata.ValueFromIncomingContext(ctx, "cookie"))
}

// offerCookie names a client, which shows by its next call that it keeps cookies.
func offerCookie(ctx context.Context) {
	if cookies(ctx)[remote.ClientCookie] == "" {
		_ = setCookie(ctx, remote.ClientCookie, rand.Text()) // it fails only if the call has ended
	}
}

func setCookie(ctx context.Context, name, value string) error {
	return grpc.SetHeader(ctx, metadata.Pairs("set-cookie", name+"="+value))
}

// settingsOf is the caller's settings, as a cookie's value.
func (s *sessions) settingsOf(ctx context.Context) []byte {
	sent := cookies(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	known := change{sent[remote.ClientCookie], sent[remote.SettingsCookie]}
	if i := slices.IndexFunc(s.unconfirmed, known.ofSameClient); i >= 0 && s.unconfirmed[i] == known {
		s.unconfirmed = slices.Delete(s.unconfirmed, i, i+1)
	} else if i >= 0 {
		known = s.unconfirmed[i]
		_ = setCookie(ctx, remote.SettingsCookie, known.settings)
	}
	return []byte(known.settings)
}

func (c change) ofSameClient(other change) bool { return c.client == other.client }

func (s *sessions) remember(c change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := slices.DeleteFunc(s.unconfirmed, c.ofSameClient)
	s.unconfirmed = append(others[max(0, len(others)+1-mostUnconfirmed):], c)
}

// within runs work with these settings, and sends the client any change that it makes to them.
func (s *sessions) within(ctx context.Context, cookie []byte, work func(context.Context) error) error {
	settings, err := remote.DecodeSettings(string(cookie))
	if err != nil {
		return err
	}
	session, client := &engine.Session{Guest: true}, cookies(ctx)[remote.ClientCookie]
	if session.Configure(settings); client == "" || len(client) > 64 {
		session.Refusal = errNoCookies
	}
	if err := work(engine.WithSession(ctx, session)); err != nil {
		return err
	}
	switch after := remote.EncodeSettings(session.Settings()); {
	case after == remote.EncodeSettings(settings):
		return nil
	case len(after) > remote.MostSettingsBytes:
		return fault.New(fault.Resource, "the prepared statements are too long for the cookie that holds them; DEALLOCATE one, "+
			"or use the client's own prepared statements")
	default:
		if client != remote.Nameless {
			s.remember(change{strings.Clone(client), after})
		}
		return setCookie(ctx, remote.SettingsCookie, after)
	}
}
