package memory

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// FormatBytes spells a size as ParseBytes reads it, to three or four digits.
func FormatBytes(n int64) string {
	v, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for v >= 1024 {
		v, units = v/1024, units[1:]
	}
	digits := 3
	if v >= 999.5 {
		digits = 4
	}
	return strconv.FormatFloat(v, 'g', digits, 64) + units[0]
}

var byteUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// ParseBytes reads a size such as "512MiB", "1.5 GB" or "4096".
func ParseBytes(text string) (int64, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	number := strings.TrimRight(lower, "kmgtib")
	unit, known := byteUnits[lower[len(number):]]
	v, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if v *= unit; err == nil && known && v >= 0 && v < math.MaxInt64 {
		return int64(v), nil
	}
	return 0, fmt.Errorf("%q is not a size; write one such as 512MiB or 8GiB", text)
}
