package engine

import (
	"context"
	"sync"

	"github.com/gqe/gqe/sql"
)

// Session is one user's settings and prepared statements. The zero value has the defaults, and is safe to use concurrently.
type Session struct {
	// Guest marks a server's client, which may not drop or replace the operator's tables, nor make a temporary one that
	// other clients would see.
	Guest bool
	// Refusal, if set, is the error for any change to the settings.
	Refusal error

	mu       sync.Mutex
	settings sql.Settings
}

// Settings is those in force.
func (s *Session) Settings() sql.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Configure replaces the settings.
func (s *Session) Configure(settings sql.Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = settings
}

type sessionKey struct{}

// WithSession has the statements that run under ctx belong to s.
func WithSession(ctx context.Context, s *Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

// SessionOf is the session that WithSession gave ctx, or else the fallback.
func SessionOf(ctx context.Context, fallback *Session) *Session {
	if s, ok := ctx.Value(sessionKey{}).(*Session); ok {
		return s
	}
	return fallback
}
