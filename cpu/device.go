package cpu

import (
	"context"
	"runtime"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Options tunes a Device. The zero value suits the machine.
type Options struct {
	// Threads is the most goroutines that work on one call. Zero takes GOMAXPROCS.
	Threads int
	// VectorRows is how many rows a step takes at a time. Morsels are a multiple of it, so a tiny value makes small inputs
	// take the paths of large ones.
	VectorRows int
}

const (
	defaultVectorRows = 1024
	mostVectorRows    = 1 << 16
	// A morsel has between these many vectors: enough to be worth a goroutine, and few enough to balance the load.
	leastVectors, mostVectors = 8, 64
)

// Device runs programs on the host.
type Device struct {
	memory.Space
	threads, vectorRows int
}

var _ pipeline.Device = (*Device)(nil)

// New makes a device that allocates from a host pool. It needs no closing.
func New(pool *memory.Pool, o Options) *Device {
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	if o.VectorRows <= 0 {
		o.VectorRows = defaultVectorRows
	}
	return &Device{Space: memory.HostSpace(pool), threads: o.Threads, vectorRows: min(o.VectorRows, mostVectorRows)}
}

// Run implements pipeline.Device.
func (d *Device) Run(ctx context.Context, p *pipeline.Program, emit func(*memory.Batch) error) (err error) {
	defer fault.Recover(&err)
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.Begin >= p.End && (p.Group == nil || len(p.Group.Keys) > 0) {
		return nil
	}
	j := d.newJob(ctx, p)
	defer j.close()
	var batch *memory.Batch
	switch {
	case p.Group != nil:
		batch, err = j.group()
	case p.OneToOne() && !p.Allocates():
		batch, err = j.collectInPlace()
	default:
		return j.stream(emit)
	}
	if j.close(); err != nil || batch == nil {
		return err
	}
	return emit(batch)
}

// chunkRows is the rows in one task of a plain loop over so many.
func (d *Device) chunkRows(rows int64) int64 {
	vector := int64(d.vectorRows)
	return min(max(rows/vector/int64(4*d.threads), leastVectors), mostVectors) * vector
}

func (d *Device) chunks(rows int64) int { return int(ceilDiv(rows, d.chunkRows(rows))) }

// eachChunk calls do, in parallel, for consecutive ranges that cover so many rows.
func (d *Device) eachChunk(ctx context.Context, rows int64, do func(chunk int, from, to int64)) error {
	size := d.chunkRows(rows)
	return parallel.For(ctx, d.threads, d.chunks(rows), func(_, chunk int) error {
		from := int64(chunk) * size
		do(chunk, from, min(from+size, rows))
		return nil
	})
}

func ceilDiv(a, b int64) int64 { return a/b + int64(one(a%b > 0)) }

// one compiles to a flag test, so a loop that adds it has no branch to mispredict.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
