// Package engine takes SQL text through the parser, binder, optimizer and executor to Arrow records. It is one of the
// engine's insides: the root package offers the part of it that is promised, and tests and benchmarks use the rest.
//
// An Engine owns its pools, devices and tables until Close. A Result's records lie in the Go heap and outlive both. An
// Engine is safe to use concurrently; each Result is read by one goroutine at a time. No method panics: a panic below
// becomes an Internal error.
package engine
