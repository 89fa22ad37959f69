package gpu

import (
	"context"
	"time"
	"unsafe"

	"github.com/gqe/gqe/memory"
)

// control is a gqe::Control: what a launch and the host tell each other.
type control struct {
	stop, fault          uint32
	rows                 int64
	arenaUsed, arenaSize int64
	arena                uint64
}

// The bits of control.stop.
const (
	stopCancelled = 1 << iota
	stopFault
	stopArenaFull
	stopFull
)

const controlSize = unsafe.Sizeof(control{})

func (c *control) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(c)), controlSize) }

// outcome waits for the launches that use a control block and reads it. Cancelling the job stops them where they are.
func (j *job) outcome(block *memory.Buffer) (c control) {
	if j.err != nil {
		return c
	}
	finished, quiet := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(j.ctx, func() {
		defer close(quiet)
		// Again and again, since the block's own first value may still be queued behind another query's work.
		for j.driver.Interrupt(block.Addr(), stopCancelled) == nil {
			select {
			case <-finished:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	j.err = j.Read(c.bytes(), block, 0)
	if close(finished); !stop() {
		<-quiet // the block must not be freed under a write
	}
	j.do(j.ctx.Err)
	return c
}
