package cuda

import (
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"unsafe"
)

// handlers is the kernel's record of every signal's handler and flags.
func handlers() (all [32][2]uint64) {
	for signal := 1; signal < len(all); signal++ {
		var a action
		if _, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&a)), 8, 0, 0); errno != 0 {
			panic(errno)
		}
		const restorer = 0x4000000 // the C library's own flag, which a signal that was inherited as ignored does not have yet
		all[signal] = [2]uint64{a[0], a[1] &^ restorer}
	}
	return all
}

var handlersAtStart = handlers()

func TestCompilingLeavesSignalHandlersAlone(t *testing.T) {
	t.Setenv("GQE_CACHE_DIR", t.TempDir())
	c := useNVRTC(t)
	var compiling sync.WaitGroup
	for i, statement := range []string{"*p = 1;", "*p = 2;", "not C++"} {
		compiling.Go(func() {
			runtime.LockOSThread() // never unlocked, so that each has a thread to itself
			if _, err := c.Compile(fmt.Sprintf("__global__ void k(int* p) { %s }", statement)); (err != nil) != (i == 2) {
				t.Errorf("%s: %v", statement, err)
			}
		})
	}
	compiling.Wait()
	for signal, now := range handlers() {
		if now != handlersAtStart[signal] {
			t.Errorf("the handler and flags of signal %d went from %x to %x", signal, handlersAtStart[signal], now)
		}
	}
}
