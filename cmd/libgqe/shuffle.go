//go:build cgo

package main

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/internal/fault"
	shuffling "github.com/gqe/gqe/shuffle/records"
)

type rankOptions struct {
	resources
	Listen string `json:"listen"`
	Secret string `json:"secret"`
}

// rank closes its shuffles before itself, since a caller with a garbage collector frees them in any order.
type rank struct {
	inner   *shuffling.Rank
	closing context.Context
	close   context.CancelFunc

	mu       sync.Mutex // held while the rank joins or starts a shuffle
	shuffles sync.WaitGroup
}

func openRank(options string) (outcome, error) {
	var o rankOptions
	if err := decode(options, &o); err != nil {
		return outcome{}, err
	}
	inner, err := shuffling.Open(shuffling.Options{
		Device: shuffling.Device(o.Device), Threads: o.Threads, SpillDir: o.SpillDir,
		GPUMemory: int64(o.GPUMemory), HostMemory: int64(o.HostMemory), SpillLimit: int64(o.SpillLimit),
	})
	if err != nil {
		return outcome{}, err
	}
	said := map[string]string{"device": string(inner.Device())}
	if o.Listen != "" {
		if said["address"], err = inner.Listen(o.Listen, o.Secret); err != nil {
			return outcome{}, errors.Join(err, inner.Close())
		}
	}
	r := &rank{inner: inner}
	r.closing, r.close = context.WithCancel(context.Background())
	return outcome{r, said}, nil
}

func (r *rank) join(text string) error {
	var addresses []string
	if err := decode(text, &addresses); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.inner.Join(addresses)
}

func (r *rank) Close() error {
	r.close()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shuffles.Wait()
	return r.inner.Close()
}

func (r *rank) free() { _ = r.Close() } // gqe_close is for those who want the error

// routing says which partition a row belongs in.
type routing struct {
	Partitions int  `json:"partitions"`
	ByRange    bool `json:"by_range"`
	Keys       []struct {
		Name       string `json:"name"`
		Descending bool   `json:"descending"`
		NullsFirst bool   `json:"nulls_first"`
	} `json:"keys"`
}

func (r *rank) route(ctx context.Context, how routing, like *records) (*shuffling.Shuffle, error) {
	var keys []int
	var order []shuffling.Order
	for _, key := range how.Keys {
		column := slices.IndexFunc(like.schema.Fields(), func(f arrow.Field) bool { return f.Name == key.Name })
		if column < 0 {
			return nil, fault.New(fault.Query, "there is no column %q to shuffle by", key.Name)
		}
		keys, order = append(keys, column), append(order, shuffling.Order{Column: column, Desc: key.Descending, NullsFirst: key.NullsFirst})
	}
	if !how.ByRange {
		return r.inner.ByHash(like.schema, how.Partitions, keys...)
	}
	splitters, err := r.inner.Splitters(ctx, like.schema, order, how.Partitions, like.batches...)
	if err != nil {
		return nil, err
	}
	defer splitters.Release()
	return r.inner.ByRange(like.schema, order, splitters)
}

// shuffle hands over its partitions from a goroutine, which starts when the rank has finished inserting.
type shuffle struct {
	inner  *shuffling.Shuffle
	ctx    context.Context
	cancel context.CancelFunc
	closed chan struct{}

	pieces chan piece // closed after the last, or once err is set
	err    error
	finish sync.Once
}

// piece is some of a partition's rows, or with none its end.
type piece struct {
	partition int
	rows      arrow.RecordBatch
}

func (r *rank) shuffle(ctx context.Context, text string, like *records) (_ outcome, err error) {
	var how routing
	if err := decode(text, &how); err != nil {
		return outcome{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closing.Err() != nil {
		return outcome{}, errClosed
	}
	s := &shuffle{closed: make(chan struct{}), pieces: make(chan piece)}
	s.ctx, s.cancel = context.WithCancel(r.closing)
	defer context.AfterFunc(ctx, s.cancel)()
	if s.inner, err = r.route(s.ctx, how, like); err != nil {
		s.cancel()
		return outcome{}, err
	}
	r.shuffles.Go(func() {
		defer close(s.closed)
		<-s.ctx.Done()
		s.finish.Do(func() { s.err = errClosed; close(s.pieces) })
		for range s.pieces { // they lie in the Go heap
		}
		s.inner.Close()
	})
	return outcome{made: s}, nil
}

func (s *shuffle) insert(ctx context.Context, r *records) (err error) {
	defer context.AfterFunc(ctx, s.cancel)()
	if r == nil {
		s.finish.Do(func() {
			err = s.inner.Finish(s.ctx)
			go s.handOver(err)
		})
		return err
	}
	for i := 0; i < len(r.batches) && err == nil; i++ {
		err = s.inner.Insert(s.ctx, r.batches[i])
	}
	return err
}

func (s *shuffle) handOver(err error) {
	defer close(s.pieces)
	defer fault.Recover(&s.err)
	for err == nil {
		partition, ok, failed := s.inner.Next(s.ctx)
		if err = failed; !ok {
			break
		}
		err = s.inner.Extract(s.ctx, partition, func(rows arrow.RecordBatch) error {
			rows.Retain()
			s.pieces <- piece{partition, rows}
			return s.ctx.Err()
		})
		if err == nil {
			s.pieces <- piece{partition: partition}
		}
	}
	if s.err = err; err == nil {
		s.err = s.inner.Wait(s.ctx)
	}
}

func (s *shuffle) extract(ctx context.Context, rows int64) (outcome, error) {
	defer context.AfterFunc(ctx, s.cancel)()
	r := &records{schema: s.inner.Schema()}
	for p := range s.pieces {
		if s.ctx.Err() != nil { // so some may have been dropped
			break
		} else if p.rows != nil {
			r.batches, rows = append(r.batches, p.rows), rows-p.rows.NumRows()
		}
		if p.rows == nil || rows <= 0 {
			return outcome{&table{whole: r}, map[string]int{"partition": p.partition}}, nil
		}
	}
	if s.ctx.Err() != nil {
		return outcome{}, errClosed
	}
	return outcome{}, s.err
}

func (s *shuffle) free() {
	s.cancel()
	<-s.closed
}
