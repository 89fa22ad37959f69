package catalog

import "syscall"

func touched(stat *syscall.Stat_t) int64 { return stat.Ctim.Nano() }
