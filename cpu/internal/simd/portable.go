//go:build !amd64

package simd

import "unsafe"

// With no assembly, the Go loops take every row and these are given none.
var accelerated = false

func within(_, _ unsafe.Pointer, _, _ int, _, _ uint32)                         {}
func less(_, _, _ unsafe.Pointer, _, _ int, _ uint32)                           {}
func inByteSet(_, _ unsafe.Pointer, _ int, _ *ByteSet)                          {}
func inBitmap(_, _ unsafe.Pointer, _, _ int, _ uint32, _ unsafe.Pointer, _ int) {}
func and(_, _ unsafe.Pointer, _ int) int                                        { return 0 }
func selectTrue(_, _ unsafe.Pointer, _ int, _ *[256][8]uint8) int               { return 0 }
func widen(_, _ unsafe.Pointer, _, _ int, _ bool)                               {}
