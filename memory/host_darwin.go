package memory

import "golang.org/x/sys/unix"

func preferHugePages([]byte) {}

// systemMemory is the machine's RAM.
func systemMemory() int64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return 8 << 30
	}
	return int64(total)
}
