package cuda

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/internal/fault"
)

// ErrNoGPU is wrapped by the error for a machine with no NVIDIA driver or no visible card, as opposed to one with a card
// that cannot be used.
var ErrNoGPU = errors.New("no GPU was found")

// ErrCrowded is wrapped by the error of a call for which the driver itself lacked memory, as for a kernel's code or
// its threads' stacks. The call did nothing, and may be made again.
var ErrCrowded = errors.New("the NVIDIA driver is out of memory")

// The values of CUresult that a user can do something about.
const (
	errOutOfMemory         = 2
	errStubLibrary         = 34
	errNeedsNewerDriver    = 36
	errDeviceUnavailable   = 46
	errNoDevice            = 100
	errNotLicensed         = 102
	errNoBinaryForGPU      = 209
	errECCUncorrectable    = 214
	errNVLinkUncorrectable = 220
	errJITCompilerMissing  = 221
	errUnsupportedPTX      = 222
	errJITDisabled         = 223
	errContained           = 226
	errOperatingSystem     = 304
	errLaunchTimeout       = 702
	errSystemNotReady      = 802
	errDriverMismatch      = 803
	errCompatUnsupported   = 804
	errMPSFirst            = 805 // CUDA_ERROR_MPS_CONNECTION_FAILED
	errMPSLast             = 810 // CUDA_ERROR_MPS_CLIENT_TERMINATED
	errFunctionNotLoaded   = 913
	errUnknown             = 999
)

// remedies holds the next step for each such value. Any other is a bug in gqe.
var remedies = map[int32]string{
	errOutOfMemory:         "lower --gpu-memory, or stop other programs that use the card",
	errStubLibrary:         "the toolkit's stub was loaded in place of the driver; take its stubs folder off LD_LIBRARY_PATH",
	errNeedsNewerDriver:    "upgrade the NVIDIA driver",
	errDeviceUnavailable:   "another process holds the card in exclusive mode, or compute is prohibited; see nvidia-smi",
	errNoDevice:            "check that nvidia-smi lists a card, and start a container with --gpus all",
	errNotLicensed:         "the virtual GPU has no licence; see nvidia-smi -q",
	errNoBinaryForGPU:      "install an NVRTC that supports this card",
	errECCUncorrectable:    "the card's memory is faulty; see nvidia-smi -q -d ECC",
	errNVLinkUncorrectable: "a link between cards is faulty; see nvidia-smi nvlink -e",
	errJITCompilerMissing:  "install an NVRTC that supports this card, or the driver's libnvidia-ptxjitcompiler",
	errUnsupportedPTX:      "upgrade the driver, or install an NVRTC no newer than it",
	errJITDisabled:         "unset CUDA_DISABLE_PTX_JIT, or install an NVRTC that supports this card",
	errContained:           "the card contained a fault; look for Xid messages in dmesg, and start this process again",
	errOperatingSystem:     "check that this process may open /dev/nvidia*",
	errLaunchTimeout:       "the card drives a display and limits how long a kernel may run; use another card, or --device cpu",
	errSystemNotReady:      "start nvidia-fabricmanager, or wait for it",
	errDriverMismatch:      "the driver's library and kernel module differ in version; reboot, or reinstall the driver",
	errCompatUnsupported:   "this card cannot use the cuda-compat libraries; take them off the loader's path",
	errUnknown:             "check that nvidia-smi works and that the nvidia_uvm kernel module is loaded",
}

// failure is the error for a call that returned result.
func (a *api) failure(f *function, result int32) error {
	name, text := a.describe(&a.getErrorName, result, fmt.Sprint("error ", result)), a.describe(&a.getErrorString, result, "unknown")
	if result == errOutOfMemory || result == errFunctionNotLoaded { // kernels load at their first use, if there is room
		return fault.New(fault.Resource, "%w: %s failed with %s; %s", ErrCrowded, f.name, name, remedies[errOutOfMemory])
	}
	remedy, known := remedies[result]
	if errMPSFirst <= result && result <= errMPSLast {
		remedy, known = "see the log of the MPS server, and start this process again", true
	}
	if !known {
		return fault.New(fault.Internal, "%s failed with %s: %s", f.name, name, text)
	}
	if result == errNoDevice {
		if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set {
			remedy = fmt.Sprintf("CUDA_VISIBLE_DEVICES is %q; unset it, or name a card that nvidia-smi lists", visible)
		}
		return fault.New(fault.Resource, "%w: the NVIDIA driver sees no card; %s", ErrNoGPU, remedy)
	}
	return fault.New(fault.Resource, "%s failed with %s: %s; %s", f.name, name, text, remedy)
}

func (a *api) describe(lookUp *function, result int32, fallback string) string {
	var text *byte
	if lookUp.call(uintptr(result), uintptr(unsafe.Pointer(&text))) != 0 || text == nil {
		return fallback
	}
	return unix.BytePtrToString(text)
}

// unavailable marks a failure to get at a card. Whatever its code, it is the machine's fault and not a bug.
func unavailable(err error) error {
	if errors.Is(err, ErrNoGPU) {
		return err
	}
	return fault.New(fault.Resource, "cannot use the GPU: %w", err)
}
