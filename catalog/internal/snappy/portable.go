//go:build !amd64

package snappy

const accelerated = false

func run(_, _ []byte, done, at int, _ *[256]token) (newDone, newAt int) { return done, at }
