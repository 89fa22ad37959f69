package recode

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var accelerated = cpu.X86.HasAVX2

// laneExtremes reads an even number of vectors above zero, and writes two: each lane's least value, and its greatest.
//
//go:noescape
func laneExtremes(out, values unsafe.Pointer, vectors, width int, signed bool)
