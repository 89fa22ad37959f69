package snappy

const accelerated = true

// run decodes the usual tokens, until it meets another or comes near the end of out or in.
//
//go:noescape
func run(out, in []byte, done, at int, tokens *[256]token) (newDone, newAt int)
