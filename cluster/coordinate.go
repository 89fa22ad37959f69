package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/stages"
)

// Order is work for every rank.
type Order struct {
	Plan      *plan.Staged // over the coordinator's whole tables, which the caller holds; may be nil
	Note      []byte       // tells each Host what to do
	Exchanges bool         // the ranks need a communicator
	Emit      func(*memory.Batch) error
}

// Outcome is what came of the attempt that succeeded.
type Outcome struct {
	Members []string // by rank
	Notes   [][]byte // what each rank's Host gave
	Retries int      // attempts that lost a rank
}

// job is a request, and what only its coordinator has.
type job struct {
	request
	tables  map[string]*catalog.Table // by identity
	emit    func(*memory.Batch) error
	emitted atomic.Bool
}

func (n *Node) include(j *job, t *catalog.Table) {
	if j.tables[t.Identity()] == nil {
		j.tables[t.Identity()], j.Tables = t, append(j.Tables, n.describe(t))
	}
}

// Do has every rank carry out an order, with this one as rank 0. If a rank is lost before a batch has been emitted, it starts
// again on those left.
func (n *Node) Do(ctx context.Context, o Order) (out Outcome, err error) {
	j := &job{request: request{Note: o.Note, Exchanges: o.Exchanges}, tables: map[string]*catalog.Table{}}
	j.emit = func(b *memory.Batch) error {
		j.emitted.Store(true)
		return o.Emit(b)
	}
	if o.Plan != nil {
		if j.Stages, err = stages.WriteStaged(o.Plan); err != nil {
			return out, err
		}
		seen := map[plan.Node]bool{}
		for _, stage := range o.Plan.Stages {
			scans(stage.Root, seen, func(t *catalog.Table, _ []int) { n.include(j, t) })
		}
	}
	replies, retries, err := n.persist(ctx, j)
	out = Outcome{Members: j.Members, Retries: retries}
	for _, r := range replies {
		out.Notes = append(out.Notes, r.Note)
	}
	return out, err
}

// persist makes attempts until one ends for another reason than a lost rank or a crowd.
func (n *Node) persist(ctx context.Context, j *job) (_ []reply, retries int, _ error) {
	var gone []string
	for {
		j.Attempt = rand.Uint64()
		j.Members, j.Keeper = n.lineUp(gone)
		a := n.attempt(ctx, j)
		lost := lossIn(a.err)
		switch {
		case a.err == nil:
			return a.replies, retries, nil
		case ctx.Err() != nil:
			return nil, retries, ctx.Err()
		case lost == nil && errors.Is(a.err, memory.ErrNoRoom) && a.crowded() && !j.Alone && !j.emitted.Load():
			j.Alone = true
			continue
		case lost == nil && len(j.Members) == 1:
			return nil, retries, a.err
		case lost == nil:
			return nil, retries, onRank(a.from, a.err)
		}
		// A rank that cannot hear the coordinator is the one to go.
		rank := lost.Rank
		if rank < 1 || rank >= len(j.Members) {
			rank = a.from
		}
		if truly := n.culprit(ctx, j.Members, rank); truly != rank && !errors.Is(lost, errLeaving) {
			rank, lost = truly, &loss{truly, errSilent}
		}
		what := fmt.Sprintf("rank %d (%s) was lost: %v", rank, j.Members[rank], lost.Cause)
		switch {
		case n.options.Fixed:
			return nil, retries, fault.New(fault.Transient, "%s; a job under mpirun or srun cannot go on without it, so start it again", what)
		case j.emitted.Load() || rank == 0:
			return nil, retries, fault.New(fault.Transient, "%s; rows may already have been sent, so run the query again", what)
		}
		if gone = append(gone, j.Members[rank]); !errors.Is(lost, errLeaving) {
			retries++
			if n.suspect(j.Members[rank]); n.options.Notice != nil {
				n.options.Notice(what + "; running again without it")
			}
		}
	}
}

// lineUp chooses an attempt's ranks, and which of them keeps the gate. The coordinator changes places with the first member,
// so that the others read the same shares, and find them cached, whoever coordinates.
func (n *Node) lineUp(gone []string) (members []string, keeper int) {
	self := n.network.Self()
	n.mu.Lock()
	members = slices.DeleteFunc(slices.Clone(n.network.Members()), func(m string) bool {
		return m != self && (n.suspects[m] || slices.Contains(gone, m))
	})
	n.mu.Unlock()
	if keeper = slices.Index(members, self); keeper < 0 {
		keeper, members = len(members), append(members, self)
	}
	members[0], members[keeper] = members[keeper], members[0]
	return members, keeper
}

// Ranks is how many the next query would have.
func (n *Node) Ranks() int {
	members, _ := n.lineUp(nil)
	return len(members)
}
