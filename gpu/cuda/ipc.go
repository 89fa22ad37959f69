package cuda

import (
	"runtime"
	"unsafe"
)

// Handle names an allocation to other processes on the same host. It is a CUipcMemHandle.
type Handle [64]byte

const ipcLazyPeerAccess = 1 // CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS

// Count is the number of cards that Open can open.
func Count() (int, error) {
	a, err := systemAPI()
	if err != nil {
		return 0, err
	}
	return a.count()
}

func (c *card) Export(addr uintptr) (h Handle, err error) {
	err = c.do(func() error { return c.call(&c.ipcGetMemHandle, uintptr(unsafe.Pointer(&h)), addr) })
	return h, err
}

// Import passes the handle by value. On amd64 so large a struct goes on the stack, which is where the arguments after the
// sixth go, and the flags take the second register. On arm64 it goes as the address of a copy.
func (c *card) Import(h Handle) (addr uintptr, err error) {
	var w [8]uintptr
	*(*Handle)(unsafe.Pointer(&w)) = h
	err = c.do(func() error {
		if runtime.GOARCH != "amd64" {
			return c.call(&c.ipcOpenMemHandle, uintptr(unsafe.Pointer(&addr)), uintptr(unsafe.Pointer(&w)), ipcLazyPeerAccess)
		}
		return c.call(&c.ipcOpenMemHandle, uintptr(unsafe.Pointer(&addr)), ipcLazyPeerAccess, 0, 0, 0, 0,
			w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])
	})
	return addr, err
}

func (c *card) Unimport(addr uintptr) {
	_ = c.do(func() error { // as in Free
		_ = c.wait()
		return c.call(&c.ipcCloseMemHandle, addr)
	})
}
