package gpu

import (
	"context"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/device"
	"github.com/gqe/gqe/memory"
)

// job is a sequence of allocations and launches. After its first error the rest do nothing, so that callers check once,
// and close frees every buffer that no caller retained.
type job struct {
	*Device
	ctx     context.Context
	name    string
	buffers []*memory.Buffer
	err     error
}

func (d *Device) newJob(ctx context.Context, name string) *job {
	return &job{Device: d, ctx: ctx, name: name, err: ctx.Err()}
}

func (j *job) close() {
	for _, b := range j.buffers {
		b.Release()
	}
}

// do runs step unless the job has failed.
func (j *job) do(step func() error) {
	if j.err == nil {
		j.err = step()
	}
}

// alloc is nil once the job has failed.
func (j *job) alloc(size int64) (b *memory.Buffer) {
	j.do(func() (err error) {
		b, err = j.pool.Reserve(j.name).Alloc(size)
		j.buffers = append(j.buffers, b)
		return err
	})
	return b
}

func (j *job) zeros(size int64) *memory.Buffer {
	b := j.alloc(size)
	j.do(func() error { return j.Fill(b, 0) })
	return b
}

func (j *job) upload(data []byte) *memory.Buffer {
	b := j.alloc(int64(len(data)))
	j.do(func() error { return j.Write(b, 0, data) })
	return b
}

// address is a buffer as a kernel argument; null for nil.
func address(b *memory.Buffer) uint64 {
	if b == nil {
		return 0
	}
	return uint64(b.Addr())
}

// anyColumn is c as a gqe::AnyColumn, followed by more arguments.
func anyColumn(c *memory.Column, more ...uint64) []uint64 {
	return append([]uint64{address(c.Data), address(c.Text), address(c.Valid), uint64(c.Storage)}, more...)
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

// The sources of the fixed kernels.
var (
	indexKernels   = []string{"values.cuh", "join.cuh", "index.cu"}
	columnKernels  = []string{"values.cuh", "columns.cu"}
	pageKernels    = []string{"values.cuh", "chain.cuh", "expand.cuh", "encodings.cuh", "page.cuh", "pages.cu"}
	zstdKernels    = []string{"values.cuh", "chain.cuh", "expand.cuh", "entropy.cuh", "xxhash.cuh", "page.cuh", "zstd.cu"}
	runningKernels = []string{"values.cuh", "running.cu"}
	scatterKernels = []string{"values.cuh", "scatter.cu"}
	sortKernels    = []string{"values.cuh", "sort.cu"}
)

func (j *job) load(source, name string) (k cuda.Kernel) {
	j.do(func() error {
		module, err := j.driver.Load(j.ctx, source)
		if err == nil {
			k, err = module.Kernel(name)
		}
		return err
	})
	return k
}

// launch starts a fixed kernel with at least so many threads.
func (j *job) launch(files []string, name string, threads int64, args ...uint64) {
	k := j.load(device.Source(files...), name)
	j.do(func() error {
		return j.driver.Launch(k, int(max(ceilDiv(threads, codegen.Threads), 1)), codegen.Threads, 0, memory.AsBytes(args))
	})
}

// each starts a fixed kernel whose threads loop over so many items.
func (j *job) each(files []string, name string, items int64, args ...uint64) {
	j.launch(files, name, min(items, int64(j.info.Multiprocessors)*16*codegen.Threads), args...)
}

// wait lets the queued kernels finish, so that a long series of them can be cancelled on the way.
func (j *job) wait() {
	j.do(j.driver.Synchronize)
	j.do(j.ctx.Err)
}
