package cuda

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gqe/gqe/gpu/internal/codecache"
	"github.com/gqe/gqe/internal/fault"
)

// Values of nvrtcResult.
const (
	nvrtcSuccess     = 0
	nvrtcOutOfMemory = 1
)

// FunctionsApart, as the first line of a source, has each function that is not inlined assembled on its own. Otherwise the
// assembler takes a kernel and all that it calls as one, which makes calls cheaper but can take minutes if there are many.
const FunctionsApart = "// Each function is assembled apart.\n"

// compileSlots keeps a burst of sources from starting more compilers than there are cores.
var compileSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// Target is what a Compiler compiles for.
type Target struct {
	Major, Minor int     // the card's compute capability
	Driver       Version // the newest CUDA that the driver supports; 0 if the code will not be run
}

// Compiler is NVRTC behind a disk cache. It needs no GPU and no driver.
type Compiler struct {
	Path    string
	Version Version

	build  string // tells apart the patches of one Version, which NVRTC does not report
	arch   int    // 90 for sm_90
	native bool   // whether arch is the card's own; if not, the driver finishes the job from PTX
	disk   *codecache.Disk
	warm   sync.Once

	createProgram, destroyProgram, compileProgram function
	log, ptx, cubin                               output
}

// output is the pair of functions that fetch one of a program's products.
type output struct{ size, get function }

// loadCompiler loads one NVRTC library, and fails if it cannot serve the target.
func loadCompiler(path string, target Target) (*Compiler, error) {
	c := &Compiler{}
	var version, countArchs, listArchs function
	err := bind(path, map[string]*function{
		"nvrtcVersion": &version, "nvrtcGetNumSupportedArchs": &countArchs, "nvrtcGetSupportedArchs": &listArchs,
		"nvrtcCreateProgram": &c.createProgram, "nvrtcDestroyProgram": &c.destroyProgram, "nvrtcCompileProgram": &c.compileProgram,
		"nvrtcGetProgramLogSize": &c.log.size, "nvrtcGetProgramLog": &c.log.get,
		"nvrtcGetPTXSize": &c.ptx.size, "nvrtcGetPTX": &c.ptx.get,
		"nvrtcGetCUBINSize": &c.cubin.size, "nvrtcGetCUBIN": &c.cubin.get,
	})
	if err != nil {
		return nil, err
	}
	c.Path = fileOf(&version, path)
	if file, err := os.Stat(c.Path); err == nil {
		c.build = fmt.Sprint(file.Size())
	}
	var major, minor, count int32
	if version.call(uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor))) != nvrtcSuccess ||
		countArchs.call(uintptr(unsafe.Pointer(&count))) != nvrtcSuccess || count <= 0 {
		return nil, fmt.Errorf("%s does not report its version; it may be the toolkit's link-time stub", c.Path)
	}
	c.Version = Version(major*1000 + minor*10)
	archs := make([]int32, count)
	if listArchs.call(uintptr(unsafe.Pointer(&archs[0]))) != nvrtcSuccess {
		return nil, fmt.Errorf("%s does not report which cards it supports", c.Path)
	}
	if err := c.aim(target, archs); err != nil {
		return nil, fmt.Errorf("%s is NVRTC %s, which %w", c.Path, c.Version, err)
	}
	// NVRTC opens its builtins by bare name, which finds one that is off the loader's path only if it is loaded already.
	builtins := "libnvrtc-builtins.so." + c.Version.String()
	if bind(filepath.Join(filepath.Dir(c.Path), builtins), nil) != nil && bind(builtins, nil) != nil {
		return nil, fmt.Errorf("%s needs %s beside it", c.Path, builtins)
	}
	c.disk, _ = codecache.OpenDisk(cacheName) // without one, kernels are compiled once a process; CacheDir says why
	return c, nil
}

// aim picks the newest of NVRTC's architectures that the target can run.
func (c *Compiler) aim(target Target, archs []int32) error {
	card := target.Major*10 + target.Minor
	for _, arch := range archs {
		if int(arch) <= card {
			c.arch = max(c.arch, int(arch))
		}
	}
	c.native = c.arch == card
	switch {
	case c.Version < oldestCUDA:
		return fmt.Errorf("is older than %s", oldestCUDA)
	case c.arch == 0:
		return fmt.Errorf("does not support compute capability %d.%d", target.Major, target.Minor)
	case target.Driver != 0 && (c.Version.Major() > target.Driver.Major() || !c.native && c.Version > target.Driver):
		return fmt.Errorf("is too new for a driver that supports CUDA %s", target.Driver)
	}
	return nil
}

