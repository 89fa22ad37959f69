package emulator

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
)

var h100 = cuda.Target{Major: 9, Minor: 0}

// ForTest opens an emulated card that also checks every source with NVRTC, and closes it when the test ends. Without g++
// the test is skipped, and without NVRTC only that check is; when CI is set, either fails the test.
func ForTest(t testing.TB) *Driver {
	t.Helper()
	_, err := findNVRTC()
	if err != nil {
		requireOutsideCI(t, err)
		t.Logf("kernels are not checked with NVRTC: %v", err)
	}
	d, err := Open(Options{NVRTC: err == nil})
	if err != nil {
		requireOutsideCI(t, err)
		t.Skip(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Errorf("closing the emulated GPU: %v", err)
		}
	})
	return d
}

// requireOutsideCI fails the test unless err is a missing tool on a developer's machine.
func requireOutsideCI(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("CI") != "" || fault.KindOf(err) != fault.Resource {
		t.Fatal(err)
	}
}

// findNVRTC also looks where `make test` puts it, so that a plain `go test` anywhere in the repository finds it.
var findNVRTC = sync.OnceValues(func() (*cuda.Compiler, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return cuda.FindCompiler(h100, filepath.Join(dir, ".tools/cuda/nvidia/cu13/lib"))
		}
	}
	return cuda.FindCompiler(h100)
})

// compiledOneIn is the share of sources that a quick run takes through the assembler, which costs several times the check.
const compiledOneIn = 16

func nvrtcCheck() (func(source string) error, error) {
	compiler, err := findNVRTC()
	if err != nil {
		return nil, err
	}
	full := os.Getenv("GQE_FULL") == "1"
	return func(source string) error {
		if !full && crc32.ChecksumIEEE([]byte(source))%compiledOneIn != 0 {
			return compiler.Check(source)
		}
		_, err := compiler.Compile(source)
		return err
	}, nil
}
