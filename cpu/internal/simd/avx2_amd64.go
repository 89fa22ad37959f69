package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// Each of these takes n rows, a multiple of block, of width bytes each. With none it runs no AVX2 instruction.

//go:noescape
func within(out, values unsafe.Pointer, n, width int, lo, span uint32)

//go:noescape
func less(out, x, y unsafe.Pointer, n, width int, flip uint32)

//go:noescape
func inByteSet(out, values unsafe.Pointer, n int, set *ByteSet)

//go:noescape
func inBitmap(out, values unsafe.Pointer, n, width int, lo uint32, bitmap unsafe.Pointer, words int)

//go:noescape
func and(out, x unsafe.Pointer, n int) int

//go:noescape
func selectTrue(out, values unsafe.Pointer, n int, positions *[256][8]uint8) int

//go:noescape
func widen(out, values unsafe.Pointer, n, width int, signed bool)
