package operators

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// On several ranks, each runs every stage on its own share of the rows. Ranks must meet in the same order whatever rows they
// have, so they meet only before a stage's pipelines start (arrange) and after they end (distribute), and decide what to do
// from figures that all have been told. Where order matters, a lower rank's rows come first.

// peers is a runner's view of the ranks. The zero value is one rank.
type peers struct {
	shuffle.Communicator
	rank, others int
	channel      uint64 // the last one used

	// placed stands in for the nodes that arrange has already run, and extra adds to the rows of those that it has run in part.
	placed, extra map[plan.Node]placedRows
	// scattered is the joins whose build sides lie on several ranks, with the sets of all their keys.
	scattered map[*plan.Join]*scattered
}

type placedRows struct {
	rows *table.Rows
	cols []plan.Column
}

func newPeers(c shuffle.Communicator) peers {
	if c == nil || c.Size() == 1 {
		return peers{}
	}
	return peers{
		Communicator: c, rank: c.Rank(), others: c.Size() - 1,
		placed: map[plan.Node]placedRows{}, extra: map[plan.Node]placedRows{}, scattered: map[*plan.Join]*scattered{},
	}
}

func (p *peers) count() int { return p.others + 1 }

// portion is a rank's part of so many rows.
func (p *peers) portion(rank int, rows int64) (first, count int64) {
	n, at := int64(p.count()), int64(rank)
	first = rows/n*at + min(at, rows%n)
	return first, rows/n*(at+1) + min(at+1, rows%n) - first
}

func (p *peers) release() {
	for _, m := range []map[plan.Node]placedRows{p.placed, p.extra} {
		for _, placed := range m {
			placed.rows.Release()
		}
	}
	for _, s := range p.scattered {
		s.release()
	}
}

// forget drops what the ranks arranged for a node.
func (p *peers) forget(n plan.Node) {
	for _, m := range []map[plan.Node]placedRows{p.placed, p.extra} {
		m[n].rows.Release()
		delete(m, n)
	}
	if j, ok := n.(*plan.Join); ok && p.scattered[j] != nil {
		p.scattered[j].release()
		delete(p.scattered, j)
	}
}

// figures is some numbers from each rank.
type figures [][]int64

func (f figures) sum(i int) (total int64) {
	for _, numbers := range f {
		total += numbers[i]
	}
	return total
}

func (f figures) least(i int) int64 {
	least := f[0][i]
	for _, numbers := range f {
		least = min(least, numbers[i])
	}
	return least
}

// tell gives every rank's numbers, of which each has as many.
func (r *Runner) tell(numbers ...int64) (figures, error) {
	r.peers.channel++
	var message []byte
	for _, n := range numbers {
		message = binary.AppendVarint(message, n)
	}
	messages, err := shuffle.AllGather(r.ctx, r.peers.Communicator, r.peers.channel, message)
	all := make(figures, len(messages))
	for rank, rest := range messages {
		for range numbers {
			n, size := binary.Varint(rest)
			if size <= 0 {
				return nil, fault.New(fault.Corrupt, "rank %d sent figures that are not this query's", rank)
			}
			all[rank], rest = append(all[rank], n), rest[size:]
		}
	}
	return all, err
}

// trade gives the rows that come to this rank from all that the ranks insert. Partition i is rank i's.
func (r *Runner) trade(name string, turn memory.Turn, router table.Router, source func(*table.Shuffle) error) (*table.Rows, error) {
	if r.peers.channel++; router == nil {
		router = func(context.Context, *memory.Batch) (*memory.Column, error) {
			return nil, fault.New(fault.Internal, "internal error: rows were sent to no rank")
		}
	}
	o := shuffle.Options{Partitions: r.peers.count(), Name: name, Turn: turn, Communicator: r.peers.Communicator, Channel: r.peers.channel}
	s, err := r.NewShuffle(o, router)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err = source(s); err == nil {
		err = s.Finish(r.ctx)
	}
	if err == nil {
		err = s.Wait(r.ctx)
	}
	if errors.Is(err, shuffle.ErrPeer) { // that rank has the real error, which must be the one reported
		select {
		case <-r.ctx.Done():
		case <-time.After(10 * time.Second):
		}
	}
	if err != nil {
		return nil, err
	}
	return s.Extract(r.ctx, r.peers.rank)
}

// everyRank stands for all of them.
const everyRank = -1

// send drains rows into a trade, for one rank or for everyRank.
func (r *Runner) send(s *table.Shuffle, rows *table.Rows, to int) error {
	return r.lend(rows, func(b *memory.Batch) error { return r.sendBatch(s, b, to) })
}

// sendBatch borrows b.
func (r *Runner) sendBatch(s *table.Shuffle, b *memory.Batch, to int) error {
	for rank := range r.peers.count() {
		if to != everyRank && to != rank {
			continue
		}
		if err := s.InsertInto(r.ctx, rank, b.Slice(0, b.Rows)); err != nil {
			return err
		}
	}
	return nil
}

// bring drains every rank's rows, and gives them to one rank or to everyRank, in one order.
func (r *Runner) bring(name string, turn memory.Turn, rows *table.Rows, to int) (*table.Rows, error) {
	return r.trade(name, turn, nil, func(s *table.Shuffle) error { return r.send(s, rows, to) })
}

// gather gives the first rank, in order, the rows that source inserts on each.
func (r *Runner) gather(name string, turn memory.Turn, source func(insert func(*memory.Batch) error) error) (*table.Rows, error) {
	return r.trade(name, turn, nil, func(s *table.Shuffle) error {
		return source(func(b *memory.Batch) error { return s.InsertInto(r.ctx, 0, b) })
	})
}

// rankHashing has so many buckets for each rank, the first rank's first. However many there are, a key goes to the same rank,
// so rows that a join or grouping has divided by a key stay where they are for the next.
func (r *Runner) rankHashing(each int) table.Hashing {
	return table.Hashing{Partitions: each * r.peers.count(), Seed: -2}
}

func single(turn memory.Turn, rows *table.Rows) *split {
	return &split{hashing: table.Hashing{Partitions: 1}, turn: turn, parts: []*table.Rows{rows}}
}
