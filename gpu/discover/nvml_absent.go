//go:build !linux || !cgo

package discover

import "errors"

func monitor([]Card) (string, error) {
	return "", errors.New("left out of this build; to see load and health, build on Linux with a C compiler and CGO_ENABLED=1")
}

// BindNear does nothing, since only NVML knows which cores are near a card.
func BindNear(string) {}
