package shuffle

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// envelope is a message of the shuffle's protocol.
type envelope struct {
	kind      kind
	partition int
	number    int64
	text      []byte
	buffers   []*memory.Buffer
}

type kind byte

const (
	carried  kind = iota // a chunk, with its header as the text and its cost as the number
	counted              // the number of chunks that the sender has for a partition, in all
	credited             // the cost of a chunk that the sender has stored
	failed               // the text says why the sender gave up
)

const envelopeBytes = 1 + 4 + 8

func (s *Shuffle) send(ctx context.Context, to int, e envelope) error {
	header := binary.LittleEndian.AppendUint32([]byte{byte(e.kind)}, uint32(e.partition))
	header = append(binary.LittleEndian.AppendUint64(header, uint64(e.number)), e.text...)
	return s.options.Communicator.Send(ctx, to, s.options.Channel, Message{header, e.buffers})
}

func (s *Shuffle) unwrap(m Message) (envelope, bool) {
	if len(m.Header) < envelopeBytes {
		return envelope{}, false
	}
	e := envelope{
		kind(m.Header[0]), int(binary.LittleEndian.Uint32(m.Header[1:])), int64(binary.LittleEndian.Uint64(m.Header[5:])),
		m.Header[envelopeBytes:], m.Buffers,
	}
	return e, e.kind <= failed && (e.kind > counted || e.partition < s.options.Partitions && s.Owns(e.partition))
}

// connect starts a sender for each other rank, and the receiver.
func (s *Shuffle) connect() {
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.inFlight = make([]int64, s.ranks)
	for rank := range s.ranks {
		step := func() (err error) {
			defer fault.Recover(&err)
			if rank == s.rank {
				return s.receive(ctx)
			}
			return s.forward(ctx, rank)
		}
		s.running.Go(func() {
			for {
				if err := step(); err != nil {
					s.fail(err)
					return
				}
			}
		})
	}
}

// window is the bound on bytes in flight to a rank. One that reads device buffers in place needs no host memory for them,
// and a wait for its credit may take as long as many chunks do.
func (s *Shuffle) window(to int) int64 {
	if s.options.Window > 0 {
		return s.options.Window
	}
	all := s.tiers.Top().Pool().ChunkBytes()
	if c, can := s.options.Communicator.(interface{ Direct(rank int) bool }); !can || !c.Direct(to) {
		all = min(all, s.tiers.Host().ChunkBytes(), 256<<20)
	}
	return all / int64(s.ranks-1)
}

// cost is what a chunk takes of the window. Even an empty one takes something.
func cost(p *Piece) int64 { return p.Size() + int64(len(p.header)) + envelopeBytes }

// forward sends one chunk to a rank, once that has credit for it. The lowest partition goes first, so that it is whole first.
func (s *Shuffle) forward(ctx context.Context, to int) error {
	var piece *Piece
	var at int
	s.mu.Lock()
	err := s.await(ctx, func() bool {
		for at = to; at < len(s.partitions); at += s.ranks {
			if p := &s.partitions[at]; len(p.pieces) > 0 {
				if s.inFlight[to] == 0 || s.inFlight[to]+cost(p.pieces[0]) <= s.window(to) {
					piece, p.pieces = p.pieces[0], p.pieces[1:]
					s.inFlight[to] += cost(piece)
					s.stats.Sent, s.stats.MostInFlight = s.stats.Sent+piece.Size(), max(s.stats.MostInFlight, s.inFlight[to])
				}
				break
			}
		}
		return piece != nil
	})
	if s.mu.Unlock(); piece == nil {
		return err
	}
	buffers, err := piece.parcel.Lend()
	if piece.Release(); err != nil {
		return err
	}
	return s.send(ctx, to, envelope{carried, at, cost(piece), piece.header, buffers})
}

// receive deals with one message.
func (s *Shuffle) receive(ctx context.Context) error {
	from, m, err := s.options.Communicator.Receive(ctx, s.options.Channel)
	if err != nil {
		return err
	}
	e, ok := s.unwrap(m)
	var parcel *memory.Parcel
	if ok && e.kind == carried {
		parcel, err = s.tiers.Admit(s.options.Name, s.turn(e.partition), e.buffers)
	}
	switch memory.ReleaseAll(m.Buffers); {
	case err != nil:
		return err
	case !ok:
		return fault.New(fault.Corrupt, "shuffle: rank %d sent a message that is not of this shuffle; give every rank the same options", from)
	case e.kind == failed:
		return fault.New(fault.Transient, "%w: rank %d: %s", ErrPeer, from, e.text)
	case e.kind == carried:
		// The credit goes first: once the partition is whole, this rank may close.
		if err := s.send(ctx, from, envelope{kind: credited, number: e.number}); err != nil {
			parcel.Release()
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch e.kind {
	case carried:
		p := &s.partitions[e.partition]
		p.pieces, p.owed = append(p.pieces, &Piece{header: e.text, parcel: parcel, from: from}), p.owed-1
		s.stats.Received += parcel.Size()
	case counted:
		p := &s.partitions[e.partition]
		p.finishers, p.owed = p.finishers+1, p.owed+e.number
	default:
		s.inFlight[from] -= e.number
	}
	s.changed.Broadcast()
	return nil
}

// ErrPeer is wrapped by the error of a shuffle that failed, or was closed too soon, on another rank.
var ErrPeer = errors.New("the shuffle failed elsewhere")

// fail ends the shuffle, and tells the other ranks if they would otherwise wait for this one.
func (s *Shuffle) fail(err error) {
	s.mu.Lock()
	tell := s.err == nil && !s.settled()
	if s.err == nil {
		s.err = err
	}
	s.changed.Broadcast()
	s.mu.Unlock()
	for rank := 0; tell && rank < s.ranks; rank++ {
		if rank != s.rank {
			_ = s.send(context.Background(), rank, envelope{kind: failed, text: []byte(err.Error())}) // err is the one to report
		}
	}
}
