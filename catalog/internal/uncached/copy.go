// Package uncached copies bytes that the CPU will not read again.
package uncached

import "unsafe"

const line = 64

// Copy is the built-in copy for slices that do not overlap, but writes past the caches where the CPU can. An ordinary store first
// reads its line from memory, and a device must then take the line from the cache.
func Copy(dst, src []byte) {
	n := min(len(dst), len(src))
	head := min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(dst)))%line), n)
	tail := n - (n-head)%line
	copy(dst[:head], src)
	if head < tail {
		copyLines(dst[head:tail], src[head:tail])
	}
	copy(dst[tail:n], src[tail:])
}
