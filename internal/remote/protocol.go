package remote

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/excerpt"
	"github.com/gqe/gqe/internal/fault"
)

const (
	// ExplainAction takes an ExplainRequest as JSON. Its results, joined, are the plan.
	ExplainAction = "gqe.explain"
	// ReportKey, as a call's header, asks for a trailer of that name with the query's engine.Report as JSON.
	ReportKey = "gqe-report-bin"
	// MessageBytes is the size that messages keep to, since most clients refuse those over 4 MiB.
	MessageBytes = 2 << 20

	domain = "gqe"
	// mostErrorBytes keeps an error, which travels twice and escaped, within the 8 KiB of headers that clients accept.
	mostErrorBytes = 1200
)

// ExplainRequest is the body of ExplainAction.
type ExplainRequest struct {
	SQL     string `json:"sql"`
	Format  string `json:"format"`
	Analyze bool   `json:"analyze"`
}

var kinds = map[fault.Kind]struct {
	name string
	code codes.Code
}{
	fault.Query: {"query", codes.InvalidArgument}, fault.Unsupported: {"unsupported", codes.Unimplemented},
	fault.Resource: {"resource", codes.ResourceExhausted}, fault.Transient: {"transient", codes.Aborted},
	fault.Corrupt: {"corrupt", codes.DataLoss}, fault.Internal: {"internal", codes.Internal},
}

var causes = map[error]codes.Code{
	engine.ErrForbidden: codes.PermissionDenied, engine.ErrTableExists: codes.AlreadyExists, engine.ErrNoTable: codes.NotFound,
}

// placed is an error with its place in words, for clients that show only the message.
type placed struct {
	error
	place string
}

func (p placed) Unwrap() error { return p.error }

// InText adds to err its line and column in sql, for Status.
func InText(err error, sql string) error {
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Pos > 0 && sql != "" {
		line, column, _ := excerpt.At(sql, int(f.Pos)-1)
		return placed{err, fmt.Sprintf("line %d, column %d: ", line, column)}
	}
	return err
}

// Status is how an error travels.
func Status(err error) *status.Status {
	f, ok := errors.AsType[*fault.Error](err)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err)
	} else if !ok {
		return status.Convert(err)
	}
	code := kinds[f.Kind].code
	for cause, exact := range causes {
		if errors.Is(err, cause) {
			code = exact
		}
	}
	p, _ := errors.AsType[placed](err)
	message := p.place + err.Error()
	if len(message) > mostErrorBytes { // the next step is at the end
		message = message[:mostErrorBytes/2] + "..." + message[len(message)-mostErrorBytes/2:]
	}
	s := status.New(code, strings.ToValidUTF8(message, "?"))
	info := &errdetails.ErrorInfo{Domain: domain, Reason: kinds[f.Kind].name, Metadata: map[string]string{"pos": fmt.Sprint(f.Pos), "place": p.place}}
	if detailed, err := s.WithDetails(info); err == nil {
		return detailed
	}
	return s
}

// failure undoes Status. start is the offset, in the caller's script, of the statement that was sent.
func (c *Client) failure(ctx context.Context, err error, start fault.Pos) error {
	var carrier interface{ GRPCStatus() *status.Status }
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !errors.As(err, &carrier):
		return fault.New(fault.Corrupt, "cannot read the answer of %s: %w; check that it is a gqe server", c.address, err)
	}
	s := carrier.GRPCStatus()
	for _, detail := range s.Details() {
		info, _ := detail.(*errdetails.ErrorInfo)
		for kind, k := range kinds {
			if info.GetDomain() != domain || info.GetReason() != k.name {
				continue
			}
			pos, _ := strconv.Atoi(info.Metadata["pos"])
			if pos > 0 {
				pos += int(start)
			}
			return fault.At(kind, fault.Pos(pos), "%s", strings.TrimPrefix(s.Message(), info.Metadata["place"]))
		}
	}
	switch s.Code() {
	case codes.DeadlineExceeded: // the server's timer ran out just before the context's
		return context.DeadlineExceeded
	case codes.Unavailable, codes.Canceled:
		return fault.New(fault.Transient, "no answer from %s: %s; check that gqe serve is running there, and whether it uses TLS", c.address, s.Message())
	}
	return fault.New(fault.Query, "%s refused the request: %s", c.address, s.Message())
}
