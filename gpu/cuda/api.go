package cuda

import (
	"sync"
	"unsafe"

	"github.com/gqe/gqe/internal/fault"
)

// Constants of cuda.h.
const (
	deviceMultiprocessors = 16 // CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
	deviceMemoryClock     = 36 // CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
	deviceBusWidth        = 37 // CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH
	deviceCacheSize       = 38 // CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE
	deviceMajor           = 75 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	deviceMinor           = 76 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	deviceSharedOptIn     = 97 // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN

	funcMaxThreads       = 0 // CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
	funcStaticShared     = 1 // CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES
	funcMaxDynamicShared = 8 // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES

	streamNonBlocking  = 1 // CU_STREAM_NON_BLOCKING
	eventDisableTiming = 2 // CU_EVENT_DISABLE_TIMING

	hostRegisterPortable = 1 // CU_MEMHOSTREGISTER_PORTABLE
)

// api is the driver library, loaded and initialised.
type api struct {
	path    string
	version Version

	getErrorName, getErrorString                                                function
	deviceGetCount, deviceGet, deviceGetName, deviceGetUUID, deviceGetAttribute function
	deviceTotalMem, primaryCtxRetain, primaryCtxRelease, ctxSetCurrent          function
	memGetInfo, memAlloc, memFree, memHostAlloc, memFreeHost                    function
	memcpyHtoD, memcpyDtoH, memcpyDtoD, memset                                  function
	memHostRegister, memHostUnregister                                          function
	ipcGetMemHandle, ipcOpenMemHandle, ipcCloseMemHandle                        function
	streamCreate, streamDestroy, streamSynchronize, streamWaitEvent             function
	eventCreate, eventDestroy, eventRecord, eventSynchronize                    function
	moduleLoadData, moduleUnload, moduleGetFunction                             function
	funcGetAttribute, funcSetAttribute, occupancyMaxActiveBlocks, launchKernel  function
}

const driverName = "libcuda.so.1"

// systemAPI is the machine's own driver. Tests put a mock in its place.
var systemAPI = sync.OnceValues(func() (*api, error) { return loadAPI(driverName) })

func loadAPI(path string) (*api, error) {
	a := &api{}
	var initialise, getVersion function
	err := bind(path, map[string]*function{"cuInit": &initialise, "cuDriverGetVersion": &getVersion,
		"cuGetErrorName": &a.getErrorName, "cuGetErrorString": &a.getErrorString})
	if err != nil {
		return nil, fault.New(fault.Resource, "%w: the NVIDIA driver cannot be loaded (%w); install it, or start the container "+
			"with --gpus all", ErrNoGPU, err)
	}
	a.path = fileOf(&initialise, path)
	var version int32
	if err := a.call(&getVersion, uintptr(unsafe.Pointer(&version))); err != nil {
		return nil, unavailable(err)
	}
	if a.version = Version(version); a.version < oldestCUDA {
		return nil, fault.New(fault.Resource, "the NVIDIA driver supports only CUDA %s, and gqe needs %s; upgrade to driver 525 or later",
			a.version, oldestCUDA)
	}
	// cuda.h maps several plain names to _v2 with macros. The plain symbols are older functions, some with 32-bit sizes.
	err = bind(path, map[string]*function{
		"cuDeviceGetCount":             &a.deviceGetCount,
		"cuDeviceGet":                  &a.deviceGet,
		"cuDeviceGetName":              &a.deviceGetName,
		"cuDeviceGetUuid_v2":           &a.deviceGetUUID,
		"cuDeviceGetAttribute":         &a.deviceGetAttribute,
		"cuDeviceTotalMem_v2":          &a.deviceTotalMem,
		"cuDevicePrimaryCtxRetain":     &a.primaryCtxRetain,
		"cuDevicePrimaryCtxRelease_v2": &a.primaryCtxRelease,
		"cuCtxSetCurrent":              &a.ctxSetCurrent,
		"cuMemGetInfo_v2":              &a.memGetInfo,
		"cuMemAlloc_v2":                &a.memAlloc,
		"cuMemFree_v2":                 &a.memFree,
		"cuMemHostAlloc":               &a.memHostAlloc,
		"cuMemFreeHost":                &a.memFreeHost,
		"cuMemcpyHtoDAsync_v2":         &a.memcpyHtoD,
		"cuMemcpyDtoHAsync_v2":         &a.memcpyDtoH,
		"cuMemcpyDtoDAsync_v2":         &a.memcpyDtoD,
		"cuMemsetD8Async":              &a.memset,
		"cuMemHostRegister_v2":         &a.memHostRegister,
		"cuMemHostUnregister":          &a.memHostUnregister,
		"cuIpcGetMemHandle":            &a.ipcGetMemHandle,
		"cuIpcOpenMemHandle_v2":        &a.ipcOpenMemHandle,
		"cuIpcCloseMemHandle":          &a.ipcCloseMemHandle,
		"cuStreamWaitEvent":            &a.streamWaitEvent,
		"cuStreamCreate":               &a.streamCreate,
		"cuStreamDestroy_v2":           &a.streamDestroy,
		"cuStreamSynchronize":          &a.streamSynchronize,
		"cuEventCreate":                &a.eventCreate,
		"cuEventDestroy_v2":            &a.eventDestroy,
		"cuEventRecord":                &a.eventRecord,
		"cuEventSynchronize":           &a.eventSynchronize,
		"cuModuleLoadData":             &a.moduleLoadData,
		"cuModuleUnload":               &a.moduleUnload,
		"cuModuleGetFunction":          &a.moduleGetFunction,
		"cuFuncGetAttribute":           &a.funcGetAttribute,
		"cuFuncSetAttribute":           &a.funcSetAttribute,
		"cuLaunchKernel":               &a.launchKernel,

		"cuOccupancyMaxActiveBlocksPerMultiprocessor": &a.occupancyMaxActiveBlocks,
	})
	if err != nil {
		return nil, fault.New(fault.Resource, "%w; reinstall the NVIDIA driver", err)
	}
	if err := a.call(&initialise, 0); err != nil {
		return nil, unavailable(err)
	}
	return a, nil
}

// call is function.call for a function that returns a CUresult.
//
//go:uintptrescapes
func (a *api) call(f *function, args ...uintptr) error {
	if result := f.call(args...); result != 0 {
		return a.failure(f, result)
	}
	return nil
}
