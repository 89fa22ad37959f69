package cluster

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/transport"
)

// Wire is the Network of ranks that are processes.
type Wire struct {
	Transport *transport.Node
	Address   string // at which the others reach Transport
	List      func() []string
}

// Self implements Network.
func (w Wire) Self() string { return w.Address }

// Members implements Network.
func (w Wire) Members() []string {
	if w.List == nil {
		return nil
	}
	return w.List()
}

// Call implements Network.
func (w Wire) Call(ctx context.Context, member string, request []byte) ([]byte, error) {
	answer, err := w.Transport.Call(ctx, member, request)
	if lost, ok := errors.AsType[*transport.LostError](err); ok {
		return nil, fmt.Errorf("%w: %w", errUnreachable, causeOf(lost))
	} else if errors.Is(err, transport.ErrRefused) {
		return nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	return answer, err
}

// Connect implements Network.
func (w Wire) Connect(attempt uint64, members []string, rank int) (shuffle.Communicator, func(), error) {
	a, err := w.Transport.Open(attempt, members, rank)
	if err != nil {
		return nil, nil, err
	}
	return a, a.Close, nil
}

// lossIn finds the lost rank that err is about, or gives nil.
func lossIn(err error) *loss {
	if lost, ok := errors.AsType[*transport.LostError](err); ok {
		if lost.Rank == 0 && lost.Witness != nil { // the rank that cannot hear the coordinator is the one to go
			return &loss{*lost.Witness, causeOf(lost)}
		}
		return &loss{lost.Rank, causeOf(lost)}
	}
	lost, _ := errors.AsType[*loss](err)
	return lost
}

// causeOf rewords what gRPC says of a peer that died, which reads as if the query had been cancelled.
func causeOf(lost *transport.LostError) error {
	if status.Code(lost.Cause) == codes.Canceled {
		return errors.New("its connection closed")
	}
	return lost.Cause
}
