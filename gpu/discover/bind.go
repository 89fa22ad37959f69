//go:build linux && cgo

package discover

import (
	"math/bits"
	"os"
	"strconv"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"golang.org/x/sys/unix"
)

// BindNear keeps this process to the cores of a card's NUMA node, among those that it may use. It does nothing if NVML does
// not know them, since binding only saves time.
func BindNear(uuid string) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return
	}
	near := nearCores(nvml.New(), uuid, allowed)
	if near.Count() == 0 || near == allowed {
		return
	}
	// Affinity belongs to each thread. The second pass finds those that unbound threads started during the first.
	for range 2 {
		threads, _ := os.ReadDir("/proc/self/task")
		for _, thread := range threads {
			if id, err := strconv.Atoi(thread.Name()); err == nil {
				_ = unix.SchedSetaffinity(id, &near) // the thread may have ended
			}
		}
	}
}

func nearCores(library nvml.Interface, uuid string, allowed unix.CPUSet) (near unix.CPUSet) {
	if library.Init() != nvml.SUCCESS {
		return near
	}
	defer func() { _ = library.Shutdown() }() // the answer stands either way
	device, status := library.DeviceGetHandleByUUID(uuid)
	if status != nvml.SUCCESS {
		return near
	}
	const mostCores = 1024
	words, status := device.GetCpuAffinityWithinScope(mostCores, nvml.AFFINITY_SCOPE_NODE)
	for core := 0; status == nvml.SUCCESS && core < len(words)*bits.UintSize; core++ {
		if words[core/bits.UintSize]>>(core%bits.UintSize)&1 == 1 && allowed.IsSet(core) {
			near.Set(core)
		}
	}
	return near
}
