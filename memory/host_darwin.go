package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

func preferHugePages([]byte) {}

// systemMemory is the machine's RAM.
func systemMemory() int64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return 8 << 30
	}
	return int64(total)
}

// bypassPageCache keeps spilled bytes from lingering in memory that no budget counts. Not every file system allows it.
func bypassPageCache(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_NOCACHE, 1) }

func defaultSpillDir() string { return os.TempDir() }

func refuseHugePages([]byte) {}
