package server

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"strings"

	"github.com/gqe/gqe/internal/remote"
)

// guard checks the authorization header of a call.
type guard struct {
	token string
	login string // USER:PASSWORD
	// session is the token that a handshake gives for a password. It lasts as long as the server.
	session string
}

func newGuard(o Options) guard {
	g := guard{token: o.Token, session: rand.Text()}
	if o.Password != "" {
		g.login = cmp.Or(o.User, remote.DefaultUser) + ":" + o.Password
	}
	return g
}

func (g guard) required() bool { return g.token != "" || g.login != "" }

func (g guard) admits(header string) bool {
	scheme, given, _ := strings.Cut(header, " ")
	switch strings.ToLower(scheme) {
	case "bearer":
		if same(given, g.token) || same(given, g.session) {
			return true
		}
	case "basic": // Arrow's Go client leaves the padding out
		if login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(given, "=")); err == nil && same(string(login), g.login) {
			return true
		}
	}
	return !g.required()
}

// same takes a time that says nothing of the secret, its length included. An empty secret matches nothing.
func same(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && secret != ""
}
