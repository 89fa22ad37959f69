// Package cputime reads the process's CPU time for tests and benchmarks, which a busy machine disturbs less than the clock.
package cputime

import (
	"syscall"
	"testing"
	"time"
)

// Used is the time that all threads have run so far, in user and system mode.
func Used(t testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
