package cuda

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

// In its first compilation NVRTC takes over these signals, and then puts the old handlers back without their flags. Go's
// handler needs SA_ONSTACK, so from then on Ctrl-C would crash the process.
var borrowedSignals = [...]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGXFSZ}

// action has room for any platform's struct sigaction.
type action [32]uint64

var signalsMu sync.Mutex

// keepingSignals runs work, and then restores the handlers of borrowedSignals as they were.
func keepingSignals(work func()) {
	signalsMu.Lock()
	defer signalsMu.Unlock()
	if addr, err := purego.Dlsym(purego.RTLD_DEFAULT, "sigaction"); err == nil {
		sigaction := function{addr: addr}
		for _, signal := range borrowedSignals {
			saved := new(action)
			if sigaction.call(uintptr(signal), 0, uintptr(unsafe.Pointer(saved))) == 0 {
				defer func() { sigaction.call(uintptr(signal), uintptr(unsafe.Pointer(saved)), 0) }()
			}
		}
	}
	work()
}
