package transport

import (
	"errors"
	"fmt"

	"github.com/gqe/gqe/internal/fault"
)

// ErrRefused is wrapped by the error for a peer that is there, but has another secret or version.
var ErrRefused = errors.New("refused")

var (
	errClosed = errors.New("the transport is closed")
	errLeft   = errors.New("the attempt is closed")
)

// LostError is wrapped by the error for a peer that cannot be reached, has fallen silent or sends damaged frames.
type LostError struct {
	Rank    int // -1 outside an attempt
	Address string
	Cause   error
	// Witness is the rank that lost it, if that is another: the news may have come by way of a third.
	Witness *int
}

func (e *LostError) Error() string {
	if e.Rank < 0 {
		return fmt.Sprintf("cannot reach %s: %v", e.Address, e.Cause)
	}
	return fmt.Sprintf("lost rank %d at %s: %v", e.Rank, e.Address, e.Cause)
}

func (e *LostError) Unwrap() error { return e.Cause }

func lost(rank int, address string, cause error) error { return lostTo(nil, rank, address, cause) }

func lostTo(witness *int, rank int, address string, cause error) error {
	if errors.Is(cause, ErrRefused) {
		return cause
	}
	return fault.New(fault.Transient, "%w", &LostError{rank, address, cause, witness})
}

// RemoteError is the error with which another rank failed an attempt.
type RemoteError struct {
	Rank int
	Err  error
}

func (e *RemoteError) Error() string { return fmt.Sprintf("rank %d: %v", e.Rank, e.Err) }

func (e *RemoteError) Unwrap() error { return e.Err }

// packError keeps an error's kind and text.
func packError(err error) []byte { return append([]byte{byte(fault.KindOf(err))}, err.Error()...) }

func unpackError(b []byte) error {
	switch {
	case len(b) == 0 || fault.Kind(b[0]) > fault.Internal:
		return damaged("an error of no known kind")
	case b[0] == 0:
		return errors.New(string(b[1:]))
	}
	return fault.New(fault.Kind(b[0]), "%s", b[1:])
}
