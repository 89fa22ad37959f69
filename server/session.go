package server

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/remote"
)

// A client's settings travel in a cookie. So the server keeps nothing that could expire, be lost in a restart, or reach another
// client behind the same proxy.

var errNoCookies = fault.New(fault.Unsupported, "SET and PREPARE are not supported for a client that returns no cookies; turn them on "+
	"(ADBC: adbc.flight.sql.rpc.with_cookie_middleware), or run the statement again if it was the client's first call")

func cookies(ctx context.Context) map[string]string {
	return remote.Cookies(metadata.ValueFromIncomingContext(ctx, "cookie"))
}

// offerCookie lets a client show, by its next call, that it keeps cookies.
func offerCookie(ctx context.Context) {
	if cookies(ctx)[remote.TrialCookie] == "" {
		_ = setCookie(ctx, remote.TrialCookie, "1") // it fails only if the call has ended
	}
}

func setCookie(ctx context.Context, name, value string) error {
	return grpc.SetHeader(ctx, metadata.Pairs("set-cookie", name+"="+value))
}

func settingsOf(ctx context.Context) []byte { return []byte(cookies(ctx)[remote.SettingsCookie]) }

// inSession runs work with these settings, and sends the client any change that it makes to them.
func inSession(ctx context.Context, cookie []byte, work func(context.Context) error) error {
	settings, err := remote.DecodeSettings(string(cookie))
	if err != nil {
		return err
	}
	session := &engine.Session{Guest: true}
	if session.Configure(settings); cookies(ctx)[remote.TrialCookie] == "" {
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
		return setCookie(ctx, remote.SettingsCookie, after)
	}
}
