package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gqe/gqe/internal/fault"
)

var h100 = Target{Major: 9}

// tools is where `make test-tools` puts NVRTC and NVIDIA's headers.
var tools = must(filepath.Abs("../../.tools/cuda/nvidia/cu13"))

// scratch holds the mock library and the kernel cache.
var scratch string

func TestMain(m *testing.M) {
	scratch = must(os.MkdirTemp("", "gqe-cuda-test-"))
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Setenv("GQE_CACHE_DIR", scratch); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, kind fault.Kind, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
			t.Fatalf("got %v (kind %d); want kind %d and %q", err, fault.KindOf(err), kind, text)
		}
	}
}

func skipOutsideCI(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// useNVRTC finds the real NVRTC, where `make test` puts it or elsewhere, and makes it the one that Open finds.
func useNVRTC(t testing.TB) *Compiler {
	t.Helper()
	c, err := FindCompiler(h100, filepath.Join(tools, "lib"))
	if err != nil {
		skipOutsideCI(t, err)
	}
	t.Setenv("GQE_NVRTC", c.Path)
	return c
}

// mockState mirrors `mock` in testdata/libcuda.c.
type mockState struct {
	version, cards, minor, older      int64
	live                              int64
	calls, failAt, code               int64
	loads, ptxLoads, occupancyQueries int64
}

// buildMock checks the mock against NVIDIA's cuda.h if that has been fetched.
var buildMock = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "libmockcuda.so")
	args := []string{"-shared", "-fPIC", "-Wall", "-Werror", "-pthread", "-o", path, "testdata/libcuda.c"}
	if _, err := os.Stat(filepath.Join(tools, "include/cuda.h")); err == nil {
		args = append(args, "-DREAL_HEADER", "-I", filepath.Join(tools, "include"))
	}
	if log, err := exec.Command("gcc", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the mock driver: %w\n%s", err, log)
	}
	return path, nil
})

// useMock puts the mock in the driver's place, and checks at the end that nothing is left alive in it.
func useMock(t testing.TB) *mockState {
	t.Helper()
	if _, err := exec.LookPath("gcc"); err != nil || runtime.GOOS != "linux" {
		skipOutsideCI(t, fmt.Errorf("the mock driver needs Linux and gcc"))
	}
	path, err := buildMock()
	check(t, err)
	addr := must(purego.Dlsym(must(purego.Dlopen(path, purego.RTLD_NOW)), "mock"))
	state := *(**mockState)(unsafe.Pointer(&addr))
	*state = mockState{version: 13000, cards: 2}
	original := systemAPI
	systemAPI = func() (*api, error) { return loadAPI(path) }
	t.Cleanup(func() {
		systemAPI = original
		if state.live != 0 {
			t.Errorf("%d driver objects were left alive", state.live)
		}
	})
	return state
}

func openMock(t testing.TB) (Driver, *mockState) {
	t.Helper()
	state := useMock(t)
	useNVRTC(t)
	d, err := Open(1)
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d, state
}

func allocate(t testing.TB, d Driver, size int) uintptr {
	t.Helper()
	addr, err := d.Allocate(int64(size))
	check(t, err)
	t.Cleanup(func() { d.Free(addr, int64(size)) })
	return addr
}
