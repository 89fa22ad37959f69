//go:build linux && cgo

package discover

import (
	"reflect"
	"strings"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/NVIDIA/go-nvml/pkg/nvml/mock"

	"github.com/gqe/gqe/gpu/cuda"
)

func mockDevice(free uint64, ecc nvml.Return) *mock.Device {
	return &mock.Device{
		GetMemoryInfoFunc:            func() (nvml.Memory, nvml.Return) { return nvml.Memory{Free: free}, nvml.SUCCESS },
		GetUtilizationRatesFunc:      func() (nvml.Utilization, nvml.Return) { return nvml.Utilization{Gpu: 12}, nvml.SUCCESS },
		GetTemperatureFunc:           func(nvml.TemperatureSensors) (uint32, nvml.Return) { return 40, nvml.SUCCESS },
		GetMaxPcieLinkGenerationFunc: func() (int, nvml.Return) { return 5, nvml.SUCCESS },
		GetCurrPcieLinkWidthFunc:     func() (int, nvml.Return) { return 16, nvml.SUCCESS },
		GetTotalEccErrorsFunc:        func(nvml.MemoryErrorType, nvml.EccCounterType) (uint64, nvml.Return) { return 3, ecc },
	}
}

func TestNVMLIsMatchedByUUID(t *testing.T) {
	devices := map[string]nvml.Device{
		"GPU-a": mockDevice(100, nvml.SUCCESS), "GPU-hidden": mockDevice(200, nvml.SUCCESS),
		"GPU-c": mockDevice(300, nvml.ERROR_NOT_SUPPORTED),
	}
	library := &mock.Interface{
		InitFunc:                   func() nvml.Return { return nvml.SUCCESS },
		ShutdownFunc:               func() nvml.Return { return nvml.SUCCESS },
		SystemGetDriverVersionFunc: func() (string, nvml.Return) { return "580.1", nvml.SUCCESS },
		DeviceGetHandleByUUIDFunc: func(uuid string) (nvml.Device, nvml.Return) {
			if device, ok := devices[uuid]; ok {
				return device, nvml.SUCCESS
			}
			return nil, nvml.ERROR_NOT_FOUND
		},
	}
	cards := []Card{{Info: cuda.Info{UUID: "GPU-c"}}, {Info: cuda.Info{UUID: "GPU-slice"}}, {Info: cuda.Info{UUID: "GPU-a"}}}
	release, err := readNVML(library, cards)
	if release != "580.1" || err != nil || len(library.ShutdownCalls()) != 1 {
		t.Errorf("got %q and %v, with %d shutdowns", release, err, len(library.ShutdownCalls()))
	}
	all := []Reading{{"load", "12%"}, {"temperature", "40 C"}, {"link", "PCIe 5 x16"}, {"ECC", "3 uncorrected errors"}}
	want := []Card{
		{Info: cuda.Info{UUID: "GPU-c", FreeMemory: 300}, Readings: all[:3]},
		{Info: cuda.Info{UUID: "GPU-slice"}},
		{Info: cuda.Info{UUID: "GPU-a", FreeMemory: 100}, Readings: all},
	}
	if !reflect.DeepEqual(cards, want) {
		t.Errorf("got %+v\nwant %+v", cards, want)
	}
}

func TestNVMLThatWillNotStartIsExplained(t *testing.T) {
	for status, want := range map[nvml.Return]string{
		nvml.ERROR_LIBRARY_NOT_FOUND: "libnvidia-ml.so.1", nvml.ERROR_DRIVER_NOT_LOADED: "DRIVER_NOT_LOADED",
	} {
		_, err := readNVML(&mock.Interface{InitFunc: func() nvml.Return { return status }}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
