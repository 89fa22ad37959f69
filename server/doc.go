// Package server is gqe's one Flight service: Flight SQL over an engine, with authentication, health checks, metrics and logs.
// The service is promised to stay compatible; this Go package is one of the engine's insides.
//
// It keeps nothing for a client between calls. A prepared statement's handle and a ticket hold the request itself, so a client
// that vanishes leaves nothing behind. The Server borrows its engine, which the caller closes after Serve has returned.
package server
