package codecache

import (
	"os"
	"path/filepath"

	"github.com/gqe/gqe/internal/fault"
)

// SourceName is the file name by which compilers' messages and dumps know a source.
func SourceName(source string) string { return Key(source)[:16] + ".cu" }

// DumpDir is the folder in which the user wants every kernel's source, or "".
func DumpDir() string { return os.Getenv("GQE_DUMP_KERNELS") }

// Dump writes source into DumpDir, if there is one.
func Dump(source string) error {
	dir := DumpDir()
	if dir == "" {
		return nil
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, SourceName(source)), []byte(source), 0o666)
	}
	if err != nil {
		return fault.New(fault.Resource, "cannot dump a kernel: %w; unset GQE_DUMP_KERNELS or name a writable folder", err)
	}
	return nil
}
