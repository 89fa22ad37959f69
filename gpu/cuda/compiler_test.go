package cuda

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestCompileErrorsCarryTheLog(t *testing.T) {
	c := useNVRTC(t)
	const source = "\n__global__ void k(long long* p) { atomicAdd(p, 1ll); }"
	_, err := c.Compile(source)
	wantError(t, err, fault.Internal, "atomicAdd", ".cu(2)")
	wantError(t, c.Check(source), fault.Internal, "atomicAdd", ".cu(2)")
	wantError(t, c.Check("int host() { return 1; } __global__ void k(int* p) { *p = host(); }"), fault.Internal, "host")
	check(t, c.Check(probeSource))
}

func TestMultiplyAndAddAreNotFused(t *testing.T) {
	useNVRTC(t)
	ptx := must(must(FindCompiler(Target{Major: 9, Minor: 9})).Compile("__global__ void k(double* p) { p[0] = p[1] * p[2] + p[3]; }"))
	if !bytes.Contains(ptx, []byte("mul.rn.f64")) || bytes.Contains(ptx, []byte("fma")) || ptx[len(ptx)-1] != 0 {
		t.Errorf("got\n%s", ptx)
	}
}

func TestCompilerUsesTheDiskCacheAndSurvivesWithoutIt(t *testing.T) {
	cache, dump := t.TempDir(), filepath.Join(t.TempDir(), "new")
	t.Setenv("GQE_CACHE_DIR", cache)
	t.Setenv("GQE_DUMP_KERNELS", dump)
	c := useNVRTC(t)
	want := must(c.Compile(probeSource))
	entries, dumps := must(filepath.Glob(cache+"/*/*")), must(filepath.Glob(dump+"/*.cu"))
	if len(entries) != 1 || len(dumps) != 1 || string(must(os.ReadFile(dumps[0]))) != probeSource {
		t.Fatalf("the cache holds %v and the dump %v", entries, dumps)
	}
	same := func(c *Compiler, when string) {
		t.Helper()
		if got, err := c.Compile(probeSource); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: %d bytes and error %v; want the same cubin", when, len(got), err)
		}
	}
	same(&Compiler{Version: c.Version, build: c.build, arch: c.arch, native: true, disk: c.disk}, "with the cache and no NVRTC")
	check(t, os.Truncate(entries[0], 100))
	same(c, "with a truncated entry")
	flipped := must(os.ReadFile(entries[0]))
	flipped[len(want)/2] ^= 1
	check(t, os.WriteFile(entries[0], flipped, 0o600))
	same(c, "with a flipped bit")
	same(&Compiler{Version: c.Version, build: c.build, arch: c.arch, native: true, disk: c.disk}, "once the entry is mended")

	for _, change := range []func(*Compiler){
		func(c *Compiler) { c.Version += 10 }, func(c *Compiler) { c.build = "" }, func(c *Compiler) { c.arch = 80 },
	} {
		other := useNVRTC(t)
		change(other)
		must(other.Compile(probeSource))
	}
	if entries = must(filepath.Glob(cache + "/*/*")); len(entries) != 4 {
		t.Errorf("other versions, patches and cards need entries of their own, but there are %v", entries)
	}

	t.Setenv("GQE_CACHE_DIR", dumps[0])
	same(useNVRTC(t), "with a file for a cache folder")
	_, err := CacheDir()
	wantError(t, err, fault.Resource, "GQE_CACHE_DIR")
}

func TestArchitectureSuitsCardAndDriver(t *testing.T) {
	for _, c := range []struct {
		nvrtc   Version
		target  Target
		arch    int
		refusal string
	}{
		{13000, Target{9, 0, 13000}, 90, ""},
		{13020, Target{9, 0, 13000}, 90, ""},
		{12040, Target{15, 0, 14000}, 100, ""},
		{13000, Target{8, 8, 0}, 80, ""},
		{13020, Target{15, 0, 13000}, 0, "too new"},
		{13000, Target{9, 0, 12080}, 0, "too new"},
		{13000, Target{7, 0, 13000}, 0, "compute capability 7.0"},
		{11080, Target{9, 0, 13000}, 0, "older than 12.0"},
	} {
		compiler := Compiler{Version: c.nvrtc}
		err := compiler.aim(c.target, []int32{75, 80, 90, 100})
		if c.refusal == "" && (err != nil || compiler.arch != c.arch) ||
			c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%+v: got %d and %v", c, compiler.arch, err)
		}
	}
}

func TestBadGQENVRTCIsExplained(t *testing.T) {
	dir := t.TempDir()
	text := filepath.Join(dir, "notes.txt")
	check(t, os.WriteFile(text, []byte("not a library"), 0o600))
	for path, want := range map[string]string{dir: "holds neither libnvrtc.so.13", text: "notes.txt", dir + "/absent": "no such file"} {
		t.Setenv("GQE_NVRTC", path)
		_, err := FindCompiler(h100)
		wantError(t, err, fault.Resource, "GQE_NVRTC", want)
	}
}

func TestInstallFoldersAreSearched(t *testing.T) {
	var want []string
	for _, place := range [][2]string{
		{"CUDA_HOME", "lib64/libnvrtc.so.13"},
		{"CUDA_PATH", "targets/x86_64-linux/lib/libnvrtc.so.12"},
		{"CONDA_PREFIX", "lib/libnvrtc.so.13"},
		{"VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"},
		{"HOME", ".local/lib/python3.9/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"},
	} {
		prefix := t.TempDir()
		t.Setenv(place[0], prefix)
		path := filepath.Join(prefix, place[1])
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, nil, 0o600))
		want = append(want, path)
	}
	t.Setenv("PATH", "")
	if got := librariesIn(installFolders()); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("got %v, want %v first", got, want)
	}
	t.Chdir(filepath.Dir(want[0]))
	if got := librariesIn([]string{"."}); got != nil {
		t.Errorf("the working directory supplied %v", got)
	}
}

func TestTheLoadersReasonIsNeverLost(t *testing.T) {
	var loading sync.WaitGroup
	for i := range 32 {
		loading.Go(func() {
			name := fmt.Sprintf("libgqe-absent-%d.so", i)
			for range 200 {
				if err := bind(name, nil); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("loading %s: %v", name, err)
					return
				}
			}
		})
	}
	loading.Wait()
}
