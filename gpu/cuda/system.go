package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/internal/fault"
)

// System is what the driver says about the machine.
type System struct {
	Path    string  // of the driver's library
	Version Version // the newest CUDA that the driver supports
	Cards   []Info  // by ordinal, as CUDA_VISIBLE_DEVICES allows; FreeMemory is not set
}

// List describes the driver and its cards without opening any. Every error is a fault.Resource.
func List() (System, error) {
	a, err := systemAPI()
	if err != nil {
		return System{}, err
	}
	count, err := a.count()
	s := System{Path: a.path, Version: a.version, Cards: make([]Info, count)}
	for ordinal := 0; ordinal < count && err == nil; ordinal++ {
		_, s.Cards[ordinal], err = a.device(ordinal)
	}
	if err != nil {
		return System{}, err
	}
	return s, nil
}

// FreeMemory asks a card how much memory it has free. That takes a context, and so about a tenth of a second.
func FreeMemory(ordinal int) (int64, error) {
	a, err := systemAPI()
	if err != nil {
		return 0, err
	}
	device, _, err := a.device(ordinal)
	if err != nil {
		return 0, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var context uintptr
	if err := a.call(&a.primaryCtxRetain, uintptr(unsafe.Pointer(&context)), device); err != nil {
		return 0, unavailable(err)
	}
	var free int64
	if err = a.call(&a.ctxSetCurrent, context); err == nil {
		free, err = a.freeMemory()
	}
	if err = errors.Join(err, a.call(&a.primaryCtxRelease, device)); err != nil {
		return 0, unavailable(err)
	}
	return free, nil
}

// freeMemory needs a current context.
func (a *api) freeMemory() (int64, error) {
	var free, total int64
	err := a.call(&a.memGetInfo, uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return free, err
}

func (a *api) count() (int, error) {
	var count int32
	if err := a.call(&a.deviceGetCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return 0, unavailable(err)
	}
	if count <= 0 {
		return 0, a.failure(&a.deviceGetCount, errNoDevice)
	}
	return int(count), nil
}

// device returns a card's handle and description.
func (a *api) device(ordinal int) (uintptr, Info, error) {
	count, err := a.count()
	if err != nil {
		return 0, Info{}, err
	}
	if ordinal < 0 || ordinal >= count {
		return 0, Info{}, fault.New(fault.Resource, "there is no GPU %d: the driver shows %d, numbered from 0; see `gqe doctor`",
			ordinal, count)
	}
	var handle int32
	if err := a.call(&a.deviceGet, uintptr(unsafe.Pointer(&handle)), uintptr(ordinal)); err != nil {
		return 0, Info{}, unavailable(err)
	}
	device := uintptr(handle)
	var info Info
	var name [256]byte
	var id [16]byte
	err = errors.Join(
		a.call(&a.deviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), device),
		a.call(&a.deviceGetUUID, uintptr(unsafe.Pointer(&id)), device),
		a.call(&a.deviceTotalMem, uintptr(unsafe.Pointer(&info.TotalMemory)), device))
	attribute := func(which uintptr) int {
		var value int32
		if err == nil {
			err = a.call(&a.deviceGetAttribute, uintptr(unsafe.Pointer(&value)), which, device)
		}
		return int(value)
	}
	info.Name = unix.ByteSliceToString(name[:])
	info.UUID = fmt.Sprintf("GPU-%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	info.Major, info.Minor = attribute(deviceMajor), attribute(deviceMinor)
	info.Multiprocessors, info.SharedPerBlock = attribute(deviceMultiprocessors), int64(attribute(deviceSharedOptIn))
	// The clock is in kHz and the bus in bits, and data moves on both edges.
	info.Bandwidth, info.CacheBytes = int64(attribute(deviceMemoryClock))*int64(attribute(deviceBusWidth))*250, int64(attribute(deviceCacheSize))
	if err != nil {
		return 0, Info{}, unavailable(err)
	}
	return device, info, nil
}
