// Package substrait translates Substrait plans, binary or JSON, to gqe's. It is one of the engine's insides.
//
// Read walks the protobuf messages itself, since real producers depart from the specification in ways that a strict
// loader refuses. Whatever can change a plan's result is either obeyed or refused, with the path to the message.
// docs/substrait.md describes what is accepted.
//
// To add a function, add a row to the table for its extension file, and renew docs/substrait-reference.md:
//
//	go test ./substrait -run TestReference -update
//
// The package owns no buffers. Calls share nothing, so any number may run concurrently.
package substrait
