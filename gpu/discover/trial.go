package discover

import (
	"cmp"
	"context"
	"encoding/binary"

	"github.com/gqe/gqe/internal/fault"
)

const trialSource = `struct Params { unsigned long long* sum; };
extern "C" __global__ void trial(const Params p) { atomicAdd(p.sum, 1ull * blockIdx.x * blockDim.x + threadIdx.x); }
`

// trial takes a card through all that a query needs: opening, compiling, allocating, writing, launching and reading.
func (m machine) trial(ctx context.Context, ordinal int) (err error) {
	const blocks, threads, start = 4, 64, 7
	d, err := m.open(ordinal)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, d.Close()) }()
	module, err := d.Load(ctx, trialSource)
	if err != nil {
		return err
	}
	kernel, err := module.Kernel("trial")
	if err != nil {
		return err
	}
	sum, err := d.Allocate(8)
	if err != nil {
		return err
	}
	defer d.Free(sum, 8)
	word := binary.LittleEndian.AppendUint64(nil, start)
	params := binary.LittleEndian.AppendUint64(nil, uint64(sum))
	if err := cmp.Or(d.Write(sum, word), d.Launch(kernel, blocks, threads, 0, params), d.Read(word, sum)); err != nil {
		return err
	}
	const want = start + blocks*threads*(blocks*threads-1)/2
	if got := binary.LittleEndian.Uint64(word); got != want {
		return fault.New(fault.Resource, "a trial kernel computed %d in place of %d; check the card with nvidia-smi -q", got, want)
	}
	return nil
}
