package emulator

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/gqe/gqe/gpu/internal/codecache"
	"github.com/gqe/gqe/internal/fault"
)

var (
	//go:embed host/abi.h
	abiSource string
	//go:embed host/prelude.h
	preludeSource string
	//go:embed host/fiber.h
	fiberSource string
	//go:embed host/runtime.cc
	runtimeSource string
)

var (
	commonFlags = strings.Fields(`-x c++ - -std=c++17 -shared -fPIC -pipe -fvisibility=hidden -fno-exceptions -fno-rtti
		-fno-asynchronous-unwind-tables -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE`)
	// Kernels link to nothing. They find the C library, libm and 128-bit division through the runtime, at load time.
	runtimeFlags = strings.Fields(`-O2 -Wl,--no-as-needed -lm -lgcc_s -ldl -lpthread`)
	// Compiling takes far longer than running, so kernels are not optimised. The sanitizers trap what x86 forgives but a
	// card does not.
	kernelFlags = strings.Fields(`-O0 -nostdlib -nostdinc -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno
		-fno-threadsafe-statics -fno-gnu-unique -fsigned-char -fmax-errors=5 -Werror=return-type -Wno-attributes
		-fsanitize=alignment,shift-exponent -fsanitize-undefined-trap-on-error
		-fno-use-linker-plugin -Wl,-z,noseparate-code,-z,norelro`)
)

// toolchain builds shared libraries with g++, and holds the fiber runtime, which a process loads once.
type toolchain struct {
	compiler string
	version  string
	disk     *codecache.Disk
	slots    chan struct{} // one for each g++ that may run at once
	launch   uintptr       // emu_launch
}

var hostToolchain = sync.OnceValues(func() (*toolchain, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil, fault.New(fault.Resource, "the GPU emulator needs Linux on x86-64 or arm64")
	}
	t := &toolchain{slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	var err error
	if t.compiler, err = exec.LookPath("g++"); err != nil {
		return nil, fault.New(fault.Resource, "the GPU emulator needs g++ on the PATH; install it")
	}
	version, err := exec.Command(t.compiler, "--version").Output()
	if err != nil {
		return nil, fault.New(fault.Resource, "the GPU emulator cannot run %s: %w", t.compiler, err)
	}
	t.version = runtime.GOARCH + string(version)
	if t.disk, err = codecache.OpenDisk("emulator"); err != nil {
		if t.disk, err = codecache.OpenDiskAt(filepath.Join(os.TempDir(), fmt.Sprint("gqe-emulator-", os.Geteuid()))); err != nil {
			return nil, fault.New(fault.Resource, "the GPU emulator has nowhere to keep kernels: %w; set GQE_CACHE_DIR", err)
		}
	}
	library, err := t.load(context.Background(), abiSource+fiberSource+runtimeSource, runtimeFlags, purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}
	t.launch, err = purego.Dlsym(library, "emu_launch")
	return t, err
})

// load compiles source unless the cache has it, and opens the library.
func (t *toolchain) load(ctx context.Context, source string, flags []string, scope int) (uintptr, error) {
	flags = slices.Concat(commonFlags, flags)
	key := codecache.Key(append([]string{t.version, source}, flags...)...)
	if _, ok := t.disk.Get(key); !ok {
		if err := t.compile(ctx, key, source, flags); err != nil {
			return 0, err
		}
	}
	runtime.LockOSThread() // the loader keeps its error for each thread
	defer runtime.UnlockOSThread()
	library, err := purego.Dlopen(t.disk.Path(key), purego.RTLD_NOW|scope)
	if err != nil {
		return 0, fault.New(fault.Internal, "cannot load an emulated kernel: %w", err)
	}
	return library, nil
}

func (t *toolchain) compile(ctx context.Context, key, source string, flags []string) (err error) {
	t.slots <- struct{}{}
	defer func() { <-t.slots }()
	if err := ctx.Err(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "gqe-kernel-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	out := filepath.Join(dir, "kernel.so")
	cmd := exec.Command(t.compiler, slices.Concat(flags, []string{"-o", out})...)
	cmd.Stdin = strings.NewReader(source)
	if log, err := cmd.CombinedOutput(); err != nil {
		return fault.New(fault.Internal, "g++ refused a kernel (GQE_DUMP_KERNELS=DIR keeps its source): %w\n%s", err, log)
	}
	library, err := os.ReadFile(out)
	if err != nil {
		return err
	}
	return t.disk.Put(key, library)
}

var (
	// kernelHeading captures the launch bounds, which may come before or after "void", and the name.
	kernelHeading = regexp.MustCompile(
		`^__global__\s+(?:void\s+)?(?:__launch_bounds__\(((?:[^()]|\([^()]*\))*)\)\s*)?(?:void\s+)?(\w+)\s*\(`)
	sharedSpellings = strings.NewReplacer("extern __shared__ u64 dynamic_shared[];", "", "static __shared__", "__shared__")
)

// hostSource turns CUDA C++ into C++: the prelude, the source with its line numbers kept, and an entry for each kernel.
func hostSource(source string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s%s#line 1 %q\n%s\n", abiSource, preludeSource, codecache.SourceName(source), sharedSpellings.Replace(source))
	for at := 0; ; at++ {
		skip := strings.Index(source[at:], "__global__")
		if skip < 0 {
			return b.String()
		}
		at += skip
		inComment := strings.Contains(source[strings.LastIndexByte(source[:at], '\n')+1:at], "//")
		if m := kernelHeading.FindStringSubmatch(source[at:]); m != nil && !inComment {
			fmt.Fprintf(&b, "EMU_ENTRY(%s, %s)\n", m[2], m[1])
		}
	}
}
