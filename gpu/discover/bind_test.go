//go:build linux && cgo

package discover

import (
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"
	"golang.org/x/sys/unix"
)

func TestNearCoresAreThoseOfTheCardsNodeThatAreAllowed(t *testing.T) {
	library := &mock.Interface{
		InitFunc: func() nvml.Return { return nvml.SUCCESS }, ShutdownFunc: func() nvml.Return { return nvml.SUCCESS },
		DeviceGetHandleByUUIDFunc: func(uuid string) (nvml.Device, nvml.Return) {
			if uuid != "GPU-1" {
				return nil, nvml.ERROR_NOT_FOUND
			}
			return &mock.Device{GetCpuAffinityWithinScopeFunc: func(int, nvml.AffinityScope) ([]uint, nvml.Return) {
				return []uint{0b1100, 0b10}, nvml.SUCCESS
			}}, nvml.SUCCESS
		},
	}
	var allowed unix.CPUSet
	for _, core := range []int{0, 3, 64, 65} {
		allowed.Set(core)
	}
	if near := nearCores(library, "GPU-1", allowed); near.Count() != 2 || !near.IsSet(3) || !near.IsSet(65) {
		t.Errorf("got %v", near)
	}
	if near := nearCores(library, "GPU-2", allowed); near.Count() != 0 {
		t.Errorf("an unknown card is near %v", near)
	}
}
