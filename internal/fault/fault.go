// Package fault is gqe's error type: a kind, a message that gives the next step, and a place in the query text.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Kind says whose fault an error is.
type Kind uint8

// The kinds of error.
const (
	Query       Kind = iota + 1 // the query or its input is wrong
	Unsupported                 // valid, but gqe cannot run it
	Resource                    // a budget cannot be met, or a device is missing
	Transient                   // may succeed if run again
	Corrupt                     // damaged data
	Internal                    // a bug in gqe
)

// Pos is a place in the query text: the byte offset plus one. Zero means unknown.
type Pos int32

// Error is an error of a known kind.
type Error struct {
	Kind  Kind
	Pos   Pos
	Err   error
	Stack []byte // set for a recovered panic; never part of the message
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// New formats an error as fmt.Errorf does.
func New(kind Kind, format string, args ...any) error { return At(kind, 0, format, args...) }

// At is New with a place.
func At(kind Kind, pos Pos, format string, args ...any) error {
	return &Error{Kind: kind, Pos: pos, Err: fmt.Errorf(format, args...)}
}

// Place gives err a position unless it has one. An error of no kind becomes a Query error.
func Place(err error, pos Pos) error {
	if err == nil {
		return nil
	}
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return &Error{Kind: Query, Pos: pos, Err: err}
	}
	if e.Pos != 0 {
		return err
	}
	return &Error{Kind: e.Kind, Pos: pos, Err: err, Stack: e.Stack}
}

// KindOf is err's kind, or zero if it has none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return 0
}

// Recover, when deferred, turns a panic into an Internal error in *err. Every goroutine that works for a query defers it.
func Recover(err *error) {
	if r := recover(); r != nil {
		*err = &Error{Kind: Internal, Err: fmt.Errorf("internal error: %v", r), Stack: debug.Stack()}
	}
}