// Compile returns what the driver loads: a cubin, or PTX ending in a zero if the card is one that NVRTC does not know.
func (c *Compiler) Compile(source string) ([]byte, error) {
	if !c.native {
		return c.cached(source, &c.ptx, c.options("compute"))
	}
	options := c.options("sm")
	if strings.HasPrefix(source, FunctionsApart) {
		options = append(options, "--ptxas-options=--cloning=no")
	}
	return c.cached(source, &c.cubin, options)
}

// Check reports whether NVRTC accepts source, in a fraction of Compile's time. It stops short of generating code, so it
// misses the limits that only the assembler checks, such as that on static shared memory.
func (c *Compiler) Check(source string) error {
	_, err := c.cached(source, nil, c.checkOptions())
	return err
}

func (c *Compiler) checkOptions() []string {
	options := c.options("compute")
	if c.Version >= 12080 {
		options = append(options, "--fdevice-syntax-only")
	}
	return options
}

func (c *Compiler) options(archPrefix string) []string {
	// Without --fmad=false, floating-point results would differ from the CPU's.
	options := []string{fmt.Sprintf("--gpu-architecture=%s_%d", archPrefix, c.arch), "-std=c++17", "--device-int128", "--fmad=false"}
	options = append(options, "--diag-suppress=177") // unused functions of the headers would bury an error
	if c.Version >= 12040 {
		options = append(options, "--minimal") // skips parsing the texture and device-runtime declarations
	}
	if c.Version >= 12090 {
		options = append(options, "--no-cache") // NVRTC's own cache would only duplicate ours
	}
	if codecache.DumpDir() != "" {
		options = append(options, "--generate-line-info") // so that compute-sanitizer and profilers name lines of the dump
	}
	return options
}

func (c *Compiler) cached(source string, product *output, options []string) ([]byte, error) {
	if err := codecache.Dump(source); err != nil {
		return nil, err
	}
	key := codecache.Key(slices.Concat([]string{c.Version.String(), c.build, source}, options)...)
	if image, ok := c.disk.Get(key); ok {
		return image, nil
	}
	// The first compilation is a trivial one, to keep short the time for which NVRTC holds the signals.
	c.warm.Do(func() { keepingSignals(func() { _, _ = c.run("", nil, c.checkOptions()) }) })
	image, err := c.run(source, product, options)
	if err == nil {
		_ = c.disk.Put(key, image) // a full or read-only disk costs only time
	}
	return image, err
}

// run compiles source and returns the product, if one is wanted.
func (c *Compiler) run(source string, product *output, options []string) ([]byte, error) {
	compileSlots <- struct{}{}
	defer func() { <-compileSlots }()

	name := codecache.SourceName(source)
	var program uintptr
	status := c.createProgram.call(uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(cString(source))),
		uintptr(unsafe.Pointer(cString(name))), 0, 0, 0)
	if status != nvrtcSuccess {
		return nil, compileError(name, status, "")
	}
	defer func() { c.destroyProgram.call(uintptr(unsafe.Pointer(&program))) }()

	argv := make([]*byte, len(options))
	for i, option := range options {
		argv[i] = cString(option)
	}
	if status := c.compileProgram.call(program, uintptr(len(argv)), uintptr(unsafe.Pointer(&argv[0]))); status != nvrtcSuccess {
		log, _ := c.log.fetch(program) // the status stands alone if there is no log
		return nil, compileError(name, status, unix.ByteSliceToString(log))
	}
	if product == nil {
		return nil, nil
	}
	image, status := product.fetch(program)
	if len(image) == 0 {
		return nil, compileError(name, status, "it produced no code")
	}
	return image, nil
}

func (o *output) fetch(program uintptr) ([]byte, int32) {
	var size uintptr
	if status := o.size.call(program, uintptr(unsafe.Pointer(&size))); status != nvrtcSuccess || size == 0 {
		return nil, status
	}
	data := make([]byte, size)
	if status := o.get.call(program, uintptr(unsafe.Pointer(&data[0]))); status != nvrtcSuccess {
		return nil, status
	}
	return data, nvrtcSuccess
}

func compileError(name string, status int32, log string) error {
	if status == nvrtcOutOfMemory {
		return fault.New(fault.Resource, "NVRTC ran out of host memory while compiling a kernel; free some, or lower --host-memory")
	}
	return fault.New(fault.Internal, "NVRTC refused kernel %s with status %d (GQE_DUMP_KERNELS=DIR keeps its source):\n%s",
		name, status, strings.TrimSpace(log))
}
