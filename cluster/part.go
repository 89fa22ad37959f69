package cluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/substrait/stages"
)

// The channels that the operators leave free.
const (
	startChannel   = 1 << 62
	dismissChannel = startChannel + 1
)

var errDismissed = errors.New("the coordinator ended the attempt")

// part is one rank's side of one attempt.
//
// A rank keeps its communicator open, even after it has failed, until the coordinator dismisses it. So no peer takes a rank
// that has finished for one that was lost, and the first error to reach the coordinator is the cause of all the others.
type part struct {
	*Node
	*request
	ctx  context.Context
	stop context.CancelCauseFunc

	comm   shuffle.Communicator // nil until the Host connects
	hangUp func()
	leave  func() // gives up the seat, on the rank that keeps the gate
}

func (n *Node) newPart(ctx context.Context, r *request) *part {
	p := &part{Node: n, request: r, hangUp: func() {}, leave: func() {}}
	p.ctx, p.stop = context.WithCancelCause(ctx)
	return p
}

// serve does another coordinator's request.
func (n *Node) serve(ctx context.Context, r *request) (reply, error) {
	p := n.newPart(ctx, r)
	defer p.stop(nil)
	defer context.AfterFunc(n.closing, func() { p.stop(&loss{r.Rank, errors.New("it was shut down")}) })()
	finished := make(chan struct{})
	defer close(finished)
	waiting, giveUp := context.WithCancel(n.closing)
	out, err := p.perform(nil, nil, func() {
		n.working.Go(func() {
			defer giveUp()
			_, _, err := p.comm.Receive(waiting, dismissChannel)
			if waiting.Err() == nil {
				p.stop(cmp.Or(err, errDismissed))
			}
			<-finished
			p.hangUp()
		})
	})
	if p.comm == nil || ctx.Err() != nil {
		giveUp()
	} else if err != nil { // the coordinator may have failed before it connected
		time.AfterFunc(dismissalPatience, giveUp)
	}
	return out, err
}

// perform does the rank's work. connected is called when the communicator is open.
func (p *part) perform(own map[string]*catalog.Table, emit func(*memory.Batch) error, connected func()) (out reply, err error) {
	defer func() {
		if p.leave(); err != nil && p.ctx.Err() != nil {
			err = context.Cause(p.ctx)
		}
	}()
	defer fault.Recover(&err)
	shares, release, err := p.shares(p.ctx, p.request, own)
	if err != nil {
		return out, err
	}
	defer release()
	if p.Columns != nil {
		out.Surveys, err = survey(p.ctx, p.Columns, shares)
		return out, err
	}
	task := Task{Rank: p.Rank, Ranks: len(p.Members), Note: p.Note}
	if p.Stages != nil {
		task.Plan, err = stages.ReadStaged(p.ctx, p.Stages, func(_ context.Context, ref stages.TableRef) (plan.Table, error) {
			if t := shares[string(ref.Snapshot)]; t != nil {
				return t, nil
			}
			return nil, fault.New(fault.Corrupt, "the stages read table %s, which their request does not describe", ref.Name)
		})
		if err != nil {
			return out, err
		}
	}
	task.Emit = func(b *memory.Batch) error {
		p.leave() // the other ranks have finished, and the reader may take its time
		return emit(b)
	}
	crowded := func() bool { return false }
	task.Connect = func() (context.Context, shuffle.Communicator, error) {
		comm, hangUp, err := p.network.Connect(p.Attempt, p.Members, p.Rank)
		if err != nil {
			return nil, nil, err
		}
		p.comm, p.hangUp = comm, hangUp
		connected()
		if err = p.awaitTurn(); err == nil {
			crowded = p.count()
		}
		return p.ctx, comm, err
	}
	defer func() { out.Crowded = crowded() }()
	out.Note, err = p.host.Perform(p.ctx, task)
	return out, err
}

// awaitTurn returns when the keeper's gate has admitted the attempt.
func (p *part) awaitTurn() error {
	if p.Rank != p.Keeper {
		_, _, err := p.comm.Receive(p.ctx, startChannel)
		return err
	}
	leave, err := p.gate.enter(p.ctx, p.Alone)
	if err != nil {
		return err
	}
	p.leave = leave
	return p.tellOthers(p.ctx, startChannel)
}

func (p *part) tellOthers(ctx context.Context, channel uint64) (err error) {
	for rank := range p.Members {
		if rank != p.Rank {
			err = errors.Join(err, p.comm.Send(ctx, rank, channel, shuffle.Message{}))
		}
	}
	return err
}

// count notes that a query runs here until end is called, which reports whether another did meanwhile.
func (n *Node) count() (end func() (crowded bool)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.running, n.begun = n.running+1, n.begun+1
	others, begun := n.running > 1, n.begun
	return func() bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.running--
		return others || n.begun != begun
	}
}
