package engine

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqe/gqe/internal/engine/stored"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// parking keeps Arrow records and other bytes within the budgets: in host memory until queries need that, and then on disk.
type parking struct {
	tiers *memory.Tiers
	name  string
	limit int64 // for its users to keep to
	bytes atomic.Int64
	// moving bounds the pieces on their way in or out, whose memory no admitted query answers for.
	moving chan struct{}
}

// parked is bytes, such as a record in Arrow's IPC format, cut into pieces that are small beside the budget.
type parked struct {
	*parking
	pieces []*memory.Parcel
	size   int64
}

func newParking(tiers *memory.Tiers, name string, limit int64) *parking {
	return &parking{tiers: tiers, name: name, limit: limit, moving: make(chan struct{}, 4)}
}

// put copies a record.
func (p *parking) put(record arrow.RecordBatch) (*parked, error) {
	var encoded bytes.Buffer
	w := ipc.NewWriter(&encoded, ipc.WithSchema(record.Schema()))
	if err := errors.Join(w.Write(record), w.Close()); err != nil {
		return nil, fault.New(fault.Internal, "internal error: cannot encode a record: %w", err)
	}
	return p.putBytes(encoded.Bytes())
}

func (p *parking) putBytes(data []byte) (*parked, error) {
	out := &parked{parking: p, size: int64(len(data))}
	p.bytes.Add(out.size)
	p.moving <- struct{}{}
	defer func() { <-p.moving }()
	host := p.tiers.Host()
	for piece := range slices.Chunk(data, int(min(max(host.Limit()/256, 4<<10), 1<<20))) {
		buffer, err := host.Reserve(p.name).Alloc(int64(len(piece)))
		if err != nil {
			out.Release()
			return nil, err
		}
		copy(buffer.Bytes(), piece)
		parcel, err := p.tiers.Park(p.name, memory.Turn{math.MaxInt64}, []*memory.Buffer{buffer})
		if err != nil {
			out.Release()
			return nil, err
		}
		out.pieces = append(out.pieces, parcel)
	}
	return out, nil
}

// get copies the record into the Go heap.
func (p *parked) get() (arrow.RecordBatch, error) {
	encoded, err := p.Bytes()
	if err != nil {
		return nil, err
	}
	r, err := ipc.NewReader(bytes.NewReader(encoded), ipc.WithBodySizeLimit(p.size))
	if err == nil {
		defer r.Release()
		if r.Next() {
			r.RecordBatch().Retain()
			return r.RecordBatch(), nil
		}
		err = r.Err()
	}
	return nil, fault.New(fault.Internal, "internal error: cannot decode a record: %w", err)
}

// Bytes copies what was parked into the Go heap.
func (p *parked) Bytes() ([]byte, error) {
	p.moving <- struct{}{}
	defer func() { <-p.moving }()
	encoded := make([]byte, 0, p.size)
	for _, piece := range p.pieces {
		buffers, err := piece.Lend()
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, buffers[0].Bytes()...)
		memory.ReleaseAll(buffers)
	}
	return encoded, nil
}

// Release frees the record. It accepts nil.
func (p *parked) Release() {
	if p != nil {
		memory.ReleaseAll(p.pieces)
		p.bytes.Add(-p.size)
	}
}

// keep parks a part of a table, unless the tables would then pass their limit.
func (p *parking) keep(data []byte) (stored.Kept, error) {
	if p.bytes.Load()+int64(len(data)) > p.limit {
		return nil, fault.New(fault.Resource, "%s may take %s, and this would pass that; drop one, or raise --spill-limit or --host-memory",
			p.name, memory.FormatBytes(p.limit))
	}
	out, err := p.putBytes(data)
	if err != nil {
		return nil, err
	}
	return out, nil
}

// shelf is where created tables keep their rows.
func (e *Engine) shelf(put func([]byte) (stored.Kept, error)) stored.Shelf {
	return stored.Shelf{Put: put, Scratch: e.host.Reserve(e.ingested.name), PartBytes: min(max(e.host.Limit()/64, 4<<10), 32<<20)}
}

// patientShelf is the shelf for work outside any query.
func (e *Engine) patientShelf(ctx context.Context) stored.Shelf {
	return e.shelf(func(data []byte) (stored.Kept, error) {
		return patiently(ctx, func() (stored.Kept, error) { return e.ingested.keep(data) })
	})
}

// patiently tries work for some seconds while it finds no room. It is for callers that hold no memory, so that no running
// query can be waiting for them.
func patiently[T any](ctx context.Context, work func() (T, error)) (T, error) {
	for wait := time.Millisecond; ; wait += wait / 4 {
		v, err := work()
		if !errors.Is(err, memory.ErrNoRoom) || wait > 2*time.Second {
			return v, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return v, ctx.Err()
		}
	}
}

func recordSize(record arrow.RecordBatch) (size int64) {
	for _, column := range record.Columns() {
		size += int64(column.Data().SizeInBytes())
	}
	return size
}
