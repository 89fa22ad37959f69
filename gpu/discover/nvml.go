//go:build linux && cgo

package discover

import (
	"errors"
	"fmt"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

func monitor(cards []Card) (string, error) { return readNVML(nvml.New(), cards) }

func readNVML(library nvml.Interface, cards []Card) (release string, err error) {
	switch status := library.Init(); status {
	case nvml.SUCCESS:
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return "", errors.New("libnvidia-ml.so.1 was not found; it comes with the NVIDIA driver")
	default:
		return "", fmt.Errorf("NVML did not start: %w; check that nvidia-smi works", status)
	}
	defer func() { _ = library.Shutdown() }() // the readings stand either way
	for i := range cards {
		// A MIG slice has no handle under the UUID that the driver gives it.
		if device, status := library.DeviceGetHandleByUUID(cards[i].UUID); status == nvml.SUCCESS {
			read(device, &cards[i])
		}
	}
	release, _ = library.SystemGetDriverVersion() // empty on failure
	return release, nil
}

// read skips whatever the card does not support, as consumer cards do not support ECC.
func read(device nvml.Device, card *Card) {
	add := func(name, format string, args ...any) {
		card.Readings = append(card.Readings, Reading{name, fmt.Sprintf(format, args...)})
	}
	if memory, status := device.GetMemoryInfo(); status == nvml.SUCCESS {
		card.FreeMemory = int64(memory.Free)
	}
	if load, status := device.GetUtilizationRates(); status == nvml.SUCCESS {
		add("load", "%d%%", load.Gpu)
	}
	if degrees, status := device.GetTemperature(nvml.TEMPERATURE_GPU); status == nvml.SUCCESS {
		add("temperature", "%d C", degrees)
	}
	// An idle card drops to a slower generation, so the current one would mislead.
	if generation, status := device.GetMaxPcieLinkGeneration(); status == nvml.SUCCESS {
		if width, status := device.GetCurrPcieLinkWidth(); status == nvml.SUCCESS {
			add("link", "PCIe %d x%d", generation, width)
		}
	}
	if count, status := device.GetTotalEccErrors(nvml.MEMORY_ERROR_TYPE_UNCORRECTED, nvml.VOLATILE_ECC); status == nvml.SUCCESS {
		add("ECC", "%d uncorrected errors", count)
	}
}
