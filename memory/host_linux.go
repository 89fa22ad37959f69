package memory

import (
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func preferHugePages(b []byte) {
	_ = unix.Madvise(b, unix.MADV_HUGEPAGE) // only a hint
}

// systemMemory is the machine's RAM, or the container's limit if that is lower.
func systemMemory() int64 {
	total := int64(math.MaxInt64)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		total = int64(info.Totalram) * int64(info.Unit)
	}
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if text, err := os.ReadFile(path); err == nil {
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				total = min(total, limit)
			}
		}
	}
	return total
}

// bypassPageCache keeps spilled bytes from lingering in memory that no budget counts. Not every file system allows it.
func bypassPageCache(f *os.File) { _, _ = unix.FcntlInt(f.Fd(), unix.F_SETFL, unix.O_DIRECT) }

// defaultSpillDir avoids a temporary folder that is itself in memory, unless the user chose it.
func defaultSpillDir() string {
	var fs unix.Statfs_t
	if os.Getenv("TMPDIR") == "" && unix.Statfs("/tmp", &fs) == nil && fs.Type == unix.TMPFS_MAGIC && unix.Access("/var/tmp", unix.W_OK) == nil {
		return "/var/tmp"
	}
	return os.TempDir()
}

// refuseHugePages stops the kernel from filling a hole again to make a huge page of its neighbours.
func refuseHugePages(b []byte) {
	_ = unix.Madvise(b, unix.MADV_NOHUGEPAGE) // fails only where there are none
}
