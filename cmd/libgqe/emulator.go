//go:build cgo && emulator

package main

// #include "gqe.h"
import "C"

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
)

// In the library that the Python tests load, and in no other, the device "gpu" is the emulator unless GQE_TEST_GPU=1.
func init() {
	if os.Getenv("GQE_TEST_GPU") != "1" {
		engine.StandIn = sync.OnceValues(func() (cuda.Driver, error) {
			d, err := emulator.Open(emulator.Options{NVRTC: true})
			if fault.KindOf(err) == fault.Resource && os.Getenv("CI") == "" {
				return emulator.Open(emulator.Options{})
			}
			return d, err
		})
	}
}

//export gqe_test_panic
func gqe_test_panic() C.gqe_handle {
	return launch(func(context.Context) (outcome, error) {
		var none *outcome
		return *none, nil
	})
}

// gqe_test_usage collects garbage, and counts what is left.
//
//export gqe_test_usage
func gqe_test_usage() C.gqe_handle {
	return launch(func(context.Context) (outcome, error) {
		debug.FreeOSMemory()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		handles := 0
		objects.Range(func(any, any) bool { handles++; return true })
		return outcome{said: map[string]any{"heap": stats.HeapAlloc, "goroutines": runtime.NumGoroutine(), "handles": handles}}, nil
	})
}
