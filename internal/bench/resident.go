package bench

import (
	"runtime"
	"syscall"
)

// peakResident is the most memory that this process has had at once, as the system counts it. Unlike a pool's peak, it
// includes the Go heap. It is 0 if the system does not say.
func peakResident() int64 {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}
