// Package zone turns the time zones of Go's time package into tables of bytes, which kernels take as constants, so that
// one device function serves every zone. It is one of the engine's insides, and the twin of zone.cuh.
//
// Tables are immutable strings. The package keeps those that it has made, and is safe to use concurrently.
package zone
