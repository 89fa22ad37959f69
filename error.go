package gqe

import (
	"context"
	"errors"
	"fmt"

	"github.com/gqe/gqe/internal/excerpt"
	"github.com/gqe/gqe/internal/fault"
)

// ErrorKind says whose fault an error is.
type ErrorKind string

// The kinds of error.
const (
	KindQuery       ErrorKind = "query"       // the query or its input is wrong
	KindUnsupported ErrorKind = "unsupported" // valid, but gqe cannot run it
	KindResource    ErrorKind = "resource"    // a budget cannot be met, or a device is missing
	KindTransient   ErrorKind = "transient"   // it may succeed if run again
	KindCorrupt     ErrorKind = "corrupt"     // damaged data
	KindInternal    ErrorKind = "internal"    // a bug in gqe
)

var errorKinds = map[fault.Kind]ErrorKind{
	fault.Query: KindQuery, fault.Unsupported: KindUnsupported, fault.Resource: KindResource,
	fault.Transient: KindTransient, fault.Corrupt: KindCorrupt, fault.Internal: KindInternal,
}

// Error is a failure, with its place in the SQL text if it has one.
type Error struct {
	Kind ErrorKind
	// Message says what went wrong and what to do next.
	Message string
	// Line and Column count from 1, the column in characters. Both are 0 if there is no place.
	Line, Column int
	// Excerpt is two lines: the SQL around the place, and a caret under it. It is empty if there is no place.
	Excerpt string
	// Stack is where gqe panicked, for a bug report. It is empty for any other error.
	Stack string

	cause error
}

// Error is the message and its place, on one line.
func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Unwrap lets errors.Is find a cause such as fs.ErrNotExist.
func (e *Error) Unwrap() error { return e.cause }

// describe turns an error from inside into an *Error, with its place in sql.
func describe(err error, sql string) error {
	for _, ended := range []error{nil, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, ended) {
			return ended
		}
	}
	e := &Error{Kind: KindQuery, Message: err.Error(), cause: err}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		e.Kind, e.Stack = errorKinds[f.Kind], string(f.Stack)
		if f.Pos > 0 && sql != "" {
			e.Line, e.Column, e.Excerpt = excerpt.At(sql, int(f.Pos)-1)
		}
	}
	return e
}
