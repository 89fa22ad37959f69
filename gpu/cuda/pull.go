package cuda

import (
	"context"
	"sync/atomic"
	"unsafe"
)

// A copy engine keeps to one stream while that has work. So a busy Intake holds up the ordinary stream's copies to the card, and the
// kernels behind them, however small the copies are. While one is open, a kernel reads their bytes from the pinned memory instead.
const pullSource = `
struct Params { char* to; const char* from; unsigned long long size; };

extern "C" __global__ void pull(const Params p) {
  unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x, at = 16 * i;
  if (at + 16 <= p.size && ((unsigned long long)p.to | (unsigned long long)p.from) % 16 == 0) {
    ((uint4*)p.to)[i] = ((const uint4*)p.from)[i];
  } else {
    for (; at < 16 * i + 16 && at < p.size; at++) p.to[at] = p.from[at];
  }
}
`

const pullThreads, pullBytes = 256, 16

// puller is the card's state for that.
type puller struct {
	intakes atomic.Int64 // open ones
	kernel  atomic.Pointer[kernel]
}

// loadPull must come before an Intake counts itself.
func (c *card) loadPull() error {
	m, err := c.Load(context.Background(), pullSource)
	if err != nil {
		return err
	}
	k, err := m.Kernel("pull")
	if err == nil {
		c.puller.kernel.Store(k.(*kernel))
	}
	return err
}

// upload queues a copy out of the staging memory, on the ordinary stream.
func (c *card) upload(dst uintptr, pinned []byte) error {
	if c.puller.intakes.Load() == 0 {
		return c.call(&c.memcpyHtoD, dst, address(pinned), uintptr(len(pinned)), c.stream)
	}
	params := [...]uintptr{dst, address(pinned), uintptr(len(pinned))}
	blocks := (len(pinned) + pullThreads*pullBytes - 1) / (pullThreads * pullBytes)
	return c.launch(c.puller.kernel.Load(), blocks, pullThreads, 0, unsafe.Slice((*byte)(unsafe.Pointer(&params)), unsafe.Sizeof(params)))
}
