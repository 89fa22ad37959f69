package cuda

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// function is a C function whose arguments are all integers or pointers, and whose result is an int.
type function struct {
	name string
	addr uintptr
}

// call keeps alive, and in place, any Go memory whose pointer is converted to uintptr within its argument list.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) int32 {
	result, _, _ := purego.SyscallN(f.addr, args...)
	return int32(result)
}

// bind loads a shared library for the life of the process, and looks up each named function.
func bind(path string, functions map[string]*function) error {
	runtime.LockOSThread() // the loader keeps its error for each thread, and purego fetches it in a second call
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return err
	}
	for name, f := range functions {
		f.name = name
		if f.addr, err = purego.Dlsym(handle, name); err != nil {
			return fmt.Errorf("%s has no function %s", path, name)
		}
	}
	return nil
}

// fileOf is the path of the library that f came from, or fallback if the loader will not say.
func fileOf(f *function, fallback string) string {
	addr, err := purego.Dlsym(purego.RTLD_DEFAULT, "dladdr")
	if err != nil {
		return fallback
	}
	var info struct { // Dl_info
		file *byte
		_    [3]uintptr
	}
	if dladdr := (function{addr: addr}); dladdr.call(f.addr, uintptr(unsafe.Pointer(&info))) == 0 {
		return fallback
	}
	return unix.BytePtrToString(info.file)
}

// cString copies text and ends it with a zero.
func cString(text string) *byte { return &append([]byte(text), 0)[0] }

// Version is a CUDA release, numbered as the driver numbers them: 13000 is 13.0 and 12040 is 12.4.
type Version int

// Major is the part of the version within which compiled code and drivers are compatible.
func (v Version) Major() int { return int(v) / 1000 }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major(), int(v)%1000/10) }
