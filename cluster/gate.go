package cluster

import "context"

// seats is how many queries may exchange rows at once in a cluster.
const seats = 4

// gate admits queries in order of arrival. Every coordinator uses the gate of the same member, and no rank takes memory or
// waits for anything else before the query has passed it. With one thing to wait for, queries cannot deadlock across ranks.
type gate struct {
	line, taken chan struct{}
}

func newGate() *gate { return &gate{make(chan struct{}, 1), make(chan struct{}, seats)} }

// enter takes one seat, or all of them.
func (g *gate) enter(ctx context.Context, alone bool) (leave func(), _ error) {
	select {
	case g.line <- struct{}{}:
		defer func() { <-g.line }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	held := 0
	leave = func() {
		for ; held > 0; held-- {
			<-g.taken
		}
	}
	for held == 0 || alone && held < seats {
		select {
		case g.taken <- struct{}{}:
			held++
		case <-ctx.Done():
			leave()
			return nil, context.Cause(ctx)
		}
	}
	return leave, nil
}
