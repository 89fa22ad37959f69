package gqe_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe"
)

// spillFile is a path to this process's open file in dir, which has no name there, or "".
func spillFile(dir string) string {
	paths, _ := filepath.Glob("/proc/self/fd/*")
	for _, path := range paths {
		if target, _ := os.Readlink(path); strings.HasPrefix(target, dir+"/") {
			return path
		}
	}
	return ""
}

func TestADamagedSpillFileFailsOnlyThatQuery(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	e := open(t, gqe.Options{HostMemory: smallBudget, SpillDir: dir})
	rows, err := e.Query(t.Context(), largeSort)
	check(t, err)
	defer rows.Release()
	rows.Next() // the sort now waits, with its last ranges on the disk

	path := spillFile(dir)
	info, err := os.Stat(path)
	check(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the spill file has mode %v", info.Mode())
	}
	check(t, os.WriteFile(path, bytes.Repeat([]byte{0x5a}, int(info.Size())), 0))
	for rows.Next() {
	}
	expectError(t, rows.Err(), gqe.KindCorrupt, "the spill file in "+dir+" is damaged")
	expect(t, e, largeGroup, "400000,400000")
	if spillFile(dir) != "" {
		t.Error("the spill file is still open")
	}
}
