//go:build !amd64

package recode

import "unsafe"

const accelerated = false

func laneExtremes(_, _ unsafe.Pointer, _, _ int, _ bool) {}
